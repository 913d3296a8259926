import HangarModel

// A file from a device may hold a header line, a JSON body, a text translation of that body, or several reports in a
// row, and people paste other text around them. This file decides where one report ends and the next begins.

/// Makes reports of the headers, JSON bodies and lines of text in a file, taken in their order.
struct ReportSequence {
    /// The text since the last JSON.
    var lines: [Line] = []
    /// Whether each report gets the part of the file that it was read from.
    private let keepsText: Bool
    private var header: Identity?
    private var headerText: Line = []
    private var findings: [ReadResult] = []
    /// The text half of a Translated Report, which stands in if the JSON half cannot be read.
    private var translation: [ReadResult] = []

    /// The reports that Hangar has no use for, by `bug_type`.
    private static let otherTypes: [String?: String] = [
        "210": "a kernel panic", "211": "a system analytics log", "288": "a stackshot",
    ]

    init(keepsText: Bool) {
        self.keepsText = keepsText
    }

    /// Returns whether the JSON is a part of a report.
    mutating func take(_ json: Result<JSONValue, ReadError>, text: Line) -> Bool {
        let isAwaited: Bool = header != nil && lines.isEmpty
        switch json {
        case .success(let value) where Crash.isBody(value) || Jetsam.isBody(value) || Stackshot.isBody(value):
            readLines()
            if let finding = Self.finding(in: value, header: header ?? Identity()) {
                findings.append(adding([text], to: finding, withHeader: true))
            }
            header = nil
            translation = []
        // Some bodies repeat the type.
        case .success(let value) where value["bug_type"] != nil && (!isAwaited || value["timestamp"] != nil):
            keepTranslation()
            endReport()
            header = Identity(header: value)
            headerText = text
        case .failure(let error) where isAwaited: fail(error)
        default: return false
        }
        return true
    }

    mutating func finish() -> [ReadResult] {
        endReport()
        keepTranslation()
        return findings
    }

    /// Nil unless the value is the body of a JSON report.
    static func finding(in body: JSONValue, header: Identity = Identity()) -> ReadResult? {
        if Jetsam.isBody(body) {
            return ReadResult { _ throws(ReadError) in try Jetsam.report(body: body, header: header) }
        }
        if Stackshot.isBody(body) {
            return ReadResult { _ throws(ReadError) in try Stackshot.report(body: body, header: header) }
        }
        guard Crash.isBody(body) else { return nil }
        return ReadResult { warnings throws(ReadError) in
            try Crash(body: body, header: header, warnings: &warnings).report()
        }
    }

    private mutating func endReport() {
        let isMissing: Bool = lines.isEmpty
        readLines()
        if let header { fail(Self.unknownBody(header, isMissing: isMissing)) }
    }

    private mutating func readLines() {
        let found = Self.findings(in: lines[...], header: header ?? Identity()).map { finding, part, isFirst in
            adding(part, to: finding, withHeader: isFirst)
        }
        let isTranslation: Bool = lines.suffix(4).contains { $0.trimmed.elementsEqual("Full Report".utf8) }
        if isTranslation { translation = found } else { findings += found }
        if !found.isEmpty { header = nil }
        lines = []
    }

    private func adding(_ lines: ArraySlice<Line>, to finding: ReadResult, withHeader: Bool) -> ReadResult {
        guard keepsText else { return finding }
        return finding.updatingReport { report in
            let parts = (withHeader && header != nil ? [headerText] : []) + lines
            report.text = Array(parts.joined(separator: "\n".utf8))
        }
    }

    private mutating func fail(_ error: ReadError) {
        if translation.isEmpty { findings.append(.rejected(error)) }
        header = nil
    }

    private mutating func keepTranslation() {
        for case .report(let report, let warnings) in translation {
            findings.append(.report(report, warnings: warnings + ["has no whole JSON half, so its text was read"]))
        }
        translation = []
    }

    /// Each text report has one `Date/Time`, among the fields that it starts with.
    private static func findings(in lines: ArraySlice<Line>, header: Identity) -> [(
        finding: ReadResult, lines: ArraySlice<Line>, isFirst: Bool
    )] {
        let dates: [Int] = lines.indices.filter { lines[$0].trimmed.has(prefix: "Date/Time:") }
        let starts: [Int] = zip([lines.startIndex] + dates.map { $0 + 1 }, dates).map { earliest, date in
            // Text above a report can look like its fields, and a wrapped path unlike them.
            let near: ArraySlice<Line> = lines[max(earliest, date - 30)..<date]
            let first: Int? = near.firstIndex {
                ["Incident Identifier:", "Process:"].contains(where: $0.trimmed.has(prefix:))
            }
            // People cut the identifiers off the top.
            if let first, first > earliest, lines[first - 1].trimmed.has(prefix: "Hardware Model:") { return first - 1 }
            return first ?? lines[earliest..<date].lastIndex { $0.field == nil }.map { $0 + 1 } ?? earliest
        }
        let bounds: [Int] = (starts.isEmpty ? [lines.startIndex] : starts) + [lines.endIndex]
        return zip(bounds, bounds.dropFirst()).compactMap { start, end in
            let isFirst = start == bounds[0]
            let part = lines[start..<end]
            return finding(in: part, header: isFirst ? header : Identity()).map { ($0, part, isFirst) }
        }
    }

    private static func finding(in part: ArraySlice<Line>, header: Identity) -> ReadResult? {
        let has: ([String]) -> Bool = { marks in part.contains { marks.contains(where: $0.trimmed.has(prefix:)) } }
        if has(["Exception Type:", "Crashed Thread:", "Triggered by Thread:"])
            || part.contains(where: { $0.trimmed.has(prefix: "Thread ") && $0.has(" Crashed:") })
        {
            return ReadResult { warnings throws(ReadError) in
                try Crash(lines: part, header: header, warnings: &warnings).report()
            }
        }
        guard has(["Call graph:", "Heaviest stack for"]) || has(["Steps:"]) && has(["Command:", "Data Source:"])
        else { return nil }
        return ReadResult { warnings throws(ReadError) in
            try SampledReport(lines: part, header: header).report(warnings: &warnings)
        }
    }

    private static func unknownBody(_ header: Identity, isMissing: Bool) -> ReadError {
        let type: String = "bug_type \(header.bugType?.prefix(12) ?? "?")"
        if let name = otherTypes[header.bugType] { return .otherReport(name) }
        if isMissing { return .badPayload("has the header of a system report (\(type)) and nothing after it") }
        return .badPayload("is a system report (\(type)) that is cut off, or of a kind that Hangar does not read")
    }
}
