import HangarAnalysis
import HangarModel

/// One group's stacks, from which its flame graph and those of its causes are drawn.
struct GroupStacks {
    let table: StackTable
    let frameLimit: Int
    /// Makes the graphs differential.
    var difference: Difference?

    var flameGraph: Markup {
        figure(table.rows, title: "Flame graph of all \(table.kind.plural)", cause: nil)
    }

    func flameGraph(of detail: CauseDetail) -> Markup {
        let cause = detail.cause
        let function = StackTable.Function(
            name: cause.label.title, binary: cause.label.binary, isApp: cause.label.role == .app)
        let callers = Set<String?>(detail.listedUnder.map(\.causeID))
        // The rows of a small callee carry the id of the caller that it is listed under.
        let rows = table.rows.filter { row in
            row.causeID == cause.id
                || !callers.isEmpty && callers.contains(row.causeID)
                    && row.blamedNode.map { table.functions[table.nodes[$0].function] } == function
        }
        return figure(rows, title: "Flame graph of \(cause.label.title)", cause: function)
    }

    private var sampling: String {
        table.sampleSize.map {
            " It is estimated from a sample of \(Format.count($0, "report")), drawn by weight. The figures beside it are of all."
        } ?? ""
    }

    private func figure(_ rows: [StackTable.Row], title: String, cause: StackTable.Function?) -> Markup {
        if let difference {
            return FlameGraph(table, samples: difference.samples(rows, in: table), limit: frameLimit).markup(
                title: title, caption: difference.caption + sampling, scale: difference.scale, cause: cause)
        }
        let samples = rows.map { FlameGraph.Sample(node: $0.node, weight: $0.weight) }
        let whole = (cause == nil ? "" : "this cause's part of ") + table.kind.whole(in: table.unit)
        return FlameGraph(table, samples: samples, limit: frameLimit).markup(
            title: title,
            caption: "Callers are above callees. Widths are shares of \(whole), over all releases.\(sampling)",
            scale: FlameGraph.Scale(unit: table.unit), cause: cause)
    }
}
