import HangarFiles
import HangarModel

/// Finds the system's own reports in a file: JSON or text, with or without a header, one or several, and with any
/// text around them. Neither the file's name nor the header's `bug_type` says what a body is.
final class SystemReader: FormatReader {
    /// These are read whole. A spindump of every process on a Mac takes some tens of MB.
    private static let sizeLimit: Int = 128 << 20
    private static let lineLimit: Int = 2_000_000

    private let parser = JSONParser()

    func read(object: JSONValue) -> ObjectFindings? {
        ReportSequence.finding(in: object).map { ObjectFindings(findings: [$0]) }
    }

    func read(file: ByteStream, keepsText: Bool) -> [Finding]? {
        let text = file.fill(to: Self.sizeLimit + 1)
        guard text.count <= Self.sizeLimit else { return [.rejected(.tooLarge(limit: Self.sizeLimit))] }
        let findings = findings(in: text, keepsText: keepsText)
        return findings.isEmpty ? nil : findings
    }

    /// It costs a MetricKit payload next to nothing.
    func recognises(file head: UnsafeRawBufferPointer) -> Bool {
        let start: Slice<UnsafeRawBufferPointer> = head.drop(while: \.isSpace)
        let opensJSON: Bool =
            start.first.map("{[".utf8.contains) == true
            && start.dropFirst().first { !$0.isSpace }.map("{\"".utf8.contains) == true
        let marks: [String] = [
            "\"bug_type\"", "Exception Type:", "Call graph:", "Steps:", "Heaviest stack", " Crashed:",
        ]
        let text = Line(head.prefix(opensJSON ? 1 << 10 : 1 << 18))
        return marks.prefix(opensJSON ? 1 : marks.count).contains(where: text.has(_:))
    }

    /// None if the text holds no trace of a report.
    private func findings(in file: UnsafeRawBufferPointer, keepsText: Bool) -> [Finding] {
        let text: [UInt8] = Self.plain(file)
        let end: Int = text.count - 64
        var sequence = ReportSequence(keepsText: keepsText)
        var index: Int = 0
        // Up to here is JSON that is no part of a report, as in a log above one or a message inside it.
        var isTextUntil: Int = 0
        while index < end {
            let line: Line = text[index..<end].prefix { $0 != UInt8(ascii: "\n") }
            index = line.endIndex + 1
            guard !line.trimmed.isEmpty else { continue }
            let rest: Line = text[line.trimmed.startIndex..<end]
            if rest.startIndex >= isTextUntil, rest.first == UInt8(ascii: "{"),
                rest.dropFirst().first(where: { !$0.isSpace }) == UInt8(ascii: "\"")
            {
                let (length, value): (Int, Result<JSONValue, ReadError>) = object(at: rest)
                isTextUntil = rest.startIndex + length
                if sequence.take(value, text: rest.prefix(length)) {
                    index = isTextUntil
                    continue
                }
            }
            sequence.lines.append(line)
            if sequence.lines.count > Self.lineLimit { return [.rejected(.tooMany("lines", limit: Self.lineLimit))] }
        }
        return sequence.finish()
    }

    private func object(at text: Line) -> (length: Int, value: Result<JSONValue, ReadError>) {
        text.withUnsafeBytes { bytes in
            switch DocumentScanner.extent(of: bytes, isWhole: true) {
            case .closed(let length):
                let whole = UnsafeRawBufferPointer(rebasing: bytes[..<length])
                return (length, Result { () throws(ReadError) in try parser.parse(whole) })
            case .cutOff(let length): return (length, .failure(.cutOff(atByte: text.startIndex + length)))
            case .unfinished: return (bytes.count, .failure(.cutOff(atByte: text.endIndex)))
            }
        }
    }

    /// With one kind of line end, plain spaces for a web page's, and the padding that the JSON parser needs. A quotation's
    /// `>` and Markdown's backticks around a line are dropped.
    private static func plain(_ file: UnsafeRawBufferPointer) -> [UInt8] {
        var text: [UInt8] = []
        text.reserveCapacity(file.count + 64)
        var isInMargin: Bool = true
        for (index, byte) in file.enumerated() {
            let next: UInt8 = index + 1 < file.count ? file[index + 1] : UInt8(ascii: "\n")
            switch (Unicode.Scalar(byte), Unicode.Scalar(next)) {
            case ("\r", "\n"), ("\u{c2}", "\u{a0}"), ("`", "\n"), ("`", "\r"): continue
            case (">", _) where isInMargin, ("`", _) where isInMargin: continue
            case ("\r", _), ("\n", _): text.append(UInt8(ascii: "\n"))
            case ("\u{a0}", _) where index > 0 && file[index - 1] == 0xc2: text.append(UInt8(ascii: " "))
            default: text.append(byte)
            }
            isInMargin = text.last == UInt8(ascii: "\n")
        }
        return text + [UInt8](repeating: 0, count: 64)
    }
}
