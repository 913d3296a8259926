import HangarModel

/// Reads folded stacks: `main;load;parse 12`.
struct FoldedReader {
    private var builder = ProfileBuilder()
    private var frames: [Line: Int32] = [:]
    private var strayLines: Int = 0
    private var hasSingleWeight: Bool = false

    /// Any list can have a number at each line's end, so some stack must have a caller. A title may stand on top.
    static func opens(_ lines: [Line]) -> Bool {
        let stacks = lines.filter { !$0.has(prefix: "#") }.prefix(200).drop { parts(of: $0) == nil }
        return stacks.startIndex <= 3 && stacks.dropLast().allSatisfy { parts(of: $0) != nil }
            && stacks.contains { parts(of: $0)?.stack.has(";") == true }
    }

    private static func parts(of line: Line) -> (stack: Line, weight: Double)? {
        let text = line.trimmed
        guard let space = text.lastIndex(where: \.isSpace), case let number = text[(space + 1)...],
            number.allSatisfy({ $0.isDigit || $0 == UInt8(ascii: ".") }), let weight = Double(number.string)
        else { return nil }
        return (text[..<space].trimmed, weight)
    }

    mutating func read(line: Line) throws(ReadError) {
        guard !line.has(prefix: "#") else { return }
        guard let (stack, weight) = Self.parts(of: line) else {
            strayLines += builder.recording.samples.isEmpty ? 0 : 1
            return
        }
        if Self.parts(of: stack) == nil { hasSingleWeight = true }
        let numbers = stack.split(separator: UInt8(ascii: ";")).map { frames[$0] ?? add($0) }
        try builder.addSample(of: builder.stack(outermostFirst: numbers), weight: weight)
    }

    consuming func finish() throws(ReadError) -> ProfileBuilder {
        guard hasSingleWeight else {
            throw .badPayload(
                "has two weights on each line, as difffolded.pl writes. Give the two profiles to trace --against")
        }
        builder.recording.weightUnit = .samples
        builder.recording.setup.hasClock = false
        if strayLines > 0 { builder.warnings.append("has \(strayLines) lines with no weight, which were left out") }
        return builder
    }

    /// FlameGraph's scripts write ``libc.so.6`read``, `[libc.so.6]` for an address with no name, and `_[k]` after the kernel's.
    private mutating func add(_ text: Line) -> Int32 {
        var frame = ProfileBuilder.WrittenFrame(function: text.string)
        if text.has(suffix: "_[k]") {
            frame = ProfileBuilder.WrittenFrame(function: text.dropLast(4).string, binary: "[kernel]")
        } else if text.has(suffix: "_[i]") {
            frame.function = text.dropLast(4).string
        } else if text.has(prefix: "["), text.has(suffix: "]"), !text.has(" ") {
            let name = text.dropFirst().dropLast().string
            frame = ProfileBuilder.WrittenFrame(binary: name == "unknown" ? nil : name)
        } else if let (binary, function) = text.cut(at: "`"), !binary.has(" "), !function.has("`") {
            frame = ProfileBuilder.WrittenFrame(function: function.string, binary: binary.string)
        }
        let number = builder.frame(frame)
        frames[Line(Array(text))] = number
        return number
    }
}
