import CHangarSystem

/// What the pulses share about the process during one look.
final class ProcessView {
    private static let threadLimit: Int = 4096
    /// Where the start of a thread cannot be heard of, the list is this old at most.
    private static let listAge: Double = 0.05

    let notes: Notes
    /// Threads whose stall a watch of their own explains, so that the pool does not report it again.
    var claimed: Set<HangarThread> = []
    private var now: Double = 0
    private var list: (threads: [HangarThread], time: Double, starts: UInt64)?

    init(notes: Notes) {
        self.notes = notes
    }

    func beginLook(at now: Double) {
        self.now = now
        claimed = []
    }

    /// Some may have ended.
    var threads: [HangarThread] {
        let starts = hangar_threads_started()
        if let list, list.starts == starts, starts > 0 || now - list.time < Self.listAge { return list.threads }
        var room = [HangarThread](repeating: 0, count: Self.threadLimit)
        let count = hangar_threads(&room, Self.threadLimit)
        let threads = Array(room.prefix(count))
        // The list cannot be read while the process is out of file descriptors.
        list = threads.isEmpty ? nil : (threads, now, starts)
        return threads
    }
}
