import HangarModel

/// The frame lines of a text crash report: `3  Shop  0x102a52340 Cart.total() + 212 (Cart.swift:88)`.
enum CrashFrames {
    /// Innermost first. Other lines are passed over.
    static func frames(_ lines: some Sequence<Line>, in images: ImageList) -> [WrittenFrame] {
        var frames: [WrittenFrame] = []
        var previous: UInt64?
        for line in lines.lazy.map(\.trimmed) {
            // An exception's backtrace that was never symbolicated is one line of addresses.
            if line.has(prefix: "(0x") {
                frames += line.dropFirst().dropLast().split(whereSeparator: \.isSpace).compactMap(\.number)
                    .map { images.frame(at: $0, name: [], offset: nil) }
            }
            guard let (image, address, rest) = columns(of: line) else { continue }
            let (position, naming) = positionAndNaming(in: rest)
            let base: (name: Line, number: UInt64)? = position.sum
            let offset: UInt64? = base.flatMap {
                $0.name.number == address &- $0.number || $0.name == image ? $0.number : nil
            }
            var frame: WrittenFrame = images.frame(at: address, name: image, offset: offset)
            name(&frame, from: naming)
            // Inlined functions share their caller's address. So does recursion, but that repeats a name.
            if address == previous, let symbol = frame.symbols.first, let inner = frames.last?.symbols, !inner.isEmpty,
                inner.count < WrittenFrame.inlineLimit, !inner.contains(where: { $0.function == symbol.function })
            {
                frame.symbols = inner + [symbol]
                frames.removeLast()
            }
            frames.append(frame)
            previous = address
        }
        return frames
    }

    /// An image's name may hold spaces. A line with nothing after its address may have been cut inside it.
    static func columns(of line: Line) -> (image: Line, address: UInt64, rest: Line)? {
        let number: Line = line.firstWord
        guard !number.isEmpty, number.allSatisfy(\.isDigit) else { return nil }
        var word: Line = line[number.endIndex...].firstWord
        while !word.isEmpty, !word.has(prefix: "0x") || word.number == nil { word = line[word.endIndex...].firstWord }
        guard let address = word.number, word.endIndex < line.endIndex else { return nil }
        return (line[number.endIndex..<word.startIndex].trimmed, address, line[word.endIndex...].trimmed)
    }

    /// KSCrash writes both an offset and a name: `0x104000000 + 35392 (-[Cart reload] + 36)`. Others write one of the two.
    private static func positionAndNaming(in text: Line) -> (position: Line, naming: Line) {
        guard let (before, inside) = text.lastBrackets, before.sum?.name.number != nil, inside.sum != nil else {
            return (text, text)
        }
        return (before, inside)
    }

    static func name(_ frame: inout WrittenFrame, from text: Line) {
        var function: Line = text.has(suffix: "[inlined]") ? text.dropLast("[inlined]".count).trimmed : text
        var place: Line?
        // A Swift name ends in brackets too, but with no space before them.
        if let (before, inside) = function.lastBrackets, before.last?.isSpace == true,
            before.sum != nil || inside.cut(atLast: ":")?.after.last?.isDigit == true
        {
            function = before.trimmed
            place = inside
        }
        let sum: (name: Line, number: UInt64)? = function.sum
        function = sum?.name ?? function
        // As `atos` writes it.
        if let (before, inside) = function.lastBrackets, inside.has(prefix: "in ") { function = before }
        // iOS 11 to 14 can splice the offset into a name: `load+ 74560 (from:)`.
        if let offset = frame.offset, let (before, after) = function.cut(at: "+ \(offset) (") {
            function = before.trimmed + "(".utf8 + after
        }
        frame.name(function, distance: sum?.number, place: place)
    }
}
