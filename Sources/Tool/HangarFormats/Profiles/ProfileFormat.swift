import HangarFiles
import HangarModel

/// What other profilers write.
package enum ProfileFormat: CaseIterable {
    case pprof, speedscope, perfScript, folded

    package init?(of file: ByteStream) {
        let head = file.fill(to: 1 << 16)
        let start = UnsafeRawBufferPointer(rebasing: head.prefix(1 << 16))
        if start.opensJSON {
            guard SpeedscopeReader.opens(start) else { return nil }
            self = .speedscope
            return
        }
        let isWhole = file.isExhausted && head.count == start.count
        // The last line may go on past what was looked at.
        let lines = Line(start).split(whereSeparator: \.endsLine).dropLast(isWhole ? 0 : 1).prefix(1000).filter {
            !$0.trimmed.isEmpty
        }
        if PprofReader.opens(Line(start), isWhole: isWhole) {
            self = .pprof
        } else if PerfScriptReader.opens(lines) {
            self = .perfScript
        } else if FoldedReader.opens(lines) {
            self = .folded
        } else {
            return nil
        }
    }

    package func read(_ file: ByteStream, at path: String) throws -> (recording: Recording, warnings: [String]) {
        var builder = ProfileBuilder()
        switch self {
        case .pprof: try PprofReader.read(Line(Self.all(of: file)), into: &builder)
        case .speedscope:
            let parser = JSONParser()
            try SpeedscopeReader.read(parser.parse(Self.all(of: file)), into: &builder)
            withExtendedLifetime(parser) {}
        case .perfScript:
            var reader = PerfScriptReader()
            try Self.forEachLine(of: file) { try reader.read(line: $0) }
            builder = try reader.finish()
        case .folded:
            var reader = FoldedReader()
            try Self.forEachLine(of: file) { try reader.read(line: $0) }
            builder = try reader.finish()
        }
        if let failure = file.failure { builder.warnings.append("\(failure); the samples before that are used") }
        return try builder.finish(path: path, isWhole: file.failure == nil)
    }

    private static func all(of file: ByteStream) throws -> UnsafeRawBufferPointer {
        let bytes = file.fill(to: ProfileBuilder.sizeLimit + 1)
        guard bytes.count <= ProfileBuilder.sizeLimit else { throw ReadError.tooLarge(limit: ProfileBuilder.sizeLimit) }
        if let failure = file.failure { throw failure }
        return bytes
    }

    /// Skips empty lines. The limit is high because a folded stack is one line, however deep.
    private static func forEachLine(of file: ByteStream, _ body: (Line) throws -> Void) throws {
        let lineLimit: Int = 16 << 20
        while case let window = file.fill(to: lineLimit), !window.isEmpty {
            guard let end = file.isExhausted ? window.count : window.lastIndex(where: \.endsLine).map({ $0 + 1 }) else {
                throw ReadError.tooMany("bytes in a line", limit: lineLimit)
            }
            for line in Line(window[..<end]).split(whereSeparator: \.endsLine) where !line.trimmed.isEmpty {
                try body(line)
            }
            file.consume(end)
        }
    }
}

extension UInt8 {
    fileprivate var endsLine: Bool { self == UInt8(ascii: "\n") || self == UInt8(ascii: "\r") }
}
