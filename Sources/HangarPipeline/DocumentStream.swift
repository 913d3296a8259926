import Foundation
import HangarFiles
import HangarFormats
import HangarModel

/// Reads a stream of one JSON document or many, such as JSON Lines, holding one at a time.
struct DocumentStream {
    /// A fault with the line on which its document starts, unless it is the file's only one.
    struct Fault {
        var line: Int?
        let error: any Error
    }

    /// Gets a document's reports, its warnings and its text, and returns whether to go on.
    typealias Receiver = (_ reports: [Report], _ warnings: [String], _ text: UnsafeRawBufferPointer) -> Bool

    private let stream: ByteStream
    private let reader: ReportReader
    private let sizeLimit: Int
    private var line: Int = 1
    private var documents: Int = 0
    private var faults: [Fault] = []
    /// Up to here, a whole line is known not to be one document.
    private var scanUntil: Int = 0
    /// After damage, only a bracket that starts a line can start a document: others may be inside the damaged one.
    private var isAfterDamage: Bool = false
    private var isAtLineStart: Bool = true
    private var hasTitle: Bool = false
    private var hasReport: Bool = false
    private var goesOn: Bool = true

    private static let chunk: Int = 1 << 22
    private static let faultLimit: Int = 100

    init(_ stream: ByteStream, reader: ReportReader, sizeLimit: Int = ReportReader.sizeLimit) {
        self.reader = reader
        self.sizeLimit = sizeLimit
        // PowerShell and Notepad save UTF-16, and say so with their byte-order mark.
        self.stream = stream.asUTF8()
        if self.stream.fill(to: 3).starts(with: [0xef, 0xbb, 0xbf]) { self.stream.consume(3) }
    }

    /// Hands out the reports, and returns what went wrong. A file with no report at all has one fault.
    mutating func read(found: Receiver) -> [Fault] {
        if stream.fill(to: 1).prefix(512).contains(0) { return [Fault(error: ReadError.notJSON)] }
        stream.fill(to: min(Self.chunk, sizeLimit))
        if let failure = stream.failure, case FileError.damaged = failure { return [Fault(error: failure)] }
        if let faults = SystemDocument(stream: stream).read(found: found) { return faults }
        return readJSON(found: found)
    }

    private mutating func readJSON(found: Receiver) -> [Fault] {
        let head: UnsafeRawBufferPointer = stream.window
        if stream.isExhausted, head.count <= sizeLimit, (try? parse(head.count, found)) != nil {
            stream.consume(head.count)
        }
        do {
            while goesOn, try skipToDocument() { try readDocument(found) }
        } catch {
            faults.append(Fault(line: line, error: error))
            documents += 1
        }
        if let failure = stream.failure {
            if let last = faults.last, case ReadError.cutOff = last.error { faults.removeLast() }
            faults.append(Fault(error: failure))
        }
        guard !hasReport else { return faults }
        let first: any Error = faults.first?.error ?? (hasTitle ? ReadError.notJSON : ReadError.empty)
        // Brackets in prose or source code do not make it damaged JSON.
        let isProse: Bool = hasTitle && (first as? ReadError)?.isSyntax ?? false
        return [
            Fault(
                line: documents > 1 && !isProse ? faults.first?.line : nil, error: isProse ? ReadError.notJSON : first)
        ]
    }

    private mutating func note(_ error: ReadError) {
        if faults.count < Self.faultLimit {
            faults.append(Fault(line: line, error: error))
        } else if faults.count == Self.faultLimit {
            faults.append(Fault(error: ReadError.badPayload("has more faults than the \(Self.faultLimit) listed")))
        }
    }

    private mutating func parse(_ length: Int, _ found: Receiver) throws(ReadError) {
        let isOnly: Bool = documents == 0 && stream.isExhausted && length == stream.window.count
        let text: UnsafeRawBufferPointer = UnsafeRawBufferPointer(rebasing: stream.window[..<length])
        var reports: [Report] = []
        var warnings: [String] = []
        try reader.read(text) { finding in
            switch finding {
            case .report(let report, let doubts):
                reports.append(report)
                warnings += doubts
            case .rejected(let error):
                note(error)
                if isOnly { faults[faults.count - 1].line = nil }
            }
        }
        if !reports.isEmpty { (hasReport, goesOn) = (true, found(reports, warnings, text)) }
        documents += 1
    }

