import HangarModel

/// The stacks of one group's events with their weights. It grows with the distinct stacks, and a few numbers an event.
final class Profile {
    /// What is known about an event's samples beside their stacks.
    struct Circumstance: Hashable {
        var release: Release
        /// How the process ended, in a few words.
        var ending: String?
        var reason: ExitReason?
        /// What the report itself says of the ending.
        var message: String?
        var sign: StackSign?
        var showsBystander: Bool = false
        /// Whether the report counts the samples without giving their stacks.
        var isUnplaced: Bool = false
        var hasManyThreads: Bool = false
        /// Whether the thread was seen waiting for pages of memory.
        var isPaging: Bool = false
        var cycle: [String]?
        var measuredState: ThreadState?
        var executor: Executor?
        /// The app function in which another thread held the lock that this one waited for.
        var lockHolder: Label?
    }

    /// The samples that share a stack, a line and a circumstance.
    struct Tally {
        let leaf: Int32
        let blamed: Int32
        let line: Int32
        let circumstance: Int32
        let weight: Weight
    }

    let group: Group
    let table: SiteTable
    private(set) var trie: StackTrie = StackTrie()
    private(set) var total: Weight = .zero
    private(set) var circumstances: Interner<Circumstance> = Interner()
    private(set) var contexts: Interner<Context> = Interner()
    /// Each event's context and day, and where its nodes end in `blamedNodes`, in which -1 stands for unattributed samples.
    private(set) var events: [(context: Int32, day: Int32?, end: Int32)] = []
    private(set) var blamedNodes: [Int32] = []

    private var keys: RowInterner<SIMD4<Int32>> = RowInterner()
    /// For each context, its events' circumstance where nothing is special, which saves hashing it each time.
    private var usualCircumstances: [Int32: Int32] = [:]
    private var weights: [Weight] = []

    /// libdispatch stops at 64 busy workers, so a process with this many threads has a pool full of blocked ones.
    static let manyThreads: Int = 64

    /// A cause keeps this many characters of a message.
    private static let longestMessage: Int = 300

    init(_ group: Group, table: SiteTable) {
        self.group = group
        self.table = table
    }

    var tallies: some Sequence<Tally> {
        zip(keys.rows, weights).lazy.map { Tally(leaf: $0.x, blamed: $0.y, line: $0.z, circumstance: $0.w, weight: $1) }
    }

    func add(_ event: Event, tree: CallTree, in images: [Image]) {
        let sites: [Int32] = table.sites(for: tree.nodes.map { $0.frame }, in: images, names: event.names)
        let amount: Double = min(event.weight ?? 0, 0x1p64)
        var circumstance: Circumstance = Circumstance(release: event.context.release)
        circumstance.hasManyThreads =
            event.threads.count >= Self.manyThreads && event.context.source != .monitor
            || event.particulars?.reachedThreadLimit != nil
        if let termination = event.termination {
            circumstance.ending = Explanation.headline(termination)
            circumstance.reason = termination.reason
            circumstance.message = event.message.map { String($0.prefix(Self.longestMessage)) }
        }
        if let measurements = event.measurements {
            circumstance.executor = event.executor
            if let growth = measurements.growth {
                circumstance.ending = "steady growth" + (growth.rankedLabels.first.map { " under \($0.key)" } ?? "")
                circumstance.showsBystander = true
            }
            circumstance.isPaging = measurements.pagingShare > 0
            circumstance.lockHolder = measurements.lockHolder.flatMap { holder(in: $0, of: event, images: images) }
        }
        let first: Int = blamedNodes.count
        let context: Int32 = contexts.number(for: event.context)
        // A kill during a hang has all of that hang's samples. Any other has one stack.
        if let termination = event.termination, event.showsLastMoment, !tree.nodes.contains(where: { $0.state != nil })
        {
            let end: Attribution = attribute(crashed: sites, termination, &circumstance)
            tally(end, circumstances.number(for: circumstance), Weight(amount))
        } else {
            let isUsual: Bool =
                circumstance.ending == nil && circumstance.lockHolder == nil && !circumstance.hasManyThreads
                && !circumstance.isPaging && circumstance.executor == nil
            let known: Int32? = isUsual ? usualCircumstances[context] : nil
            let number: Int32 = known ?? circumstances.number(for: circumstance)
            if isUsual, known == nil { usualCircumstances[context] = number }
            let unplaced: Double = event.particulars?.unplacedSamples ?? 0
            let placed: Double = unplaced > 0 ? amount * (tree.samples / (tree.samples + unplaced)) : amount
            spread(placed, over: tree, sites: sites, number)
            if unplaced > 0 {
                circumstance.isUnplaced = true
                tally(Attribution(), circumstances.number(for: circumstance), Weight(amount) - Weight(placed))
            }
        }
        if blamedNodes.count > first + 8 { blamedNodes[first...] = Array(Set(blamedNodes[first...]))[...] }
        events.append((context, event.date.map { Int32(clamping: CohortTotals.day(of: $0)) }, Int32(blamedNodes.count)))
        total += Weight(amount)
    }

