import Foundation
import HangarFiles
import HangarModel

/// Reads a stream of one JSON document or many, such as JSON Lines, holding one at a time.
///
/// A long array of objects is read as if its items were the documents, since parsing it whole would take many times its size.
struct JSONDocuments {
    private typealias Fault = ReadFault
    typealias Receiver = ReportReader.Receiver

    private let stream: ByteStream
    private let search: PayloadSearch
    private let sizeLimit: Int
    /// Whether the stream is inside such an array.
    private var isInArray: Bool = false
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

    static let chunk: Int = 1 << 22
    /// An array is long if it does not end within this many bytes.
    private static let longArray: Int = 1 << 20
    private static let faultLimit: Int = 100

    init(_ stream: ByteStream, search: PayloadSearch, sizeLimit: Int) {
        self.stream = stream
        self.search = search
        self.sizeLimit = sizeLimit
    }

    /// Hands out the reports, and returns what went wrong. A file with no report at all has one fault.
    mutating func read(found: Receiver) -> [ReadFault] {
        let head = stream.window
        if stream.isExhausted, head.count <= min(sizeLimit, Self.longArray), (try? parse(head.count, found)) != nil {
            stream.consume(head.count)
        }
        do {
            while goesOn, try skipToDocument() { try readDocument(found) }
        } catch {
            faults.append(Fault(line: line, error: error))
            documents += 1
        }
        if isInArray, goesOn, !isAfterDamage { note(.cutOff(atByte: stream.position)) }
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
        let text = UnsafeRawBufferPointer(rebasing: stream.window[..<length])
        try search.read(text) { finding in
            switch finding {
            case .report(let report, let warnings):
                hasReport = true
                goesOn = goesOn && found(report, warnings)
            case .rejected(let error):
                note(error)
                if isOnly { faults[faults.count - 1].line = nil }
            }
        }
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
                    isAtLineStart = true
                    hasPrefix = false
                } else if byte <= UInt8(ascii: " ") || byte == UInt8(ascii: ",") {
                    isAtLineStart = false
                } else if isInArray, byte == UInt8(ascii: "]"), !isAfterDamage {
                    isInArray = false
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
        if !isInArray, opensLongArray() {
            isInArray = true
            documents += 1
            return stream.consume(1)
        }
        if !isInArray, stream.position >= scanUntil, let start = stream.window.baseAddress {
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

    private func opensLongArray() -> Bool {
        guard stream.window.first == UInt8(ascii: "[") else { return false }
        let head = UnsafeRawBufferPointer(rebasing: stream.fill(to: Self.longArray + 1).prefix(Self.longArray))
        let holdsObjects = head.dropFirst().first { $0 > UInt8(ascii: " ") } == UInt8(ascii: "{")
        return holdsObjects && head.count == Self.longArray
            && DocumentScanner.extent(of: head, isWhole: false) == .unfinished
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