    /// Passes over space, a title above the first document, and a log's prefix before any.
    private mutating func skipToDocument() throws(ReadError) -> Bool {
        let start: Int = stream.position
        var hasPrefix: Bool = false
        while case let window = stream.fill(to: 64), !window.isEmpty {
            let safe: Int = stream.isExhausted ? window.count : window.count - 63
            for index in 0..<safe {
                let byte: UInt8 = window[index]
                if byte == UInt8(ascii: "\n") || byte == UInt8(ascii: "\r") {
                    if hasPrefix, documents > 0 { noteText() }
                    if byte == UInt8(ascii: "\n") { line += 1 }
                    (isAtLineStart, hasPrefix) = (true, false)
                } else if byte <= UInt8(ascii: " ") || byte == UInt8(ascii: ",") {
                    isAtLineStart = false
                } else if isAtLineStart || hasPrefix || !isAfterDamage, Self.opensDocument(window[index...].prefix(64))
                {
                    stream.consume(index)
                    return true
                } else {
                    if documents == 0 { hasTitle = true }
                    // These show that the text is what is left of a document that lost its start.
                    let isFragment: Bool = byte == UInt8(ascii: "\"") || byte == UInt8(ascii: "}")
                    if isFragment { noteText() }
                    hasPrefix = !isFragment && (hasPrefix || isAtLineStart || !isAfterDamage)
                    isAtLineStart = false
                }
            }
            stream.consume(safe)
            if stream.position - start > sizeLimit { throw .tooLarge(limit: sizeLimit) }
            if documents == 0, hasTitle, stream.position > Self.chunk { throw .notJSON }
        }
        if hasPrefix, documents > 0 { noteText() }
        return false
    }

    /// Notes the first of a run of lines that hold no document.
    private mutating func noteText() {
        if !isAfterDamage { note(.notJSON) }
        isAfterDamage = true
    }

    /// Tells `[{` from the `[INFO]` of a log.
    private static func opensDocument(_ text: Slice<UnsafeRawBufferPointer>) -> Bool {
        guard text.first == UInt8(ascii: "[") else { return text.first == UInt8(ascii: "{") }
        return text.dropFirst().first { $0 > UInt8(ascii: " ") }.map("{[\"]".utf8.contains) ?? true
    }

    private mutating func readDocument(_ found: Receiver) throws(ReadError) {
        isAfterDamage = false
        isAtLineStart = false
        if stream.position >= scanUntil, let start = stream.window.baseAddress {
            let length: Int =
                memchr(start, 0x0a, stream.window.count).map { UnsafeRawPointer($0) - start } ?? stream.window.count
            if length <= sizeLimit, (try? parse(length, found)) != nil { return stream.consume(length) }
            scanUntil = stream.position + length
        }
        var length: Int?
        while length == nil {
            switch DocumentScanner.extent(of: stream.window, isWhole: stream.isExhausted) {
            case .closed(let end) where end <= sizeLimit:
                length = end
                do { try parse(end, found) } catch { damage(error) }
            case .cutOff(let end) where end <= sizeLimit:
                length = end
                damage(.cutOff(atByte: stream.position + end))
            case .unfinished where stream.window.count <= sizeLimit:
                stream.fill(to: min(max(stream.window.count * 8, 1 << 16), sizeLimit + 1))
            default:
                throw .tooLarge(limit: sizeLimit)
            }
        }
        line += stream.window[..<(length ?? 0)].count { $0 == UInt8(ascii: "\n") }
        stream.consume(length ?? 0)
    }

    private mutating func damage(_ error: ReadError) {
        note(error)
        documents += 1
        isAfterDamage = true
    }
}

extension ReadError {
    fileprivate var isSyntax: Bool { if case .malformed = self { true } else { self == .notJSON } }
}
