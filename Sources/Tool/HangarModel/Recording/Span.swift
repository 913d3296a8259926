/// A time from a recording's start, or a length of time.
package typealias Nanoseconds = Int64

extension Nanoseconds {
    package var seconds: Double { Double(self) / 1e9 }
}

package struct Span: Hashable, Sendable {
    /// No reader accepts a start or a duration past this, which is 104 days. So adding a few never overflows.
    package static let limit: Nanoseconds = 1 << 53
    /// Holds every span that a reader accepts.
    package static var allTime: Span { Span(start: 0, duration: 2 * Span.limit) }

    package var start: Nanoseconds
    package var duration: Nanoseconds

    package init(start: Nanoseconds, duration: Nanoseconds) {
        self.start = start
        self.duration = duration
    }

    /// Empty where the end comes first.
    package init(from start: Nanoseconds, to end: Nanoseconds) {
        self.init(start: start, duration: max(0, end - start))
    }

    package var end: Nanoseconds { start + duration }

    package func clipped(to other: Span) -> Span { Span(from: max(start, other.start), to: min(end, other.end)) }
}

/// Something that happened on a thread. A recording keeps each list of these by thread, then start, then longest first.
package protocol Timed {
    /// An index into the recording's `threads`, or -1.
    var thread: Int32 { get }
    var span: Span { get }
}

extension Array where Element: Timed {
    /// Those of a thread that start within a span.
    package func starting(in span: Span, on thread: Int32) -> ArraySlice<Element> {
        self[place(of: span.start, on: thread)..<place(of: span.end, on: thread)]
    }

    /// The same, with the one that was under way when the span began. For things that don't nest.
    package func overlapping(_ span: Span, on thread: Int32) -> ArraySlice<Element> {
        let inside = starting(in: span, on: thread)
        let before = inside.startIndex - 1
        let reachesIn = before >= 0 && self[before].thread == thread && self[before].span.end > span.start
        return reachesIn ? self[before..<inside.endIndex] : inside
    }

    package func all(on thread: Int32) -> ArraySlice<Element> {
        self[place(of: .min, on: thread)..<place(of: .max, on: thread)]
    }

    private func place(of time: Nanoseconds, on thread: Int32) -> Int {
        countOfLeading { ($0.thread, $0.span.start) < (thread, time) }
    }

    package mutating func sortByThreadAndTime() {
        sort { ($0.thread, $0.span.start, $1.span.duration) < ($1.thread, $1.span.start, $0.span.duration) }
    }
}
