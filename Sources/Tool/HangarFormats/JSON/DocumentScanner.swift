/// Finds where one JSON document ends in text that may hold more, without judging what is inside it.
enum DocumentScanner {
    enum Extent: Equatable {
        /// Its brackets close after this many bytes.
        case closed(length: Int)
        /// It breaks off after this many bytes.
        case cutOff(length: Int)
        /// The text ran out first.
        case unfinished
    }

    /// The text starts with the document's opening bracket. `isWhole` says that no more of it will come.
    static func extent(of text: UnsafeRawBufferPointer, isWhole: Bool) -> Extent {
        var depth: Int = 0
        var lastMark: UInt8 = 0
        var lineBreaks: Int = 0
        // In JSON Lines, a line that is cut after a comma or a colon seems to run on into the next one.
        var runOn: (end: Int, depth: Int)?
        var index: Int = 0

        func cut(at end: Int) -> Extent {
            if let runOn, lineBreaks <= 2, depth == runOn.depth { return .cutOff(length: runOn.end) }
            return .cutOff(length: end)
        }

        while index < text.count {
            let byte: UInt8 = text[index]
            index += 1
            switch Unicode.Scalar(byte) {
            case " ", "\t", "\r":
                continue
            case "\n":
                lineBreaks += 1
                // A value can start a line only after a mark that asks for one. Otherwise it is the next record.
                guard index < text.count, text[index] >= UInt8(ascii: "0"), !":]}".utf8.contains(text[index]) else {
                    continue
                }
                guard ",:[".utf8.contains(lastMark) else { return cut(at: index - 1) }
                if lineBreaks == 1, text[0] == UInt8(ascii: "{") { runOn = (index - 1, depth) }
                continue
            case "\"":
                while index < text.count, text[index] != byte {
                    if text[index] == UInt8(ascii: "\n") { return .cutOff(length: index) }
                    let isEscape: Bool = text[index] == UInt8(ascii: "\\")
                    index += isEscape && index + 1 < text.count && text[index + 1] != UInt8(ascii: "\n") ? 2 : 1
                }
                index += 1
            case "{", "[":
                depth += 1
            case "}", "]":
                depth -= 1
                if depth == 0 { return .closed(length: index) }
            default:
                break
            }
            lastMark = byte
        }
        return isWhole ? cut(at: text.count) : .unfinished
    }
}
