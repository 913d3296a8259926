import HangarModel

extension Ranking {
    private struct RowKey: Hashable {
        let node: Int
        let release: Int
        let blamed: Int32
        let line: Int32
    }

    /// Renumbers the trie by name, so that nothing of the order in which reports arrived is left.
    var stackTable: StackTable {
        let trie: StackTrie = profile.trie
        let labels: Interner<Label> = profile.table.labels
        let all = Set((0..<Int32(trie.count)).lazy.map(trie.label))
        // The name of a crash in the system's code is no frame.
        let used: [Int32] = all.filter { labels[$0].role != .systemCrash }.map { ($0, labels[$0].sortKey) }
            .sorted { $0.1.lexicographicallyPrecedes($1.1) }.map(\.0)
        let functionNumbers: [Int32: Int] = Dictionary(uniqueKeysWithValues: used.enumerated().map { ($1, $0) })
        var functions: [StackTable.Function] = used.map {
            StackTable.Function(name: labels[$0].title, binary: labels[$0].binary, isApp: labels[$0].role == .app)
        }
        var (nodes, places): ([(parent: Int, function: Int)], [Int]) = Self.walk(trie, functionNumbers)
        let stackless: Int = nodes.count
        if profile.tallies.contains(where: { $0.leaf < 0 }) {
            nodes.append((-1, functions.count))
            functions.append(StackTable.Function(name: "(no stack to blame)", binary: "", isApp: false))
        }

        let releaseNumbers: [Release: Int] = Dictionary(uniqueKeysWithValues: releases.enumerated().map { ($1, $0) })
        let releaseOf: [Int] = profile.circumstances.values.map { releaseNumbers[$0.release] ?? 0 }
        var weights: [RowKey: Weight] = [:]
        for tally in profile.tallies {
            let node: Int = tally.leaf < 0 ? stackless : places[Int(tally.leaf)]
            let key: RowKey = RowKey(
                node: node, release: releaseOf[Int(tally.circumstance)], blamed: tally.blamed, line: tally.line)
            weights[key, default: .zero] += tally.weight
        }
        let ids: [Int32: String] = Dictionary(uniqueKeysWithValues: all.map { ($0, labels[$0].causeID) })
        let rows: [StackTable.Row] = weights.map { key, weight in
            let line: SourceLine? = key.blamed < 0 ? nil : profile.table.lines[key.line]
            return StackTable.Row(
                node: key.node, release: key.release, weight: weight.double,
                blamedNode: key.blamed < 0 || places[Int(key.blamed)] < 0 ? nil : places[Int(key.blamed)],
                file: line?.file, line: line?.line, causeID: key.blamed < 0 ? nil : ids[ownerLabel(of: key.blamed)])
        }.sorted {
            ($0.node, $0.release, $0.blamedNode ?? -1, $0.file ?? "", $0.line ?? 0, $0.causeID ?? "")
                < ($1.node, $1.release, $1.blamedNode ?? -1, $1.file ?? "", $1.line ?? 0, $1.causeID ?? "")
        }
        return StackTable(
            kind: profile.group.kind, source: profile.group.source, releases: releases, functions: functions,
            nodes: nodes, rows: rows)
    }

    /// The nodes in their new order, and each old node's place in it, or -1 for one that has no function.
    private static func walk(_ trie: StackTrie, _ functions: [Int32: Int]) -> ([(parent: Int, function: Int)], [Int]) {
        let ranks: [Int] = (0..<Int32(trie.count)).map {
            (functions[trie.label(of: $0)] ?? 0) * 2 + (trie.startsEventLoop($0) ? 1 : 0)
        }
        var children: [[Int32]] = Array(repeating: [], count: trie.count + 1)
        for node in 0..<Int32(trie.count) where functions[trie.label(of: node)] != nil {
            children[Int(trie.parent(of: node)) + 1].append(node)
        }
        var nodes: [(parent: Int, function: Int)] = []
        var places: [Int] = [Int](repeating: -1, count: trie.count)
        var pending: [Int32] = [-1]
        while let node = pending.popLast() {
            pending += children[Int(node) + 1].sorted { ranks[Int($0)] > ranks[Int($1)] }
            guard node >= 0 else { continue }
            places[Int(node)] = nodes.count
            nodes.append((trie.parent(of: node) < 0 ? -1 : places[Int(trie.parent(of: node))], ranks[Int(node)] / 2))
        }
        return (nodes, places)
    }
}

extension Label {
    fileprivate var sortKey: [String] {
        [title, binary, "\(role)", function == nil ? "" : "named", unnamedIn?.description ?? ""]
    }
}
