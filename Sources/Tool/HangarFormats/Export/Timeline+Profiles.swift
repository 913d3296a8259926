import HangarModel

extension Timeline {
    /// Reports have no clock, so each table is laid out as a flame graph, a microsecond for each of its `wholeUnit`.
    package init(flameGraphsOf all: [ExportedProfile]) throws(ExportError) {
        self.init()
        for series in all {
            for (table, weights) in zip(series.tables, try series.wholeWeights()) {
                guard weights.reduce(0, +) <= Int.max / 1000 else { throw .tooHeavy(series.kind) }
                var totals = [Nanoseconds](repeating: 0, count: table.nodes.count)
                for (row, weight) in zip(table.rows, weights) { totals[row.node] += Nanoseconds(weight) * 1000 }
                for (node, entry) in table.nodes.enumerated().reversed() where entry.parent >= 0 {
                    totals[entry.parent] += totals[node]
                }
                // Where the next callee of each node starts. Slot 0 stands for the parent of all roots.
                var next = [Nanoseconds](repeating: 0, count: totals.count + 1)
                var slices: [Slice] = []
                for (node, entry) in table.nodes.enumerated() where totals[node] > 0 {
                    let span = Span(start: next[entry.parent + 1], duration: totals[node])
                    (next[node + 1], next[entry.parent + 1]) = (span.start, span.end)
                    slices.append(slice(table.functions[entry.function].name, span))
                }
                let scale: String = series.unit == .seconds ? "" : ", \(series.wholeUnit) shown as microseconds"
                addLane(
                    "\(series.kind.rawValue) (\(series.source.rawValue)\(scale))",
                    in: table.appName + (series.isSimulated ? " (simulated)" : ""), slices)
            }
        }
    }
}
