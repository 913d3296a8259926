import HangarModel

/// One line as a program printed it, with the time that its container's runtime gave it.
struct LogLine {
    var text: Line
    var date: Timestamp?

    /// The members in which Docker and log services keep the line.
    private static let textKeys: [StaticString] = ["log", "message", "textPayload", "MESSAGE"]

    /// Takes off the wrapping of Docker's `json-file` and of Kubernetes' CRI, joins the lines that those split, and drops
    /// colours and empty lines.
    static func all(in excerpt: [UInt8], parser: JSONParser) -> [LogLine] {
        var lines: [LogLine] = []
        var continues = false
        // Docker keeps a line's end in its text, and leaves it off a part. Log shippers drop it from every line.
        let keepsLineEnds = excerpt.withUnsafeBytes { $0.place(of: #"\n""#) != nil }
        for raw in excerpt.split(separator: UInt8(ascii: "\n")).flatMap(splitAtReturns) {
            let (line, isPartial) =
                record(raw, keepsLineEnds: keepsLineEnds, parser: parser) ?? criLine(raw) ?? (LogLine(text: raw), false)
            for (index, part) in line.text.split(separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false)
                .enumerated()
            {
                if continues, index == 0, !lines.isEmpty {
                    lines[lines.count - 1].text += part
                } else {
                    lines.append(LogLine(text: isPartial ? Line(Array(part)) : part, date: line.date))
                }
            }
            continues = isPartial
        }
        return lines.map { LogLine(text: redrawn(withoutColours($0.text)), date: $0.date) }
            .filter { !$0.text.trimmed.isEmpty }
    }

    /// In a line with colours, a carriage return redraws the line and does not end it.
    private static func splitAtReturns(_ line: Line) -> [Line] {
        line.contains(0x1b) ? [line] : line.split(separator: UInt8(ascii: "\r"))
    }

    /// With colours, the runtime starts its title with a bomb, and draws the title over a first one when it is ready.
    private static func redrawn(_ line: Line) -> Line {
        guard let prefix = line.cut(at: "💣 ")?.before, let title = line.cut(atLast: "💣 ")?.after else { return line }
        return Line(prefix + "*** ".utf8 + title)
    }

    private static func record(_ raw: Line, keepsLineEnds: Bool, parser: JSONParser) -> (LogLine, isPartial: Bool)? {
        guard raw.first == UInt8(ascii: "{"), let value = try? parser.parse(copying: raw),
            let text = textKeys.lazy.compactMap({ value[$0]?.text }).first
        else { return nil }
        let line = LogLine(text: Line(text.bytes), date: (value["time"] ?? value["timestamp"]).flatMap(Timestamps.read))
        return (
            line, keepsLineEnds && value["log"] != nil && value["stream"] != nil && line.text.last != UInt8(ascii: "\n")
        )
    }

    /// `2026-10-05T12:00:00.1Z stderr F text`, with `P` for a part of a line.
    private static func criLine(_ raw: Line) -> (LogLine, isPartial: Bool)? {
        let stamp = raw.firstWord
        let rest = raw[stamp.endIndex...]
        guard [" stderr F", " stderr P", " stdout F", " stdout P"].contains(where: rest.has(prefix:)),
            let date = Timestamps.parse(stamp)
        else { return nil }
        return (LogLine(text: rest.dropFirst(10), date: date), rest.dropFirst(8).first == UInt8(ascii: "P"))
    }

    /// Drops ANSI's control sequences: an escape, a bracket, and all up to a letter.
    private static func withoutColours(_ text: Line) -> Line {
        guard text.contains(0x1b) else { return text }
        let pieces = text.split(separator: 0x1b, omittingEmptySubsequences: false)
        let rest = pieces.dropFirst().map { $0.has(prefix: "[") ? $0.dropFirst().drop { $0 < 0x40 }.dropFirst() : $0 }
        return Line(pieces[0] + rest.joined())
    }
}
