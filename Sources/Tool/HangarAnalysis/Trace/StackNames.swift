import HangarModel

/// An app function's part in some samples.
package struct FunctionShare: Sendable {
    package let label: Label
    /// The line of the function that has the most samples.
    package let line: SourceLine?
    package let seconds: Double
    package let share: Double
}

/// Names a recording's stacks one by one, by the same rule as a fold but with no roll-up.
final class StackNames {
    private(set) var trie = StackTrie()
    let table: SiteTable

    private let stacks: Recording.Stacks
    private let images: [NamedImage]
    /// The site of each of the recording's frames.
    private let sites: [Int32]
    private var known: [Int32: Attribution] = [:]

    init(_ stacks: Recording.Stacks, table: SiteTable) {
        self.stacks = stacks
        self.table = table
        images = table.images(for: stacks.binaries.values)
        sites = table.sites(for: stacks.frames.values, in: images, names: stacks.names)
    }

    func attribution(of stack: Int32) -> Attribution {
        if let attribution = known[stack] { return attribution }
        if known.count > 200_000 { known = [:] }
        let unmet: [Int32] = Array(stacks.path(from: stack).prefix(while: { self.known[$0] == nil }))
        var attribution: Attribution = unmet.last.flatMap { known[stacks.caller(of: $0)] } ?? Attribution()
        let view: SiteTable.View = table.view
        for node in unmet.reversed() {
            attribution.enter(sites[Int(stacks.frame(of: node))], of: view, in: &trie)
            known[node] = attribution
        }
        return attribution
    }

    /// The label of the innermost app function, or -1.
    func blamed(in stack: Int32) -> Int32 {
        let node: Int32 = attribution(of: stack).blamed
        return node < 0 ? -1 : trie.label(of: node)
    }

    /// Heaviest first. The shares are of all the pieces, so what they leave is unattributed.
    func blame(_ pieces: some Sequence<Piece>) -> [FunctionShare] {
        var total: Double = 0
        var lines: [Int32: [Int32: Double]] = [:]
        for piece in pieces {
            total += Double(piece.length)
            let attribution: Attribution = attribution(of: piece.stack)
            guard attribution.blamed >= 0, piece.length > 0 else { continue }
            lines[trie.label(of: attribution.blamed), default: [:]][attribution.line, default: 0] += Double(
                piece.length)
        }
        return lines.map { label, lines in
            let length: Double = lines.values.reduce(0, +)
            let line: SourceLine? = lines.map { (line: table.lines[$0.key], length: $0.value) }
                .filter { $0.line.file != nil }.min { ($1.length, $0.line.sortKey) < ($0.length, $1.line.sortKey) }?
                .line
            return FunctionShare(label: table.labels[label], line: line, seconds: length / 1e9, share: length / total)
        }.sorted { ($1.seconds, $0.label.title, $0.label.binary) < ($0.seconds, $1.label.title, $1.label.binary) }
    }

    /// The innermost 100 functions, inlined ones included.
    func calls(in stack: Int32) -> [TraceChart.Call] {
        let calls: [TraceChart.Call] = stacks.path(from: stack).prefix(100).flatMap { node -> [TraceChart.Call] in
            let frame: Int32 = stacks.frame(of: node)
            let named: [TraceChart.Call] = table.symbols(at: sites[Int(frame)]).map {
                TraceChart.Call(function: $0.function, line: SourceLine(file: $0.file, line: $0.line))
            }
            return named.isEmpty ? [TraceChart.Call(function: title(ofFrame: frame), line: nil)] : named
        }
        return Array(calls.prefix(100))
    }

    /// A frame's innermost function, whoever's it is; else its library; else its address.
    func title(ofFrame number: Int32) -> String {
        let frame: Frame = stacks.frames[number]
        let image: NamedImage = images[Int(frame.binary)]
        let function: String? = table.symbols(at: sites[Int(number)]).first?.function
        guard image.origin != .unknown else { return function ?? "0x" + String(frame.offset ?? 0, radix: 16) }
        return function.map { "\($0) in \(image.name)" } ?? table.labels(at: sites[Int(number)]).last?.title
            ?? image.name
    }
}
