import HangarModel

/// Lists thin time under its caller, so that a function that is slow through many small callees is seen at all.
struct RollUp {
    /// A caller needs this many thin callees, each under these shares of the kind and of the caller's total.
    private static let rule: (callees: Int, ofKind: Double, ofCaller: Double) = (8, 0.02, 0.2)
    /// In a small release, any function that shows at all has a large share. It must also weigh this many events.
    private static let leastEventsToStandOut: Double = 3
    /// How far up a stack a function is looked for, which bounds the work on a runaway one.
    private static let mostCallers: Int = 256

    /// For each node, the nearest app function that called it, or -1. The entry point calls nothing past the event loop.
    let callers: [Int32]
    /// For each node of an app function, the node under whose function its time is listed.
    let owners: [Int32]

    /// `weights` and `events` are each release's.
    init(_ profile: Profile, weights: [Release: Weight], events: [Release: Int]) {
        let trie: StackTrie = profile.trie
        let labels: Interner<Label> = profile.table.labels
        let isApp: [Bool] = (0..<Int32(trie.count)).map { labels[trie.label(of: $0)].role == .app }
        var callers: [Int32] = []
        callers.reserveCapacity(trie.count)
        var appNodes: [Int32] = []
        for node in 0..<Int32(trie.count) {
            let parent: Int32 = trie.startsEventLoop(node) ? -1 : trie.parent(of: node)
            callers.append(parent < 0 || isApp[Int(parent)] ? parent : callers[Int(parent)])
            if isApp[Int(node)] { appNodes.append(node) }
        }
        let totals: [Int32: Double] = Self.totals(profile, appNodes: appNodes, callers: callers)
        // Crashes in many callees are as many faults, and not their caller's.
        let limit: Double = profile.group.kind.unit == .events ? 0 : profile.total.double * Self.rule.ofKind

        var thick: Set<Int32> = []
        func isThin(_ node: Int32, under caller: Int32) -> Bool {
            let total = totals[trie.label(of: node)] ?? 0
            return total > 0 && total < limit && total < (totals[trie.label(of: caller)] ?? 0) * Self.rule.ofCaller
                && !thick.contains(trie.label(of: node))
        }
        var thinCallees: [Int32: Set<Int32>] = [:]
        for node in appNodes where callers[Int(node)] >= 0 && isThin(node, under: callers[Int(node)]) {
            thinCallees[trie.label(of: callers[Int(node)]), default: []].insert(trie.label(of: node))
        }
        if weights.count > 1, thinCallees.values.contains(where: { $0.count >= Self.rule.callees }) {
            let small = Set(totals.filter { $0.value < limit }.keys)
            thick = Self.thickInSomeRelease(small, of: profile, callers: callers, weights: weights, events: events)
            thinCallees = thinCallees.mapValues { $0.subtracting(thick) }
        }
        var owners: [Int32] = Array(0..<Int32(trie.count))
        for node in appNodes where callers[Int(node)] >= 0 {
            // What a thin callee calls goes with it, unless that is big in its own right.
            let owner: Int32 = owners[Int(callers[Int(node)])]
            if thinCallees[trie.label(of: owner)]?.count ?? 0 >= Self.rule.callees, isThin(node, under: owner) {
                owners[Int(node)] = owner
            }
        }
        self.callers = callers
        self.owners = owners
    }

    /// Those of these functions that are not thin in some release. A function that is new in a small release is a trifle
    /// beside all the releases together, and rolling it up would blame its unchanged caller.
    private static func thickInSomeRelease(
        _ functions: Set<Int32>, of profile: Profile, callers: [Int32], weights: [Release: Weight],
        events: [Release: Int]
    ) -> Set<Int32> {
        var releases = Interner<Release>()
        let releaseOf = profile.circumstances.values.map { releases.number(for: $0.release) }
        var byNode: [SIMD2<Int32>: Weight] = [:]
        for tally in profile.tallies where tally.blamed >= 0 {
            byNode[SIMD2(tally.blamed, releaseOf[Int(tally.circumstance)]), default: .zero] += tally.weight
        }
        var byFunction: [SIMD2<Int32>: Weight] = [:]
        for (key, weight) in byNode {
            let stack = sequence(first: key.x) { callers[Int($0)] < 0 ? nil : callers[Int($0)] }.prefix(mostCallers)
            for label in Set(stack.map(profile.trie.label).filter(functions.contains)) {
                byFunction[SIMD2(label, key.y), default: .zero] += weight
            }
        }
        let standing = byFunction.filter { key, weight in
            let release = releases[key.y]
            let share = weight.share(of: weights[release] ?? .zero)
            return share >= rule.ofKind && share * Double(events[release] ?? 0) >= leastEventsToStandOut
        }
        return Set(standing.keys.map(\.x))
    }

    /// Each function's weight with that of its callees. A sample counts once, however often the function recurs in it.
    private static func totals(_ profile: Profile, appNodes: [Int32], callers: [Int32]) -> [Int32: Double] {
        var below: [Int32: Weight] = [:]
        for tally in profile.tallies where tally.blamed >= 0 { below[tally.blamed, default: .zero] += tally.weight }
        var firstCallee: [Int32] = [Int32](repeating: -1, count: callers.count + 1)
        var nextCallee: [Int32] = [Int32](repeating: -1, count: callers.count)
        for node in appNodes {
            nextCallee[Int(node)] = firstCallee[Int(callers[Int(node)]) + 1]
            firstCallee[Int(callers[Int(node)]) + 1] = node
        }
        // A walk down and back up, in which a function's total is what was passed while it was on the path.
        var totals: [Int32: Weight] = [:]
        var onPath: [Int32: (node: Int32, passed: Weight)] = [:]
        var passed: Weight = .zero
        var node: Int32 = firstCallee[0]
        var isEntering: Bool = true
        while node >= 0 {
            let label: Int32 = profile.trie.label(of: node)
            if isEntering {
                if onPath[label] == nil { onPath[label] = (node, passed) }
                passed += below[node] ?? .zero
                isEntering = firstCallee[Int(node) + 1] >= 0
                if isEntering { node = firstCallee[Int(node) + 1] }
            } else {
                if let outermost = onPath[label], outermost.node == node {
                    totals[label, default: .zero] += passed - outermost.passed
                    onPath[label] = nil
                }
                isEntering = nextCallee[Int(node)] >= 0
                node = isEntering ? nextCallee[Int(node)] : callers[Int(node)]
            }
        }
        return totals.mapValues(\.double)
    }
}
