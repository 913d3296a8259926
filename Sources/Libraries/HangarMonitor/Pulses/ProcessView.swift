import CHangarSystem

/// What the pulses share about the process during one look.
final class ProcessView {
    /// Where the start of a thread cannot be heard of, the list is this old at most.
    private static let listAge: Double = 0.05

    let annotations: Annotations
    /// Threads whose stall a watch of their own explains, so that the pool does not report it again.
    var claimed: Set<HangarThread> = []
    private var now: Double = 0
    private var list: (threads: [HangarThread], time: Double, starts: UInt64)?

    init(annotations: Annotations) {
        self.annotations = annotations
    }

    func beginLook(at now: Double) {
        self.now = now
        claimed = []
    }

    /// The process's threads, as last listed. Some may have ended since.
    var threads: [HangarThread] {
        let starts = hangar_threads_started()
        if let list, list.starts == starts, starts > 0 || now - list.time < Self.listAge { return list.threads }
        let threads = listThreads()
        list = threads.isEmpty ? nil : (threads, now, starts)
        return threads
    }
}
