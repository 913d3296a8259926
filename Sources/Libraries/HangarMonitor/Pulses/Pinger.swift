import CHangarSystem
import HangarPlatform

// The only way to learn whether an executor is free is to give it a job. That job also notes which thread ran it, which
// is where the monitor looks for a stack when the next job does not run.

/// Pings an executor, and learns from the answers where it runs.
final class Pinger: Sendable {
    typealias Schedule = @Sendable (@escaping @Sendable () -> Void) -> Void

    /// The thread on which an executor answered its pings.
    struct Home {
        /// The thread that gave the last answer. It is zero until the first.
        var thread: HangarThread = 0
        /// Whether answers have come from more than one thread, or from one that is only borrowed.
        var moves: Bool = false
        var queue: UnsafeRawPointer?
        /// The address of the actor or executor, or zero.
        var actor: UInt64 = 0
        var isInPool: Bool = false
    }

    /// What a run loop has said of itself.
    struct RunLoopState {
        var isAsleep: Bool = false
        var wokeAt: Double = -.infinity
    }

    private struct State {
        var schedule: Schedule?
        /// The thread that is inside `schedule`.
        var sender: HangarThread?
        var home = Home()
        var isAsked: Bool = false
        var answer: Double?
        var pings: Int = 0
        /// The number of the ping that has not run yet.
        var inFlight: Int?
        var closedAt: Double?
        var runLoop: RunLoopState?
        var sleeper: WakeUpSignal?
    }

    /// Goes with a ping, to tell if the executor throws that away.
    private final class Ticket: Sendable {
        let pinger: Pinger
        let number: Int

        init(_ pinger: Pinger, number: Int) {
            self.pinger = pinger
            self.number = number
        }

        deinit {
            let number = number
            pinger.state.with { if $0.inFlight == number { $0.closedAt = $0.closedAt ?? uptime() } }
        }
    }

    let isMain: Bool

    private let onFirstAnswer: @Sendable (Home) -> Void
    private let state: Locked<State>

    init(
        isMain: Bool = false, onFirstAnswer: @escaping @Sendable (Home) -> Void = { _ in }, schedule: @escaping Schedule
    ) {
        self.isMain = isMain
        self.onFirstAnswer = onFirstAnswer
        state = Locked(State(schedule: schedule))
    }

    deinit {
        if let queue = home.queue { hangar_queue_release(queue) }
    }

    static func ofMainQueue() -> Pinger { Pinger(isMain: true) { DispatchQueue.main.async(execute: $0) } }

    var home: Home { state.with { $0.home } }

    /// When the watch was stopped, or a ping thrown away.
    var closedAt: Double? { state.with { $0.closedAt } }

    /// Nil unless the executor is a run loop that reports its turns.
    var runLoop: RunLoopState? { state.with { $0.runLoop } }

    /// An earlier ping that a turn of the run loop answered may still be waiting, and then serves again.
    func ping() {
        let order: (number: Int, schedule: Schedule)? = state.with { state in
            state.isAsked = true
            guard state.inFlight == nil, state.closedAt == nil, let schedule = state.schedule else { return nil }
            state.pings += 1
            state.inFlight = state.pings
            state.sender = hangar_thread_current()
            return (state.pings, schedule)
        }
        guard let order else { return }
        let ticket = Ticket(self, number: order.number)
        order.schedule { ticket.pinger.answer() }
        state.with { $0.sender = nil }
    }

    /// No ping is begun after this. What the app's closure holds is released outside the lock.
    func close() {
        _ = state.with { state in
            state.closedAt = state.closedAt ?? uptime()
            return state.schedule.take()
        }
    }

    /// Also waits for a ping that is being handed over. The wait is bounded, since the caller may hold a lock that the
    /// app's closure wants.
    func closeAndWait() {
        close()
        let deadline = uptime() + 1
        while let sender = state.with({ $0.sender }), sender != hangar_thread_current(), uptime() < deadline {
            usleep(100)
        }
    }

    /// When the last ping ran, once. A later answer waits, since the process may have been stopped in between.
    func takeAnswer(by now: Double) -> Double? {
        state.with { state in
            guard let answer = state.answer, answer <= now else { return nil }
            return state.answer.take()
        }
    }

    /// A turn of a run loop is an answer too. A modal loop that was entered from the main queue turns, and handles events,
    /// while that queue waits.
    func noteTurn(isAsleep: Bool) {
        let now = uptime()
        let sleeper = state.with { state in
            if state.isAsked { state.answer = now }
            state.isAsked = false
            let wokeAt = state.runLoop?.isAsleep == true ? now : state.runLoop?.wokeAt
            state.runLoop = RunLoopState(isAsleep: isAsleep, wokeAt: wokeAt ?? now)
            return isAsleep ? nil : state.sleeper.take()
        }
        sleeper?.signal()
    }

    /// If the run loop is asleep, has it signal the watcher when it wakes, and returns true.
    func nudgeOnWaking(_ wakeUp: WakeUpSignal) -> Bool {
        state.with { state in
            state.sleeper = state.runLoop?.isAsleep == true ? wakeUp : nil
            return state.sleeper != nil
        }
    }

    private func answer() {
        let now = uptime()
        let thread = hangar_thread_current()
        hangar_crash_prepare_thread()
        var home = home
        let isFirst = home.thread == 0
        if isFirst, !isMain {
            home.queue = hangar_queue_retain_current()
            home.moves = hangar_thread_is_pooled()
            home.isInPool = hangar_pool_current() != nil
        }
        home.moves = home.moves || !isFirst && home.thread != thread
        home.thread = thread
        if home.moves, home.actor == 0, !isMain { home.actor = hangar_thread_actor(thread) }
        if isFirst { onFirstAnswer(home) }
        state.with { state in
            if state.isAsked { state.answer = now }
            state.isAsked = false
            state.inFlight = nil
            state.home = home
        }
    }
}
