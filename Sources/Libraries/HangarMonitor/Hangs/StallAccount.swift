/// Adds up what was seen of a stall.
///
/// Each moment says whether the thread was blocked, but a stack may come later or never. So time is owed to the next
/// stack of its own kind, and a stack that is easy to get does not collect the time of those that are hard.
struct StallAccount {
    struct Stack {
        let frames: [TreeBuilder.Frame]
        let state: ReportFile.State
        var call: ReportFile.Call?
    }

    struct Moment {
        /// The seconds that it stands for.
        let weight: Double
        var labels: [String: String] = [:]
        /// Nil where the thread is unknown.
        var isBlocked: Bool?
        var stacks: [Stack] = []
        var holder: Stack?
        /// The kernel's account of the time since the moment before.
        var ran: Double?
        var starved: Double?
    }

    /// The time in which the thread was ready to run, or that in which it was blocked.
    private struct Part {
        var seconds: Double = 0
        var owed: Double = 0
        var last: Stack?
    }

    private static let entryLimit: Int = 100
    /// What is still owed at the end goes to the last stack, up to this. More would be a guess.
    private static let tailLimit: Double = 0.05

    private(set) var total: Double = 0
    private var ready = Part()
    private var blocked = Part()
    private var tree = TreeBuilder()
    private var holderTree = TreeBuilder()
    private var calls: [ReportFile.Call: Double] = [:]
    private var labels: [String: [String: Double]] = [:]
    private var lostSamples: Int = 0

    private var ran: Double = 0
    private var starved: Double = 0
    /// The kernel counts a wait for a CPU only once it is over.
    private var stillStarved: Double = 0

    mutating func add(_ moment: Moment) {
        total += moment.weight
        for (key, value) in moment.labels {
            let hasRoom = (labels[key]?.count ?? 0) < Self.entryLimit
            guard hasRoom || labels[key]?[value] != nil else { continue }
            labels[key, default: [:]][value, default: 0] += moment.weight
        }
        guard let isBlocked = moment.isBlocked else {
            lostSamples += 1
            return
        }
        self[isBlocked: isBlocked].seconds += moment.weight
        self[isBlocked: isBlocked].owed += moment.weight
        for stack in moment.stacks { settle(with: stack) }
        if let holder = moment.holder { holderTree.add(holder.frames, holder.state, weight: moment.weight) }

        guard let justRan = moment.ran else { return }
        ran += justRan
        // Where the kernel counts no waiting, it is what is left over.
        starved += moment.starved ?? (isBlocked ? 0 : moment.weight) - justRan
        let isStillWaiting = !isBlocked && justRan == 0 && moment.starved == 0
        stillStarved = isStillWaiting ? stillStarved + moment.weight : 0
    }

    /// What was seen is scaled to the whole duration. Time that no stack explains goes to an unknown frame.
    func event(duration: Double, unknownFrame: () -> TreeBuilder.Frame) -> ReportFile.Event {
        var event = ReportFile.Event(kind: .hang, duration: duration)
        event.labels = labels.compactMapValues { $0.max { ($0.value, $0.key) < ($1.value, $1.key) }?.key }
        event.lostSamples = lostSamples
        // A glimpse of the thread does not speak for the rest of the stall.
        let seen = ready.seconds + blocked.seconds
        guard seen > total / 2 else { return event }
        let scale = duration / seen
        let waited = max(starved, 0) + stillStarved
        let starvedShare = waited > 0 ? waited / (ran + waited) : 0
        event.states = ReportFile.States(
            running: ready.seconds * scale * (1 - starvedShare), blocked: blocked.seconds * scale,
            starved: ready.seconds * scale * starvedShare)
        guard ready.last != nil || blocked.last != nil else { return event }

        var settled = self
        for (part, state) in [(ready, ReportFile.State.running), (blocked, .blocked)] where part.owed > 0 {
            let last = part.owed <= Self.tailLimit ? part.last : nil
            settled.settle(with: last ?? Stack(frames: [unknownFrame()], state: state))
        }
        event.tree = settled.tree.tree(scale: scale, starvedShare: starvedShare)
        event.lockHolder = holderTree.tree(scale: scale)
        event.calls = settled.calls.map { ReportFile.Call(name: $0.name, target: $0.target, seconds: $1 * scale) }
            .sorted { $0.seconds ?? 0 > $1.seconds ?? 0 }
        return event
    }

    private subscript(isBlocked isBlocked: Bool) -> Part {
        get { isBlocked ? blocked : ready }
        set { if isBlocked { blocked = newValue } else { ready = newValue } }
    }

    private mutating func settle(with stack: Stack) {
        let isBlocked = stack.state != .running
        let weight = self[isBlocked: isBlocked].owed
        self[isBlocked: isBlocked].owed = 0
        self[isBlocked: isBlocked].last = stack
        guard weight > 0 else { return }
        tree.add(stack.frames, stack.state, weight: weight)
        guard var call = stack.call else { return }
        if calls[call] == nil, calls.count >= Self.entryLimit { call.target = nil }
        calls[call, default: 0] += weight
    }
}
