import HangarModel

/// One group's whole stacks with their weights, which only flame graphs and exports need.
struct StackProfile {
    private struct RowKey: Hashable {
        let leaf: Int32
        let blamed: Int32
        let line: Int32
        let path: Int32
        let release: Int32
    }

    var trie = StackTrie()
    private var releases = Interner<Release>()
    private var weights: [RowKey: Weight] = [:]
    private var events: Int = 0
    private var isSample: Bool = false

    /// The blame's nodes are those of `trie`. In a sample, an event stands for `scale` times its own weight.
    mutating func add(_ blame: EventBlame, in release: Release, scale: Double?) {
        let number = releases.number(for: release)
        for (share, nodes) in zip(blame.shares, blame.nodes) {
            let key = RowKey(
                leaf: nodes.leaf, blamed: nodes.blamed, line: share.line, path: share.path, release: number)
            weights[key, default: .zero] += scale.map { Weight(share.weight.double * $0) } ?? share.weight
        }
        events += 1
        isSample = isSample || scale != nil
    }

    /// Renumbers the trie by name, so that nothing of the order in which reports arrived is left.
    func stackTable(rankedBy ranking: Ranking) -> StackTable {
        let profile = ranking.profile
        let labels = profile.table.labels
        // The name of a crash in the system's code is no frame.
        let all = Set((0..<Int32(trie.count)).lazy.map(trie.label)).filter { labels[$0].role != .systemCrash }
        let used = all.map { ($0, labels[$0].sortKey) }.sorted { $0.1.lexicographicallyPrecedes($1.1) }.map(\.0)
        var functions = used.map {
            StackTable.Function(name: labels[$0].title, binary: labels[$0].binary, isApp: labels[$0].role == .app)
        }

        var (nodes, places) = walk(functions: Dictionary(uniqueKeysWithValues: zip(used, 0...)))
        let stackless = nodes.count
        if weights.keys.contains(where: { $0.leaf < 0 }) {
            nodes.append((-1, functions.count))
            functions.append(StackTable.Function(name: "(no stack to blame)", binary: "", isApp: false))
        }

        let ordered = ranking.releases.all.map(\.release)
        let releasePlaces = releases.values.map { ordered.firstIndex(of: $0) ?? 0 }
        var ids: [Int32: String] = [:]
        let rows = weights.map { key, weight in
            let line = key.blamed < 0 ? nil : profile.table.lines[key.line]
            let owner = key.blamed < 0 ? nil : profile.node(of: key.path).map { ranking.rollUp.ownerLabels[Int($0)] }
            if let owner, ids[owner] == nil { ids[owner] = labels[owner].causeID }
            return StackTable.Row(
                node: key.leaf < 0 ? stackless : places[Int(key.leaf)], release: releasePlaces[Int(key.release)],
                weight: weight.double,
                blamedNode: key.blamed < 0 || places[Int(key.blamed)] < 0 ? nil : places[Int(key.blamed)],
                file: line?.file, line: line?.line, causeID: owner.flatMap { ids[$0] })
        }
        var table = StackTable(
            kind: profile.group.kind, source: profile.group.source, releases: ordered, functions: functions,
            nodes: nodes,
            rows: rows.sorted { $0.sortKey == $1.sortKey ? $0.weight < $1.weight : $0.sortKey < $1.sortKey })
        table.sampleSize = isSample ? events : nil
        return table
    }

    /// The nodes in their new order, and each old node's place in it, or -1 for one that has no function.
    private func walk(functions: [Int32: Int]) -> (nodes: [(parent: Int, function: Int)], places: [Int]) {
        let ranks = (0..<Int32(trie.count)).map {
            (functions[trie.label(of: $0)] ?? 0) * 2 + (trie.startsEventLoop($0) ? 1 : 0)
        }
        var children = [[Int32]](repeating: [], count: trie.count + 1)
        for node in 0..<Int32(trie.count) where functions[trie.label(of: node)] != nil {
            children[Int(trie.parent(of: node)) + 1].append(node)
        }

        var nodes: [(parent: Int, function: Int)] = []
        var places = [Int](repeating: -1, count: trie.count)
        var pending: [Int32] = [-1]
        while let node = pending.popLast() {
            pending += children[Int(node) + 1].sorted { ranks[Int($0)] > ranks[Int($1)] }
            guard node >= 0 else { continue }
            places[Int(node)] = nodes.count
            let parent = trie.parent(of: node)
            nodes.append((parent < 0 ? -1 : places[Int(parent)], ranks[Int(node)] / 2))
        }
        return (nodes, places)
    }
}

extension StackTable.Row {
    fileprivate var sortKey: (Int, Int, Int, String, Int, String) {
        (node, release, blamedNode ?? -1, file ?? "", line ?? 0, causeID ?? "")
    }
}

extension Label {
    fileprivate var sortKey: [String] {
        [title, binary, "\(role)", function == nil ? "" : "named", unnamedIn?.description ?? ""]
    }
}
