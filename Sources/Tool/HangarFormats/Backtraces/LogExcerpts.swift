/// Cuts the stretches that hold Swift's backtraces out of a log, as that goes by.
final class LogExcerpts {
    /// What the runtime writes as a backtrace begins. Only the first comes before one in JSON.
    static let openings: [String] = ["Backtracing from 0x", "Program crashed: "]

    private static let closings: [String] = ["Backtrace took ", "backtraceTime"]
    /// A fatal error's message comes this many bytes before its backtrace at most.
    private static let lead: Int = 1 << 14
    private static let longestBacktrace: Int = 1 << 21
    /// All the excerpts of one log together. Past this many bytes, the rest are not read.
    private static let mostKept: Int = PlainText.sizeLimit

    private var pending: [UInt8] = []
    private var excerpts: [[UInt8]] = []
    private var kept: Int = 0
    private var nextCut: Int = LogExcerpts.longestBacktrace

    /// False for JSON, unless it is many short documents, as a container's log can be.
    static func mayBeLog(_ head: UnsafeRawBufferPointer) -> Bool {
        guard head.opensJSON else { return true }
        let start = UnsafeRawBufferPointer(rebasing: head.prefix(lead * 2))
        guard let end = start.place(of: "\n"), end + 1 < head.count else { return false }
        return start[..<end].last { !$0.isSpace } == UInt8(ascii: "}")
    }

    func take(_ bytes: UnsafeRawBufferPointer) {
        guard kept < Self.mostKept else { return }
        pending += bytes
        guard pending.count >= nextCut else { return }
        cut(isAtEnd: false)
        nextCut = pending.count + Self.longestBacktrace
    }

    func finish() -> [[UInt8]] {
        cut(isAtEnd: true)
        return excerpts
    }

    private func cut(isAtEnd: Bool) {
        let done: Int = pending.withUnsafeBytes { text in
            var openings = Marks(Self.openings, in: text)
            var closings = Marks(Self.closings, in: text)
            var done = 0
            while let opening = openings.next(from: done) {
                let start = max(done, opening - Self.lead)
                let end = Self.end(ofExcerptFrom: opening, openings: &openings, closings: &closings)
                guard isAtEnd || end + Self.longestBacktrace <= text.count else { return start }
                done = text.place(of: "\n", from: end).map { $0 + 1 } ?? text.count
                excerpts.append(Array(text[start..<done]))
                kept += done - start
            }
            return max(done, text.count - Self.lead)
        }
        pending.removeFirst(done)
    }

    /// Backtraces that lie close together share an excerpt, since two programs' lines may alternate. In a crash loop it
    /// ends between two of them, once it is long.
    private static func end(ofExcerptFrom first: Int, openings: inout Marks, closings: inout Marks) -> Int {
        var opening = first
        while true {
            let closing = min(closings.next(from: opening) ?? .max, opening + longestBacktrace)
            guard let next = openings.next(from: opening + 1), next < closing + lead else { return closing + lead / 2 }
            if next - first > longestBacktrace, closing < next { return closing }
            opening = next
        }
    }
}

/// Finds the next of some marks in a text, and searches no stretch twice.
private struct Marks {
    private let text: UnsafeRawBufferPointer
    private var places: [(mark: String, place: Int?)]

    init(_ marks: [String], in text: UnsafeRawBufferPointer) {
        self.text = text
        places = marks.map { ($0, text.place(of: $0)) }
    }

    mutating func next(from start: Int) -> Int? {
        for index in places.indices where places[index].place ?? .max < start {
            places[index].place = text.place(of: places[index].mark, from: start)
        }
        return places.compactMap(\.place).min()
    }
}
