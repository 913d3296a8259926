import HangarModel

// An event has a weight, such as a hang's seconds, and some stacks. Each stack gets its part of the weight, and
// `Attribution` picks the function to blame in it. What lies below that function is matched against the known patterns,
// for advice.

/// One event's weight, split into shares.
package struct EventBlame {
    /// None for a wait that the app expected, which counts for no cause. One share may come several times.
    package internal(set) var shares: [Share] = []
    /// Into `BlameTable.unnamedBinaries`: those on its stack.
    package internal(set) var unnamedBinaries: [Int32] = []
    /// For each share, its innermost node and its blamed one in the trie that was given.
    var nodes: [(leaf: Int32, blamed: Int32)] = []
    var sign: StackSign?
}

/// Decides, for one event at a time, which functions its weight goes to and what else its stacks show.
///
/// An event's shares depend on that event and its symbols alone, and never on which others have been seen.
package final class Blamer {
    /// libdispatch stops at 64 busy workers, so a process with this many threads has a pool full of blocked ones.
    private static let manyThreads: Int = 64
    /// A cause keeps this many characters of a message.
    private static let longestMessage: Int = 300
    /// A share keeps this many callers, which bounds the work on a runaway stack.
    private static let mostCallers: Int = 256

    private unowned let table: SiteTable
    private var matcher = PatternMatcher()
    /// For callers that keep no stacks. It is emptied now and then, so that it stays in the processor's cache.
    private var scratchTrie = StackTrie()
    /// By label: its preferred function in the last event that had the label, and that event's number.
    private var functions: [(function: Int32, event: UInt32)] = []
    private var eventNumber: UInt32 = 0
    private var traits = LabelTraits()

    init(table: SiteTable) {
        self.table = table
    }

    package func blame(_ event: Event) -> EventBlame {
        var trie = StackTrie()
        if scratchTrie.count < 20_000 { swap(&trie, &scratchTrie) }
        defer { scratchTrie = trie }
        return blame(event, in: &trie)
    }

    func blame(_ given: Event, in trie: inout StackTrie) -> EventBlame {
        guard given.measurements?.expectation == nil else { return EventBlame() }
        let event = table.correctingAsyncCallers(in: given)
        let tree = event.treeToBlame
        let images = table.images(for: event.binaries)
        let sites = table.sites(for: tree.nodes.map(\.frame), in: images, names: event.names)
        noteFunctions(at: sites)

        var blame = EventBlame(unnamedBinaries: unnamedBinaries(on: tree, of: event, images: images))
        var circumstance = circumstance(of: event, images: images)
        let amount = min(event.weight ?? 0, 0x1p64)
        // A kill during a hang has all of that hang's samples. Any other has one stack.
        if let termination = event.termination, event.showsLastMoment, tree.nodes.allSatisfy({ $0.state == nil }) {
            let end = attribute(
                crashed: sites, of: event, termination, circumstance: &circumstance, sign: &blame.sign, in: &trie)
            add(Weight(amount), at: end, circumstance, of: event, to: &blame, trie: trie)
            return blame
        }

        let unplaced = event.unplacedSamples
        let placed = unplaced > 0 ? amount * (tree.samples / (tree.samples + unplaced)) : amount
        spread(placed, over: tree, sites: sites, circumstance, of: event, to: &blame, trie: &trie)
        if unplaced > 0 {
            circumstance.reasonForNoCause = Self.nameOfUnplacedSamples(in: event)
            add(Weight(amount) - Weight(placed), at: Attribution(), circumstance, of: event, to: &blame, trie: trie)
        }
        return blame
    }

    // MARK: The event as a whole

    private static func nameOfUnplacedSamples(in event: Event) -> String {
        if event.unsampledCPUTime != nil { return GroupSummary.unsampledPart }
        return event.unit == .share ? "signatures that Apple does not list" : "other processes or unlisted stacks"
    }

    private func circumstance(of event: Event, images: [NamedImage]) -> Circumstance {
        var circumstance = Circumstance()
        circumstance.hasManyThreads =
            event.threads.count >= Self.manyThreads && event.context.source != .monitor
            || event.particulars?.reachedThreadLimit != nil
        if let termination = event.termination {
            circumstance.ending = Explanation.headline(termination)
            circumstance.reason = termination.reason
            circumstance.message = event.message.map { String($0.prefix(Self.longestMessage)) }
        }
        if event.kind == .leak {
            circumstance.message = event.particulars?.messages.first.map { String($0.prefix(Self.longestMessage)) }
        }
        guard let measurements = event.measurements else { return circumstance }
        circumstance.executor = event.executor
        if let growth = measurements.growth {
            circumstance.ending = "steady growth" + (growth.rankedLabels.first.map { " under \($0.key)" } ?? "")
            circumstance.reasonForNoCause = circumstance.ending
        }
        if let holder = measurements.lockHolder {
            let sites = table.sites(for: holder.heaviestPath, in: images, names: event.names)
            let innermostFirst = sites.flatMap { table.labels(at: $0).reversed() }
            circumstance.lockHolder =
                innermostFirst.first { $0.role == .app } ?? innermostFirst.first { $0.role == .dependency }
        }
        return circumstance
    }

    private func unnamedBinaries(on tree: CallTree, of event: Event, images: [NamedImage]) -> [Int32] {
        guard !event.context.release.isSimulated, images.contains(where: \.wantsSymbols) else { return [] }
        var isOnStack = [Bool](repeating: false, count: images.count)
        for node in tree.nodes where node.frame.name < 0 || event.names[Int(node.frame.name)].symbols.isEmpty {
            isOnStack[Int(node.frame.binary)] = true
        }
        var seen: Set<BuildID> = []
        return zip(images, isOnStack).compactMap { image, isOnStack in
            guard isOnStack, image.wantsSymbols, let id = image.id, seen.insert(id).inserted else { return nil }
            return table.blames.unnamedBinaries.number(for: Binary(name: image.name, id: id))
        }
    }

    /// Chooses, for each label at these sites, the function that stands for it in this event's shares.
    private func noteFunctions(at sites: [Int32]) {
        if eventNumber == .max {
            functions = []
            eventNumber = 0
        }
        eventNumber += 1
        let view = table.view
        functions += repeatElement((function: -1, event: 0), count: table.labels.values.count - functions.count)
        for site in sites where view.sites[Int(site)].origin != .system {
            for index in view.sites[Int(site)].labels {
                let label = view.labels[Int(index)]
                let known = functions[Int(label.number)]
                let isBetter =
                    known.event != eventNumber
                    || known.function != label.function
                        && table.blames.function(label.function).isPreferred(
                            to: table.blames.function(known.function))
                if isBetter { functions[Int(label.number)] = (label.function, eventNumber) }
            }
        }
    }

    private func function(ofLabel label: Int32) -> Int32 {
        if label < functions.count, functions[Int(label)].event == eventNumber { return functions[Int(label)].function }
        return table.blames.number(of: NamedFunction(label: table.labels[label], file: nil, dependency: nil))
    }

    // MARK: Whom to blame

    private func spread(
        _ amount: Double, over tree: CallTree, sites: [Int32], _ circumstance: Circumstance, of event: Event,
        to blame: inout EventBlame, trie: inout StackTrie
    ) {
        let samples = tree.samples
        guard samples > 0 else {
            return add(Weight(amount), at: Attribution(), circumstance, of: event, to: &blame, trie: trie)
        }
        let attributions = Attribution.all(in: tree, sites: sites, of: table.view, in: &trie)
        var samplesSoFar = 0.0
        var given = Weight.zero
        var measured = circumstance
        for (node, attribution) in zip(tree.nodes, attributions) where node.samples > 0 {
            // Each part is a step between running totals, so that the parts add up to the whole exactly.
            samplesSoFar += node.samples
            let due = Weight(amount * (samplesSoFar / samples))
            measured.measuredState = node.state
            add(due - given, at: attribution, measured, of: event, to: &blame, trie: trie)
            given = due
        }
    }

    private func attribute(
        crashed sites: [Int32], of event: Event, _ termination: Termination, circumstance: inout Circumstance,
        sign: inout StackSign?, in trie: inout StackTrie
    ) -> Attribution {
        var attribution = Attribution()
        circumstance.reasonForNoCause = termination.stackShowsCause ? nil : circumstance.ending
        guard termination.stackShowsCause else { return attribution }

        let stack = CrashStack(sites, termination: termination, table: table)
        sign = stack.sign
        circumstance.cycle = stack.cycle?.functions
        circumstance.ending = Explanation.headline(termination, sign: stack.sign)
        if stack.sign == .idleMainThread { circumstance.reasonForNoCause = "an idle main thread" }
        // The frames past the cycle are only where the stack happened to give out.
        let view = table.view
        for site in sites.prefix(stack.cycle.map { $0.frame + 1 } ?? stack.framesBeforeHandler) {
            attribution.enter(site, of: view, in: &trie)
        }
        if let cycle = stack.cycle { attribution.retreat(to: cycle.label, at: sites[cycle.frame], of: table, in: trie) }
        if attribution.blamed < 0, event.kind == .crash { blameSystem(for: termination, &attribution, in: &trie) }
        return attribution
    }

    private func blameSystem(for termination: Termination, _ attribution: inout Attribution, in trie: inout StackTrie) {
        let stack = trie.path(from: attribution.leaf, below: -1).map { table.labels[trie.label(of: $0)] }
        // What lies outside the event loop is the same in every stack.
        let inside = stack.prefix { $0.binary != SystemBinaries.uiKitEventLoop && !$0.role.canBeCause }
        guard let label = Label(crash: termination, innermostFirst: Array(inside)) else { return }
        let node = trie.child(of: -1, label: table.number(of: label), startsEventLoop: false)
        attribution.blameCrash(at: node, line: table.noLine)
    }

    // MARK: One share

    private func add(
        _ weight: Weight, at attribution: Attribution, _ circumstance: Circumstance, of event: Event,
        to blame: inout EventBlame, trie: StackTrie
    ) {
        traits.catchUp(with: table.labels.values)
        let isSystemCrash = attribution.blamed >= 0 && traits[trie.label(of: attribution.blamed)].role == .systemCrash
        let inside = Array(trie.path(from: attribution.leaf, below: isSystemCrash ? -1 : attribution.blamed))

        var evidence = Evidence()
        evidence.circumstance = circumstance
        evidence.library = library(among: inside, trie: trie)
        if evidence.library == nil, attribution.blamed < 0, !inside.isEmpty { evidence.library = "passed-over code" }
        if attribution.blamed >= 0, !isSystemCrash {
            evidence.dependency = inside.lazy.compactMap { self.dependency(of: trie.label(of: $0)) }.first
        }
        // What a thread was doing when it crashed is not why it crashed, and simulated stacks show nothing at all.
        let showsActivity =
            ![.crash, .kill, .memory, .leak].contains(event.kind) && !event.context.release.isSimulated
            && blame.sign != .idleMainThread && !event.isSignatureAlone
        if showsActivity, attribution.leaf >= 0 {
            let end = attribution.blamed < 0 ? inside.firstIndex(where: trie.startsEventLoop).map { $0 + 1 } : nil
            let nodes = inside.prefix(end ?? inside.count) + (attribution.blamed < 0 ? [] : [attribution.blamed])
            let stack = PatternMatcher.Stack(
                innermostFirst: nodes.map(trie.label), kind: event.kind, measured: circumstance.measuredState,
                isPaging: event.measurements?.pagingShare ?? 0 > 0)
            evidence.match = matcher.match(stack, in: table.blames)
        }

        let line = attribution.blamed < 0 ? table.noLine : attribution.line
        blame.shares.append(
            Share(
                path: path(to: attribution.blamed, in: trie), line: line,
                evidence: table.blames.evidence.number(for: evidence), weight: weight))
        blame.nodes.append((attribution.leaf, attribution.blamed))
    }

    /// A blamed node under the app functions that called it. The entry point calls nothing past the event loop.
    private func path(to blamed: Int32, in trie: StackTrie) -> Int32 {
        guard blamed >= 0 else { return -1 }
        let traits = self.traits
        var innermostFirst: [Int32] = []
        innermostFirst.reserveCapacity(Self.mostCallers / 4)
        innermostFirst.append(function(ofLabel: trie.label(of: blamed)))
        var node = blamed
        // Libraries' frames are not kept, but they too must not be walked without end.
        for _ in 0..<Self.mostCallers * 8 {
            guard innermostFirst.count < Self.mostCallers, !trie.startsEventLoop(node), trie.parent(of: node) >= 0
            else { break }
            node = trie.parent(of: node)
            if traits[trie.label(of: node)].role == .app {
                innermostFirst.append(function(ofLabel: trie.label(of: node)))
            }
        }
        innermostFirst.reverse()
        return table.blames.path(through: innermostFirst[...])
    }

    private func dependency(of label: Int32) -> Dependency? {
        traits[label].role == .dependency ? table.blames.function(function(ofLabel: label)).dependency : nil
    }

    /// The innermost library or package among these nodes, looking past the language runtimes if it can.
    private func library(among innermostFirst: [Int32], trie: StackTrie) -> String? {
        let traits = self.traits
        var runtime: Int32?
        for node in innermostFirst {
            let label: Int32 = trie.label(of: node)
            // Above the event loop's own frames, every stack is the same.
            if trie.startsEventLoop(node) || traits[label].isEventLoop { return table.labels[runtime ?? label].binary }
            if traits[label].role == .dependency { return dependency(of: label)?.name }
            guard traits[label].role == .library else { continue }
            if !traits[label].isRuntime { return table.labels[label].binary }
            runtime = runtime ?? label
        }
        return runtime.map { table.labels[$0].binary }
    }
}

extension Event {
    /// A signature with no logs names a function, and not what that was doing.
    fileprivate var isSignatureAlone: Bool { unit == .share && threads.first?.nodes.count == 1 }
}
