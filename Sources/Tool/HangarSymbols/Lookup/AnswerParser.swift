import Foundation

/// Reads what `llvm-symbolizer --verbose --addresses` prints, which it does twice as fast as JSON:
///
///     0x100004010
///     $s4Shop4FeedV5priceyySiF
///       Filename: /src/Feed.swift
///       Line: 4
///       Column: 9
///     (further functions, then an empty line)
///
/// Nothing is escaped, so each answer's address is checked against the one asked for.
struct AnswerParser {
    private enum Place {
        case address, firstFunction, function, file, declaredFile, numbers, afterColumn
    }

    /// For each address answered so far, its frames, innermost first.
    private(set) var answers: [[RawFrame]] = []

    private let addresses: [UInt64]
    private var place: Place = .address
    private var frames: [RawFrame] = []
    private var frame = RawFrame(function: "")
    private var partialLine: [UInt8] = []
    private var answerSize: Int = 0

    /// Ends a program that prints without end.
    private static let answerLimit: Int = 1 << 24

    init(addresses: [UInt64]) {
        self.addresses = addresses
        answers.reserveCapacity(addresses.count)
    }

    var isFinished: Bool { answers.count == addresses.count }

    /// Takes the next piece of output, cut anywhere.
    mutating func read(_ piece: UnsafeRawBufferPointer) throws(SymbolizerFault) {
        var rest = piece
        while let start = rest.baseAddress,
            let end = memchr(start, 0x0a, rest.count)
        {
            let length = UnsafeRawPointer(end) - start
            let line = UnsafeRawBufferPointer(start: start, count: length)
            let isUnderstood = partialLine.isEmpty ? add(line) : (partialLine + line).withUnsafeBytes { add($0) }
            guard isUnderstood else { throw .garbled }
            partialLine.removeAll()
            rest = UnsafeRawBufferPointer(rebasing: rest[(length + 1)...])
        }
        partialLine += rest
        guard answerSize + partialLine.count <= Self.answerLimit else { throw .garbled }
    }

    private mutating func add(_ line: UnsafeRawBufferPointer) -> Bool {
        answerSize += line.count + 1
        switch place {
        case .address:
            guard !isFinished, line.number(after: "0x", radix: 16) == addresses[answers.count] else { return false }
            place = .firstFunction
        case .firstFunction:
            frame = RawFrame(function: line.text)
            place = .function
        case .function:
            if let file = line.after("  Filename: ") {
                frame.file = file.text
                place = .file
            } else {
                frame.function += "\n" + line.text
            }
        case .file, .declaredFile, .numbers: addField(line)
        case .afterColumn:
            // A discriminator, or whatever a later LLVM adds.
            if line.after("  ") != nil { break }
            frames.append(frame)
            frame = RawFrame(function: line.text)
            place = line.isEmpty ? .address : .function
            if line.isEmpty {
                answers.append(frames)
                frames = []
                answerSize = 0
            }
        }
        return true
    }

    private mutating func addField(_ line: UnsafeRawBufferPointer) {
        if let file = line.after("  Function start filename: ") {
            frame.declaredFile = file.text
            place = .declaredFile
        } else if line.after("  Function start ") != nil {
            frame.start = line.number(after: "  Function start address: 0x", radix: 16)
            place = .numbers
        } else if let number = line.number(after: "  Line: ", radix: 10) {
            frame.line = Int(clamping: number)
            place = .numbers
        } else if line.after("  Column: ") != nil {
            place = .afterColumn
        } else if place == .file {
            frame.file += "\n" + line.text
        } else if place == .declaredFile {
            frame.declaredFile += "\n" + line.text
        }
    }
}

extension UnsafeRawBufferPointer {
    fileprivate var text: String { String(decoding: self, as: UTF8.self) }

    fileprivate func after(_ prefix: StaticString) -> UnsafeRawBufferPointer? {
        let length = prefix.utf8CodeUnitCount
        guard let start = baseAddress, count >= length, memcmp(start, prefix.utf8Start, length) == 0
        else { return nil }
        return UnsafeRawBufferPointer(rebasing: self[length...])
    }

    fileprivate func number(after prefix: StaticString, radix: Int) -> UInt64? {
        after(prefix).flatMap { UInt64($0.text, radix: radix) }
    }
}