    func joinLastEvents() { events.remove(at: events.count - 2) }

    private func holder(in tree: CallTree, of event: Event, images: [Image]) -> Label? {
        let sites = table.sites(for: tree.heaviestPath, in: images, names: event.names)
        let innermostFirst = sites.flatMap { table.labels(at: $0).reversed() }
        return innermostFirst.first { $0.role == .app } ?? innermostFirst.first { $0.role == .dependency }
    }

    private func spread(_ amount: Double, over tree: CallTree, sites: [Int32], _ circumstance: Int32) {
        let samples: Double = tree.samples
        guard samples > 0 else { return tally(Attribution(), circumstance, Weight(amount)) }
        let attributions: [Attribution] = Attribution.all(in: tree, sites: sites, of: table.view, in: &trie)
        var samplesSoFar: Double = 0
        var given: Weight = .zero
        for (node, attribution) in zip(tree.nodes, attributions) where node.samples > 0 {
            // Each part is a step between running totals, so that the parts add up to the whole exactly.
            samplesSoFar += node.samples
            let due: Weight = Weight(amount * (samplesSoFar / samples))
            tally(attribution, node.state.map { number(of: circumstance, in: $0) } ?? circumstance, due - given)
            given = due
        }
    }

    private func number(of circumstance: Int32, in state: ThreadState) -> Int32 {
        var measured: Circumstance = circumstances[circumstance]
        measured.measuredState = state
        return circumstances.number(for: measured)
    }

    private func attribute(crashed sites: [Int32], _ termination: Termination, _ circumstance: inout Circumstance)
        -> Attribution
    {
        var attribution: Attribution = Attribution()
        circumstance.showsBystander = !termination.stackShowsCause
        guard termination.stackShowsCause else { return attribution }
        let stack: CrashStack = CrashStack(sites, termination: termination, table: table)
        circumstance.cycle = stack.cycle?.functions
        circumstance.sign = stack.sign
        circumstance.ending = Explanation.headline(termination, sign: stack.sign)
        // The frames past the cycle are only where the stack happened to give out.
        for site in sites.prefix(stack.cycle.map { $0.frame + 1 } ?? stack.framesBeforeHandler) {
            attribution.enter(site, of: table.view, in: &trie)
        }
        if let cycle = stack.cycle { attribution.retreat(to: cycle.label, at: sites[cycle.frame], of: table, in: trie) }
        if attribution.blamed < 0, group.kind == .crash { blameSystem(for: termination, &attribution) }
        return attribution
    }

    private func blameSystem(for termination: Termination, _ attribution: inout Attribution) {
        let stack = trie.path(from: attribution.leaf, below: -1).map { table.labels[trie.label(of: $0)] }
        // What lies outside the event loop is the same in every stack.
        let inside = stack.prefix { $0.binary != "GraphicsServices" && !$0.role.canBeCause }
        guard let label = Label(crash: termination, innermostFirst: Array(inside)) else { return }
        let node = trie.child(of: -1, label: table.number(of: label), startsEventLoop: false)
        attribution.blameCrash(at: node, line: table.noLine)
    }

    private func tally(_ attribution: Attribution, _ circumstance: Int32, _ weight: Weight) {
        let key: SIMD4<Int32> = SIMD4(attribution.leaf, attribution.blamed, attribution.line, circumstance)
        let number: Int = Int(keys.number(for: key))
        if number == weights.count { weights.append(weight) } else { weights[number] += weight }
        let isRepeat: Bool = blamedNodes.count > events.last?.end ?? 0 && blamedNodes.last == attribution.blamed
        if !isRepeat { blamedNodes.append(attribution.blamed) }
    }
}
