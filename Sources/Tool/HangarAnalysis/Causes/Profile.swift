import HangarModel

/// The shares of one group's events, added up. It grows with the distinct shares, and by a few numbers an event.
final class Profile {
    /// A chain of functions that the group has. Where nodes are referred to by number, -1 stands for none.
    struct Node {
        let path: Int32
        /// That of its innermost function, which is the one to blame.
        let label: Int32
    }

    /// The weight that shares a node, a line, evidence and a key.
    struct Tally {
        /// -1 where no function is to blame.
        let node: Int32
        let line: Int32
        let evidence: Int32
        let key: Int32
        let weight: Weight
    }

    /// Events with the same nodes. They are kept apart because an event counts once for a cause, however many of its nodes
    /// that has, and which nodes those are is known only after the roll-up.
    struct Cluster {
        let key: Int32
        let sightings: Sightings
        /// Ranges of `clusterNodes` and `installs`.
        var nodes: Range<Int32>
        let installs: Range<Int32>
    }

    let group: Group
    let table: BlameTable
    /// Tallies and clusters refer to these by their places. One key may be at several.
    private(set) var keys: [GroupKey] = []
    private(set) var releases: Set<Release> = []
    private(set) var nodes: [Node] = []
    private(set) var clusters: [Cluster] = []
    private(set) var clusterNodes: [Int32] = []
    private(set) var installs: [Int64] = []

    /// By path, one more than its node, or 0. Empty while the profile has few nodes, since it is as long as the table's paths.
    private var nodesByPath: [Int32] = []
    /// Stands in for `nodesByPath` until then.
    private var fewNodesByPath: [Int32: Int32] = [:]
    private var placesOfKeys: [GroupKey: Int32] = [:]
    private var tallyKeys = RowInterner<SIMD4<Int32>>()
    private var weights: [Weight] = []

    init(_ group: Group, table: BlameTable) {
        self.group = group
        self.table = table
    }

    var tallies: [Tally] {
        zip(tallyKeys.rows, weights).map { Tally(node: $0.x, line: $0.y, evidence: $0.z, key: $0.w, weight: $1) }
    }

    /// Gives the key a new place, without looking for an old one. It is for callers that remember the place.
    func append(_ key: GroupKey) -> Int32 {
        if keys.last?.context.release != key.context.release { releases.insert(key.context.release) }
        keys.append(key)
        return Int32(keys.count - 1)
    }

    func place(of key: GroupKey) -> Int32 {
        if let place = placesOfKeys[key] { return place }
        let place = append(key)
        placesOfKeys[key] = place
        return place
    }

    /// The values that its keys have of a dimension, and for each key its value's place among those.
    func sliceValues(by dimension: ReportDimension) -> (values: [SliceValue], places: [Int]) {
        var values = Interner<SliceValue>()
        let places = keys.map { Int(values.number(for: SliceValue(dimension, of: $0))) }
        return (values.values, places)
    }

    func add(_ shares: some Sequence<Share>, key: Int32, sightings: Sightings, installs more: some Sequence<Int64>) {
        let firstNode = clusterNodes.count
        for share in shares {
            let node = node(making: share.path)
            let number = Int(tallyKeys.number(for: SIMD4(node, share.line, share.evidence, key)))
            if number == weights.count { weights.append(share.weight) } else { weights[number] += share.weight }
            if clusterNodes.count == firstNode || clusterNodes.last != node { clusterNodes.append(node) }
        }
        // Repeats do no harm, so only a long list is worth ridding of them.
        if clusterNodes.count > firstNode + 8 {
            clusterNodes[firstNode...] = Array(Set(clusterNodes[firstNode...]))[...]
        }
        let firstInstall = installs.count
        installs += more
        clusters.append(
            Cluster(
                key: key, sightings: sightings, nodes: Int32(firstNode)..<Int32(clusterNodes.count),
                installs: Int32(firstInstall)..<Int32(installs.count)))
    }

    /// Makes the last event a part of the one before it.
    func joinLastEvents() {
        let last = clusters.removeLast()
        clusters[clusters.count - 1].nodes = clusters[clusters.count - 1].nodes.lowerBound..<last.nodes.upperBound
    }

    func node(of path: Int32) -> Int32? {
        guard path >= 0 else { return -1 }
        if nodesByPath.isEmpty { return fewNodesByPath[path] }
        return path < nodesByPath.count && nodesByPath[Int(path)] > 0 ? nodesByPath[Int(path)] - 1 : nil
    }

    private func node(making path: Int32) -> Int32 {
        if let known = node(of: path) { return known }
        let chain = table.functions(on: path)
        nodes.append(Node(path: path, label: table.label(ofFunction: chain[chain.endIndex - 1])))
        index(nodes.count - 1)
        return Int32(nodes.count - 1)
    }

    private func index(_ node: Int) {
        guard nodes.count > 1000 else {
            fewNodesByPath[nodes[node].path] = Int32(node)
            return
        }
        for number in nodesByPath.isEmpty ? nodes.indices : node..<node + 1 {
            let path = Int(nodes[number].path)
            if path >= nodesByPath.count { nodesByPath += repeatElement(0, count: path + 1 - nodesByPath.count) }
            nodesByPath[path] = Int32(number + 1)
        }
    }
}
