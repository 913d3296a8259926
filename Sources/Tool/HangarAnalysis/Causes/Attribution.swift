import HangarModel

/// The rule that names a cause: a sample goes to the innermost function of the team's on its stack or, where it has none,
/// to the innermost of a package. The entry point and event hooks are not blamed for what they hand the thread on to.
///
/// A value is how things stand after some frames of a stack, taken from the outermost in.
struct Attribution {
    /// How far the stack has come through the start of the main thread.
    ///
    /// The entry point is the run of app frames directly under dyld, or that begins with `main`. It hands the thread on
    /// when it calls UIKit, AppKit, SwiftUI or Core Foundation or, on Linux, where Foundation's run loop serves the main queue.
    private enum Phase: UInt8 { case start, inLoader, twiceInLoader, inEntryPoint, inFoundation, past }

    private struct Blame {
        var node: Int32 = -1
        var line: Int32 = -1
        /// False while the blame is on a package, or on nothing.
        var isOnTeam: Bool = false
    }

    private(set) var leaf: Int32 = -1
    private var blame = Blame()
    /// The blame as it stood in the last of the system's frames, which it goes back to after a hook.
    private var blameInSystem = Blame()
    private var phase: Phase = .start
    /// What the last of the system's frames has to do with delivering events.
    private var delivery: EventDelivery = .none
    /// Whether app frames have come since then, and whether one of those is named as a hook is.
    private var isInApp: Bool = false
    private var isInNamedHook: Bool = false

    /// The node of the function to blame, or -1.
    var blamed: Int32 { blame.node }
    var line: Int32 { blame.line }

    /// How things stand at each node of a tree, whose sites these are.
    static func all(in tree: CallTree, sites: [Int32], of table: SiteTable.View, in trie: inout StackTrie)
        -> [Attribution]
    {
        Array(unsafeUninitializedCapacity: sites.count) { all, count in
            var attribution = Attribution()
            for (node, site) in zip(tree.nodes, sites) {
                // Most nodes follow their parent, and reading back what was just stored would stall the processor.
                if node.parent != count - 1 { attribution = node.parent < 0 ? Attribution() : all[Int(node.parent)] }
                attribution.enter(site, of: table, in: &trie)
                all.initializeElement(at: count, to: attribution)
                count += 1
            }
        }
    }

    @inline(__always)
    mutating func enter(_ number: Int32, of table: borrowing SiteTable.View, in trie: inout StackTrie) {
        let site: SiteTable.Site = table.sites[Int(number)]
        var startsEventLoop = false
        if phase != .past || site.part == .main && blamed < 0 {
            startsEventLoop =
                phase == .inEntryPoint && site.part == .eventLoop
                || phase == .inFoundation && site.part == .linuxDispatch
            if startsEventLoop {
                blame = Blame()
                phase = .past
            } else {
                advance(to: site)
            }
        }
        if site.origin == .system {
            if isInApp, delivery.isHooked(before: site.delivery, isNamedHook: isInNamedHook) {
                blame = blameInSystem
                startsEventLoop = true
            }
            blameInSystem = blame
            delivery = site.delivery
            isInApp = false
            isInNamedHook = false
        } else {
            isInApp = true
            if site.delivery == .namedHook { isInNamedHook = true }
            if site.delivery == .claimed { delivery = .none }
        }
        for index in site.labels {
            let label = table.labels[Int(index)]
            let caller = leaf
            leaf = trie.child(of: leaf, label: label.number, startsEventLoop: startsEventLoop)
            if leaf != caller { startsEventLoop = false }
            if label.role == .app || label.role == .dependency && !blame.isOnTeam {
                blame = Blame(node: leaf, line: site.line, isOnTeam: label.role == .app)
            }
        }
    }

    /// Blames a node that is on no stack, since it stands for the crash as a whole.
    mutating func blameCrash(at node: Int32, line: Int32) {
        blame = Blame(node: node, line: line)
    }

    /// Moves the blame from an inlined function out to the one with this label, at the site last entered.
    mutating func retreat(to label: Int32, at site: Int32, of table: SiteTable, in trie: StackTrie) {
        guard trie.label(of: blamed) != label else { return }
        while trie.label(of: blamed) != label { blame.node = trie.parent(of: blamed) }
        blame.line = table.line(of: label, at: site)
    }

    private mutating func advance(to site: SiteTable.Site) {
        switch site.origin {
        case .unknown: break
        case .app, .notMine:
            let followsStartUp = phase != .start && phase != .inFoundation
            phase = followsStartUp || site.part == .main ? .inEntryPoint : .past
        // Deeper in dyld it is running initialisers, which are not the entry point.
        case .system where site.part == .loader:
            switch phase {
            case .start: phase = .inLoader
            case .inLoader: phase = .twiceInLoader
            default: phase = .past
            }
        // On Linux the run loop is inside Foundation, and shows only by its going on to serve the main queue.
        case .system where site.part == .linuxFoundation:
            phase = phase == .inEntryPoint || phase == .inFoundation ? .inFoundation : .past
        case .system: phase = .past
        }
    }
}
