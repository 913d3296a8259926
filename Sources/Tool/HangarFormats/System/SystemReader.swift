import HangarFiles
import HangarModel

/// Finds the system's own reports in a file: JSON or text, with or without a header, one or several, and with any
/// text around them. Neither the file's name nor the header's `bug_type` says what a body is.
final class SystemReader: FormatReader {
    private let parser = JSONParser()

    func read(object: JSONValue) -> ObjectFindings? {
        ReportSequence.finding(in: object).map { ObjectFindings(findings: [$0]) }
    }

    func read(file: ByteStream, keepsText: Bool) -> [ReadResult]? {
        let text = file.fill(to: PlainText.sizeLimit + 1)
        guard text.count <= PlainText.sizeLimit else { return [.rejected(.tooLarge(limit: PlainText.sizeLimit))] }
        let findings = findings(in: text, keepsText: keepsText)
        return findings.isEmpty ? nil : findings
    }

    /// Only the first kilobyte of JSON is searched, so that a MetricKit payload is turned down quickly.
    func recognises(file head: UnsafeRawBufferPointer) -> Bool {
        let opensJSON = head.opensJSON
        let marks: [String] = [
            "\"bug_type\"", "Exception Type:", "Call graph:", "Steps:", "Heaviest stack", " Crashed:",
        ]
        let text = Line(head.prefix(opensJSON ? 1 << 10 : 1 << 18))
        return marks.prefix(opensJSON ? 1 : marks.count).contains(where: text.has(_:))
    }

    /// None if the text holds no trace of a report.
    private func findings(in file: UnsafeRawBufferPointer, keepsText: Bool) -> [ReadResult] {
        let text: [UInt8] = PlainText.padded(file)
        let end: Int = text.count - ByteStream.padding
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
            if sequence.lines.count > PlainText.lineLimit {
                return [.rejected(.tooMany("lines", limit: PlainText.lineLimit))]
            }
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
}
