import HangarFiles

/// A text report as people save and paste it, made regular.
enum PlainText {
    /// These are read whole. A spindump of every process on a Mac takes some tens of MB.
    static let sizeLimit: Int = 128 << 20
    static let lineLimit: Int = 2_000_000

    /// All the lines of a file, empty ones too. It consumes nothing.
    static func lines(of file: ByteStream) throws(ReadError) -> [Line] {
        let bytes = file.fill(to: sizeLimit + 1)
        guard bytes.count <= sizeLimit else { throw .tooLarge(limit: sizeLimit) }
        let lines = padded(bytes).dropLast(ByteStream.padding).split(
            separator: UInt8(ascii: "\n"), maxSplits: lineLimit, omittingEmptySubsequences: false)
        guard lines.count <= lineLimit else { throw .tooMany("lines", limit: lineLimit) }
        return lines
    }

    /// Whether a file that is not JSON has one of these marks near its start.
    static func starts(_ head: UnsafeRawBufferPointer, withOneOf marks: [String]) -> Bool {
        let start = UnsafeRawBufferPointer(rebasing: head.prefix(1 << 16))
        return !start.opensJSON && marks.contains { start.place(of: $0) != nil }
    }

    /// With one kind of line end, plain spaces for a web page's, and the padding that the JSON parser needs. A quotation's
    /// `>` and Markdown's backticks around a line are dropped.
    static func padded(_ file: UnsafeRawBufferPointer) -> [UInt8] {
        var text: [UInt8] = []
        text.reserveCapacity(file.count + ByteStream.padding)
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
        return text + [UInt8](repeating: 0, count: ByteStream.padding)
    }
}
