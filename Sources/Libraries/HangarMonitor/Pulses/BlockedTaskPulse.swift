import CHangarSystem

/// One task that keeps a thread of the pool blocked. The pool's pulse finds it, and must be read first at each look.
final class BlockedTaskPulse: Pulse {
    /// A task that stays blocked is a fault to name, but while the pool has other threads, nobody waits for it all day.
    private static let longestFollowed: Double = 30

    let place: ReportFile.Place = .task
    private let pool: PoolPulse
    private let thread: HangarThread
    private let start: Double
    private let starvedBefore: Double
    private var length: Double = 0

    init(on thread: HangarThread, since start: Double, in pool: PoolPulse) {
        self.thread = thread
        self.start = start
        self.pool = pool
        starvedBefore = pool.starvedSeconds
    }

    var name: String { pool.name }

    var context: StallContext { StallContext(isReportedElsewhere: pool.starvedSeconds - starvedBefore > length / 2) }

    func read(at now: Double, in process: ProcessView) -> Beat {
        length = now - start
        guard pool.blocked.starts[thread] == start, length < Self.longestFollowed else {
            return Beat(ended: (pool.unblocked[thread] ?? start..<max(now, start), context), closedAt: now)
        }
        return Beat(waitingSince: start, isOverdue: true)
    }

    func threads(in process: ProcessView) -> [HangarThread] { [thread] }

    func allowsSleep(until wakeUp: WakeUpSignal) -> Bool { false }
}
