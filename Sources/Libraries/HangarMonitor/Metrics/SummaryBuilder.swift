import CHangarSystem
import HangarLifecycle
import HangarPlatform

/// Keeps the summary that is being added up.
final class SummaryBuilder: Sendable {
    /// The process's own totals, which no monitor can reset.
    private struct Totals {
        var cpuTime: Double = 0
        var diskWrites: Int64 = 0
        var peakMemory: UInt64 = 0
    }

    private struct State {
        var summary = Summary(date: Date().timeIntervalSince1970)
        var began: Double = uptime()
        /// How far the foreground and background times account for.
        var countedUpTo: Double = uptime()
        var isInBackground: Bool
        var hasLaunched: Bool = false
        /// When the program came back from the background, until it says that it has resumed.
        var returnedAt: Double?
        var suspensions: Double = 0
        var watches: Int = 0
        var episodes = HangEpisodes()
        /// The process's totals at the start of the stretch that is being summarised.
        var before: Totals = SummaryBuilder.summarized.with { $0 }

        mutating func catchUp() {
            let now = uptime()
            summary.addTime(max(now - countedUpTo, 0), inBackground: isInBackground)
            countedUpTo = max(now, countedUpTo)
        }
    }

    /// Where the last summary ended, so that a monitor that is started again counts nothing twice.
    private static let summarized = Locked<Totals>(Totals())

    let lifecycle: Lifecycle
    private let memory: MemoryWatch
    private let state: Locked<State>

    init(lifecycle: Lifecycle, memory: MemoryWatch) {
        self.memory = memory
        self.lifecycle = lifecycle
        state = Locked(State(isInBackground: lifecycle.state.isInBackground))
    }

    var age: Double { state.with { uptime() - $0.began } }

    var summary: Summary { read(startsAfresh: false) }

    /// The hangs in `summary` that one which is going on may overlap, in seconds since 1970.
    var unsettledHangs: [Range<Double>] {
        let offset = Date().timeIntervalSince1970 - uptime()
        return state.with { $0.episodes.open.map { $0.lowerBound + offset..<$0.upperBound + offset } }
    }

    /// Ends the stretch, and begins the next.
    func takeSummary() -> Summary { read(startsAfresh: true) }

    func change(_ change: (inout Summary) -> Void) { state.with { change(&$0.summary) } }

    func noteLifecycle() {
        state.with { state in
            guard state.isInBackground != lifecycle.state.isInBackground else { return }
            state.catchUp()
            state.isInBackground.toggle()
            state.returnedAt = state.isInBackground ? nil : uptime()
            guard state.isInBackground else { return }
            let footprint = hangar_process_use().footprint
            guard footprint > 0 else { return }
            let mean = state.summary.suspendedMemory ?? 0
            state.suspensions += 1
            state.summary.suspendedMemory = mean + (Double(footprint) - mean) / state.suspensions
        }
    }

    /// The system keeps only the whole run's peak, so a later stretch that stays below it has to be sampled.
    func noteFootprint(_ footprint: UInt64) { change { $0.peakMemory = max($0.peakMemory ?? 0, footprint) } }

    /// Counts watches as they begin and end. From the first call, a summary with no hangs means that there were none.
    func noteWatches(_ change: Int) {
        state.with { state in
            state.watches += change
            state.summary.hangs = state.summary.hangs ?? Summary.Durations()
            state.summary.watchedExecutors = max(state.summary.watchedExecutors ?? 0, state.watches)
        }
    }

    /// Takes out time in which the process was stopped.
    func discount(_ seconds: Double) { state.with { $0.countedUpTo = min($0.countedUpTo + seconds, uptime()) } }

    func addHang(_ span: Range<Double>) { state.with { $0.episodes.add(span) } }

    /// Call it with the start of the earliest stall that is still open.
    func settleHangs(endedBefore moment: Double) {
        state.with { state in
            state.catchUp()
            for length in state.episodes.take(endedBefore: moment) { state.summary.addHang(length) }
        }
    }

    /// A process that was prewarmed, or has been in the background, may have waited for the user for minutes.
    func markLaunched() {
        let age = hangar_process_use().age
        let isTimed = age > 0 && !hangar_process_was_prewarmed() && !lifecycle.state.hasBeenInBackground
        state.with { state in
            if !state.hasLaunched, isTimed { state.summary.launchTime = age }
            state.hasLaunched = true
        }
    }

    func markResumed() {
        state.with { state in
            guard let start = state.returnedAt.take() else { return }
            state.summary.resumes = state.summary.resumes ?? Summary.Durations()
            state.summary.resumes?.add(uptime() - start)
        }
    }

    private func read(startsAfresh: Bool) -> Summary {
        let use = hangar_process_use()
        let cpuTime = processCPUTime()
        let track = memory.track
        return state.with { state in
            state.catchUp()
            var summary = state.summary
            var episodes = state.episodes
            for length in episodes.take(endedBefore: .infinity) { summary.addHang(length) }
            summary.footprint = track
            let peak =
                use.peakFootprint > state.before.peakMemory
                ? use.peakFootprint : max(summary.peakMemory ?? 0, use.footprint)
            summary.cpuTime = max(cpuTime - state.before.cpuTime, 0)
            summary.peakMemory = peak > 0 ? peak : nil
            summary.diskWrites = use.bytesWritten >= 0 ? max(use.bytesWritten - state.before.diskWrites, 0) : nil
            guard startsAfresh else { return summary }
            let totals = Totals(
                cpuTime: cpuTime, diskWrites: max(use.bytesWritten, 0), peakMemory: use.peakFootprint)
            state.summary = Summary(date: Date().timeIntervalSince1970)
            state.summary.hangs = summary.hangs.map { _ in Summary.Durations() }
            state.summary.watchedExecutors = summary.hangs.map { _ in state.watches }
            state.episodes = episodes
            state.began = uptime()
            state.suspensions = 0
            state.before = totals
            Self.summarized.with { $0 = totals }
            return summary
        }
    }
}
