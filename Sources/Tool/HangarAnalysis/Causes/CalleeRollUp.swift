import HangarModel

/// Lists thin time under its caller, so that a function that is slow through many small callees is seen at all.
struct CalleeRollUp {
    /// A caller needs this many thin callees, each under these shares of the kind and of the caller's total.
    private static let rule: (callees: Int, ofKind: Double, ofCaller: Double) = (8, 0.02, 0.2)
    /// In a small release, any function that shows at all has a large share. It must also weigh this many events.
    private static let leastEventsToStandOut: Double = 3

    /// For each of the profile's nodes, the node under whose function its time is listed, and that one's label.
    let owners: [Int32]
    let ownerLabels: [Int32]

    init(_ profile: Profile, tallies: [Profile.Tally], releases: ReleaseTotals) {
        let nodes = profile.nodes
        // Crashes in many callees are as many faults, and not their caller's.
        owners =
            profile.group.kind.unit == .events
            ? Array(0..<Int32(nodes.count)) : Self.owners(in: profile, tallies: tallies, releases: releases)
        ownerLabels = owners.map { nodes[Int($0)].label }
    }

    private static func owners(in profile: Profile, tallies: [Profile.Tally], releases: ReleaseTotals) -> [Int32] {
        let nodes = profile.nodes
        let labels = profile.table.labels.values
        let appNodes = nodes.indices.filter { labels[Int(nodes[$0].label)].role == .app }
        let appTallies = tallies.filter { $0.node >= 0 && labels[Int(nodes[Int($0.node)].label)].role == .app }
        let totals = totals(of: appTallies, nodes: nodes)
        let limit = releases.total.double * rule.ofKind
        var thick: Set<Int32> = []
        func isThin(_ node: Int, under caller: Int32) -> Bool {
            let total = totals.ofNode[node]
            return total > 0 && total < limit && total < totals.ofNode[Int(caller)] * rule.ofCaller
                && !thick.contains(nodes[node].label)
        }

        var thinCallees: [Int32: Set<Int32>] = [:]
        for node in appNodes where nodes[node].caller >= 0 && isThin(node, under: nodes[node].caller) {
            thinCallees[nodes[Int(nodes[node].caller)].label, default: []].insert(nodes[node].label)
        }
        if releases.all.count > 1, thinCallees.values.contains(where: { $0.count >= rule.callees }) {
            thick = thickInSomeRelease(tallies, nodes: nodes, labelPlaces: totals.labelPlaces, releases: releases)
            thinCallees = thinCallees.mapValues { $0.subtracting(thick) }
        }

        var owners = Array(0..<Int32(nodes.count))
        let collectors = Set(thinCallees.filter { $0.value.count >= rule.callees }.keys)
        for node in appNodes where nodes[node].caller >= 0 && !collectors.isEmpty {
            // What a thin callee calls goes with it, unless that is big in its own right.
            let owner = owners[Int(nodes[node].caller)]
            if isThin(node, under: owner), collectors.contains(nodes[Int(owner)].label) { owners[node] = owner }
        }
        return owners
    }

    /// The functions that are not thin in some release. A function that is new in a small release is a trifle beside all
    /// the releases together, and rolling it up would blame its unchanged caller.
    private static func thickInSomeRelease(
        _ tallies: [Profile.Tally], nodes: [Profile.Node], labelPlaces: [Int32], releases: ReleaseTotals
    ) -> Set<Int32> {
        var byRelease = [[Profile.Tally]](repeating: [], count: releases.all.count)
        for tally in tallies where tally.node >= 0 { byRelease[releases.placesOfKeys[Int(tally.key)]].append(tally) }
        var thick: Set<Int32> = []
        var sums = InclusiveSums(nodes: nodes, labelPlaces: labelPlaces)
        for (release, own) in zip(releases.all, byRelease) {
            for (label, weight) in sums.add(own) {
                let share = weight.share(of: release.weight)
                if share >= rule.ofKind, share * Double(release.events) >= leastEventsToStandOut { thick.insert(label) }
            }
        }
        return thick
    }

    /// For each node, its function's weight with that of its callees, and a small number that stands for its label.
    private static func totals(of tallies: [Profile.Tally], nodes: [Profile.Node]) -> (
        ofNode: [Double], labelPlaces: [Int32]
    ) {
        var places = RowInterner<SIMD2<Int32>>()
        let labelPlaces = nodes.map { places.number(for: SIMD2($0.label, 0)) }
        var sums = InclusiveSums(nodes: nodes, labelPlaces: labelPlaces)
        var totals = [Double](repeating: 0, count: places.rows.count)
        for (label, weight) in sums.add(tallies) { totals[Int(places.number(for: SIMD2(label, 0)))] = weight.double }
        return (labelPlaces.map { totals[Int($0)] }, labelPlaces)
    }
}

/// Adds each tally's weight to every function on its chain. It counts once, however often a function recurs there.
private struct InclusiveSums {
    private let nodes: [Profile.Node]
    private let labelPlaces: [Int32]
    private var weights: [Weight]
    /// For each label, the number of the last tally that reached it.
    private var lastTally: [Int]
    private var tallyNumber: Int = 0

    init(nodes: [Profile.Node], labelPlaces: [Int32]) {
        self.nodes = nodes
        self.labelPlaces = labelPlaces
        let count = Int(labelPlaces.max() ?? -1) + 1
        weights = [Weight](repeating: .zero, count: count)
        lastTally = [Int](repeating: 0, count: count)
    }

    /// The sums of these tallies alone.
    mutating func add(_ tallies: [Profile.Tally]) -> [(label: Int32, weight: Weight)] {
        let before = tallyNumber
        var reached: [(label: Int32, place: Int)] = []
        for tally in tallies {
            tallyNumber += 1
            var node = Int(tally.node)
            while node >= 0 {
                let place = Int(labelPlaces[node])
                if lastTally[place] <= before {
                    reached.append((nodes[node].label, place))
                    weights[place] = .zero
                }
                if lastTally[place] != tallyNumber { weights[place] += tally.weight }
                lastTally[place] = tallyNumber
                node = Int(nodes[node].caller)
            }
        }
        return reached.map { ($0.label, weights[$0.place]) }
    }
}
