import HangarModel

// A function that parses a feed through forty small helpers has no line of its own in a ranking, and neither has any helper.
// So where a caller has many callees that are each thin, their time is listed under the caller.

/// Lists thin time under its caller, so that a function that is slow through many small callees is seen at all.
struct CalleeRollUp {
    /// A caller needs this many thin callees, each under these shares of the kind and of the caller's total.
    private static let rule: (callees: Int, ofKind: Double, ofCaller: Double) = (8, 0.02, 0.2)
    /// In a small release, any function that shows at all has a large share. It must also weigh this many events.
    private static let leastEventsToStandOut: Double = 3

    /// For each of the profile's nodes, how many steps out along its chain its time is listed, and that function's label.
    let steps: [Int32]
    let ownerLabels: [Int32]

    init(_ profile: Profile, chains: Chains, tallies: [Profile.Tally], releases: ReleaseTotals) {
        // Crashes in many callees are as many faults, and not their caller's.
        steps =
            profile.group.kind.unit == .events
            ? [Int32](repeating: 0, count: chains.count)
            : Self.steps(in: chains, labels: profile.table.labels.values, tallies: tallies, releases: releases)
        ownerLabels = steps.enumerated().map { node, steps in
            chains.labels[Int(chains.places[chains.range(of: node).upperBound - 1 - Int(steps)])]
        }
    }

    private static func steps(in chains: Chains, labels: [Label], tallies: [Profile.Tally], releases: ReleaseTotals)
        -> [Int32]
    {
        let places = chains.places
        let isApp = chains.labels.map { labels[Int($0)].role == .app }
        let appTallies = tallies.filter {
            $0.node >= 0 && isApp[Int(places[chains.range(of: Int($0.node)).upperBound - 1])]
        }
        var sums = InclusiveSums(chains)
        var totals = [Double](repeating: 0, count: isApp.count)
        for (place, weight) in sums.add(appTallies) { totals[place] = weight.double }
        let limit = releases.total.double * rule.ofKind
        var isLight = totals.indices.map { isApp[$0] && totals[$0] > 0 && totals[$0] < limit }

        func isThin(_ callee: Int32, under caller: Int32) -> Bool {
            isLight[Int(callee)] && totals[Int(callee)] < totals[Int(caller)] * rule.ofCaller
        }

        var thinCalls = RowInterner<SIMD2<Int32>>()
        for node in 0..<chains.count {
            for index in chains.range(of: node).dropFirst() where isThin(places[index], under: places[index - 1]) {
                _ = thinCalls.number(for: SIMD2(places[index - 1], places[index]))
            }
        }

        /// For each label, whether it has enough thin callees to have them listed under it.
        func findOwners() -> [Bool] {
            var callees = [Int](repeating: 0, count: isApp.count)
            for call in thinCalls.rows where isLight[Int(call.y)] { callees[Int(call.x)] += 1 }
            return callees.map { $0 >= rule.callees }
        }

        if releases.all.count > 1, findOwners().contains(true) {
            for place in thickInSomeRelease(tallies, sums: &sums, releases: releases) { isLight[place] = false }
        }
        let isOwner = findOwners()
        return (0..<chains.count).map { node in
            // What a thin callee calls goes with it, unless that is big in its own right.
            let chain = chains.range(of: node)
            var owner = chain.lowerBound
            for index in chain.dropFirst()
            where !isOwner[Int(places[owner])] || !isThin(places[index], under: places[owner]) {
                owner = index
            }
            return Int32(chain.upperBound - 1 - owner)
        }
    }

    /// The functions that are not thin in some release. A function that is new in a small release is a trifle beside all
    /// the releases together, and rolling it up would blame its unchanged caller.
    private static func thickInSomeRelease(
        _ tallies: [Profile.Tally], sums: inout InclusiveSums, releases: ReleaseTotals
    ) -> [Int] {
        var byRelease = [[Profile.Tally]](repeating: [], count: releases.all.count)
        for tally in tallies where tally.node >= 0 { byRelease[releases.placesOfKeys[Int(tally.key)]].append(tally) }
        return zip(releases.all, byRelease).flatMap { release, own in
            sums.add(own).compactMap { place, weight in
                let share = weight.share(of: release.weight)
                return share >= rule.ofKind && share * Double(release.events) >= leastEventsToStandOut ? place : nil
            }
        }
    }
}

/// Adds each tally's weight to every function on its chain. It counts once, however often a function recurs there.
private struct InclusiveSums {
    private let chains: Chains
    private var weights: [Weight]
    /// For each label, the number of the last tally that reached it.
    private var lastTally: [Int]
    private var tallyNumber: Int = 0

    init(_ chains: Chains) {
        self.chains = chains
        weights = [Weight](repeating: .zero, count: chains.labels.count)
        lastTally = [Int](repeating: 0, count: chains.labels.count)
    }

    /// The sums of these tallies alone, by the places of the labels that they reach.
    mutating func add(_ tallies: [Profile.Tally]) -> [(place: Int, weight: Weight)] {
        let before = tallyNumber
        var reached: [Int] = []
        for tally in tallies {
            tallyNumber += 1
            for index in chains.range(of: Int(tally.node)) {
                let place = Int(chains.places[index])
                if lastTally[place] <= before {
                    reached.append(place)
                    weights[place] = .zero
                }
                if lastTally[place] != tallyNumber { weights[place] += tally.weight }
                lastTally[place] = tallyNumber
            }
        }
        return reached.map { ($0, weights[$0]) }
    }
}
