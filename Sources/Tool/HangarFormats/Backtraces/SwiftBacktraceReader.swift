import Foundation
import HangarFiles
import HangarModel

/// Reads what the Swift runtime prints as a program crashes under `SWIFT_BACKTRACE`, as text or JSON, alone or in a log.
final class SwiftBacktraceReader: FormatReader {
    /// A fatal error's message is among this many of its program's lines before the backtrace.
    private static let linesBeforeOpening: Int = 12
    private static let messageMarks: [String] = ["Fatal error", "Precondition failed", "Assertion failed"]

    private let parser = JSONParser()

    func recognises(file head: UnsafeRawBufferPointer) -> Bool {
        LogExcerpts.mayBeLog(head) && LogExcerpts.openings.contains { head.place(of: $0) != nil }
    }

    /// `ReportReader` searches a long file itself, as that goes by.
    func read(file: ByteStream, keepsText: Bool) -> [ReadResult]? {
        guard file.isExhausted else { return nil }
        let log = LogExcerpts()
        log.take(file.window)
        let findings = findings(in: log.finish())
        // A report of another kind may only quote an opening.
        return findings.isEmpty || file.window.opensJSON && !findings.contains(where: \.isReport) ? nil : findings
    }

    func read(object: JSONValue) -> ObjectFindings? {
        guard object["kind"]?.string == "crashReport", object["threads"] != nil else { return nil }
        return ObjectFindings(findings: [finding(of: object, message: nil, opening: nil)])
    }

    func findings(in excerpts: [[UInt8]]) -> [ReadResult] {
        excerpts.flatMap { excerpt in
            let lines = LogLine.all(in: excerpt, parser: parser)
            let starts = Self.starts(in: lines)
            return zip(starts, starts.dropFirst().map(\.index) + [lines.count]).map { start, end in
                let own: (ArraySlice<LogLine>) -> [Line] = { $0.compactMap { start.prefix.remainder(of: $0.text) } }
                let before = own(lines[..<start.index].suffix(200)).suffix(Self.linesBeforeOpening)
                let message = before.reversed().prefix { !$0.has(prefix: "***") }.first(where: Self.isMessage)
                // Another program's backtrace may begin inside this one.
                let isNextOwn = end < lines.count && start.prefix.remainder(of: lines[end].text) != nil
                let body = own(lines[start.index..<(isNextOwn ? end : min(lines.count, end + 5000))])
                return finding(
                    in: body, message: message, date: lines[start.index].date ?? start.prefix.date,
                    clock: start.prefix.clock)
            }
        }
    }

    /// `Till.swift:4: Fatal error: …`, with or without its place. A line that only has those words is the program's own.
    private static func isMessage(_ line: Line) -> Bool {
        messageMarks.contains { mark in
            guard let (before, after) = line.cut(at: mark), after.isEmpty || after.has(prefix: ":") else {
                return false
            }
            return before.isEmpty || before.has(suffix: ": ") && before.dropLast(2).last?.isDigit == true
        }
    }

    /// Where each backtrace begins. One in text has both openings.
    private static func starts(in lines: [LogLine]) -> [(index: Int, prefix: LinePrefix)] {
        var starts: [(index: Int, prefix: LinePrefix)] = []
        var awaitingTitle: [LinePrefix] = []
        for (index, line) in lines.enumerated() {
            if let before = line.text.cut(at: "*** Signal ")?.before, line.text.has(LogExcerpts.openings[0]) {
                starts.append((index, LinePrefix(before)))
                awaitingTitle = awaitingTitle.suffix(8) + [LinePrefix(before)]
            } else if let title = line.text.cut(at: LogExcerpts.openings[1])?.before {
                guard let before = title.cut(atLast: "*** ")?.before else { continue }
                if let begun = awaitingTitle.lastIndex(where: { $0.remainder(of: before)?.isEmpty == true }) {
                    awaitingTitle.remove(at: begun)
                } else {
                    starts.append((index, LinePrefix(before)))
                }
            }
        }
        return starts
    }

    /// `clock` is a log's time with no year, which is no date but still tells one crash from the next.
    private func finding(in lines: [Line], message: Line?, date: Timestamp?, clock: Line) -> ReadResult {
        guard let start = lines.prefix(Self.linesBeforeOpening).firstIndex(where: { $0.has(prefix: "{") }),
            !lines[..<start].contains(where: { $0.has(LogExcerpts.openings[1]) })
        else {
            return ReadResult { _ throws(ReadError) in
                var backtrace = Backtrace(lines: lines)
                backtrace.message = message
                backtrace.date = date
                if date == nil { backtrace.clock = clock.string }
                var report = try backtrace.report()
                let time = date.map { Date(timeIntervalSince1970: Double($0)).formatted(.iso8601) } ?? backtrace.clock
                let stamp = time.isEmpty ? [] : Array((time + " ").utf8)
                report.text = ([message].compactMap(\.self) + backtrace.lines).flatMap { stamp + $0 + "\n".utf8 }
                return report
            }
        }
        let text = Array(lines[start...].joined(separator: " ".utf8))
        guard case .closed(let length) = text.withUnsafeBytes({ DocumentScanner.extent(of: $0, isWhole: true) }),
            let object = try? parser.parse(copying: text.prefix(length))
        else { return .rejected(.badPayload("has a backtrace in JSON that is cut off or damaged")) }
        return finding(of: object, message: message, opening: lines[0])
    }

    private func finding(of object: JSONValue, message: Line?, opening: Line?) -> ReadResult {
        ReadResult { _ throws(ReadError) in
            var backtrace = Backtrace(json: object)
            backtrace.message = message
            var report = try backtrace.report()
            let lines = [message, opening, Line(Backtrace.sieve.text(of: object))].compactMap(\.self)
            report.text = Array(lines.joined(separator: "\n".utf8))
            return report
        }
    }
}

extension ReadResult {
    fileprivate var isReport: Bool { if case .report = self { true } else { false } }
}
