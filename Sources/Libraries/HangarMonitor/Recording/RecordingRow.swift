import CHangarSystem

/// What a row happened on. Under an async `main` the main actor moves among threads, and is still one lane.
enum Lane: Hashable {
    case main
    case thread(HangarThread)

    static var current: Lane {
        let thread = hangar_thread_current()
        return thread == hangar_thread_of_main_queue() ? .main : .thread(thread)
    }
}

/// One thing that a recording holds. Times are those of `uptime()`.
enum RecordingRow {
    case name(HangarThread, String)
    case sample(Lane, time: Double, weight: Double, stack: [UInt64])
    case state(Lane, Range<Double>, ReportFile.State, call: ReportFile.Call?, stack: [UInt64])
    /// Whether anything is watched for hangs from this time on.
    case watching(Bool, time: Double)
    /// A hang that goes on is written again, with the same start.
    case hang(Lane?, Range<Double>)
    /// `late` is zero for a frame that was on time, and `length` the time since the one before.
    case frame(Lane, time: Double, length: Double, late: Double, label: String)
    /// An interval is written when it begins, and again with its end.
    case signpost(Lane, start: Double, end: Double?, name: String, category: String)
    case step(Lane, UpdateStep)
}
