import HangarModel

/// Counts time once, however many spans hold it. They must come by thread and start.
struct Coverage {
    private(set) var seconds: Double = 0
    private var thread: Int32 = -1
    private var reached: Nanoseconds = 0

    /// Returns the part that no earlier span held.
    @discardableResult
    mutating func add(_ span: Span, on thread: Int32) -> Span {
        if thread != self.thread {
            self.thread = thread
            reached = 0
        }
        let fresh = Span(from: max(span.start, reached), to: span.end)
        reached = max(reached, span.end)
        seconds += fresh.duration.seconds
        return fresh
    }
}

extension Sequence where Element: Timed {
    /// The time in which at least one was under way, added over threads.
    var elapsed: Double { reduce(into: Coverage()) { $0.add($1.span, on: $1.thread) }.seconds }
}
