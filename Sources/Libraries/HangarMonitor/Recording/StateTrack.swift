import CHangarSystem

/// Makes stretches of one lane's state from looks at it, each good to the time between two looks.
struct StateTrack {
    struct Stretch: Equatable {
        var state: ReportFile.State
        var call: ReportFile.Call?
        var stack: [UInt64] = []
    }

    /// Shorter waits for a CPU are part of every wake-up.
    private static let shortestStarvation: Double = 0.0005
    /// A long stretch is written in pieces, so that a killed process leaves most of it.
    private static let longestPiece: Double = 0.25

    private let lane: Lane
    private var open: (stretch: Stretch, start: Double)?
    private var last: (thread: HangarThread, times: HangarThreadTimes)?

    init(_ lane: Lane) {
        self.lane = lane
    }

    /// Whether the thread is still blocked where it was, going by its not having run since.
    func isUnchanged(_ thread: HangarThread, times: HangarThreadTimes) -> Bool {
        guard let last, let open, last.thread == thread, !open.stretch.stack.isEmpty else { return false }
        return last.times.running == times.running && last.times.starved == times.starved
    }

    /// The kernel counts a wait for a CPU once it is over, so that is taken from the end of the stretch before.
    mutating func note(_ thread: HangarThread, times: HangarThreadTimes, at now: Double) -> [RecordingRow] {
        let starved = last.flatMap { $0.thread == thread ? times.starved - $0.times.starved : nil } ?? 0
        last = (thread, times)
        guard starved >= Self.shortestStarvation else { return [] }
        let start = max(now - starved, open?.start ?? -.infinity)
        return enter(Stretch(state: .starved), at: start)
    }

    mutating func goOn(at now: Double) -> [RecordingRow] { enter(open?.stretch, at: now) }

    /// Nil where the state is unknown from now on.
    mutating func enter(_ stretch: Stretch?, at now: Double) -> [RecordingRow] {
        if let open, open.stretch == stretch, now - open.start < Self.longestPiece { return [] }
        defer { open = stretch.map { ($0, now) } }
        guard let (ended, start) = open, start < now else { return [] }
        return [.state(lane, start..<now, ended.state, call: ended.call, stack: ended.stack)]
    }
}
