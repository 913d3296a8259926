import HangarModel

extension Backtrace {
    /// From its lines, with no prefix. Other output of the program's may lie between them.
    init(lines all: [Line]) {
        self.init()
        for line in all {
            if line.has(prefix: "Backtrace took ") || line.has(LogExcerpts.openings[0]) && !lines.isEmpty { break }
            if line.has(LogExcerpts.openings[0]) {
                lines.append(line)
            } else if let title = line.cut(at: LogExcerpts.openings[1])?.after {
                guard description.isEmpty else { break }
                let (words, address) = title.cut(atLast: " at 0x") ?? (title.cut(atLast: " ***")?.before ?? title, [])
                description = words.prefix(600).string
                faultAddress = UInt64(address.firstWord.prefix(16).string, radix: 16)
                lines.append(line)
            } else if line.has(prefix: "Platform: "), let system = line.dropFirst(10).cut(at: " ")?.after {
                platform = system.prefix(200).string
                lines.append(line)
            } else if let thread = Self.thread(line) {
                threads.append(thread)
                lines.append(line)
            } else if let image = Self.image(line) {
                images.append(image)
                lines.append(line)
            } else if ["rsp ", "sp "].contains(where: line.has(prefix:)), stackPointer == nil {
                let value = line[line.firstWord.endIndex...].firstWord
                stackPointer = value.number
                lines.append(line[..<value.endIndex])
            } else if !threads.isEmpty, let frame = Self.frame(line) {
                threads[threads.count - 1].frames.append(frame)
                lines.append(line)
            }
        }
    }

    /// `Thread 1 "name" crashed:`.
    private static func thread(_ line: Line) -> Thread? {
        guard line.has(prefix: "Thread "), line.has(suffix: ":"), line.dropFirst(7).first?.isDigit == true else {
            return nil
        }
        return Thread(
            name: line.cut(at: "\"")?.after.cut(atLast: "\"")?.before.string, hasCrashed: line.has(suffix: " crashed:"))
    }

    /// `0x1000–0x1fff BUILD-ID name /path`, with `<no build ID>` where there is none.
    private static func image(_ line: Line) -> Image? {
        guard line.has(prefix: "0x"), let (first, last) = line.firstWord.cut(at: "–") ?? line.firstWord.cut(at: "-"),
            let start = first.number, let end = last.number
        else { return nil }
        let rest = line[line.firstWord.endIndex...].trimmed
        let path =
            rest.cut(at: " /").map { "/" + $0.after.string } ?? rest.split(whereSeparator: \.isSpace).last?.string
        return Image(start: start, end: end, id: BuildID(padding: rest.firstWord), path: path ?? "")
    }

    /// `3 [ra] 0x55b6e9a1a151 Till.price(at:) + 64 in till at /srv/till.swift:2:55`. Any part after the number may be missing.
    private static func frame(_ line: Line) -> Frame? {
        guard line.firstWord.allSatisfy(\.isDigit) else { return nil }
        var rest = line[line.firstWord.endIndex...].trimmed
        var frame = Frame()
        let flags = ["[ra]", "[async]", "[inlined]", "[thunk]", "[system]"]
        while let flag = flags.first(where: rest.has(prefix:)) {
            frame.isInlined = frame.isInlined || flag == "[inlined]"
            frame.isAsync = frame.isAsync || flag == "[async]"
            rest = rest.dropFirst(flag.utf8.count).trimmed
        }
        if rest.has(prefix: "0x"), let address = rest.firstWord.number {
            frame.address = address
            rest = rest[rest.firstWord.endIndex...].trimmed
        }
        if let (before, place) = rest.cut(atLast: " at "), before.has(" in ") {
            let parts = place.split(separator: UInt8(ascii: ":"))
            frame.file = parts.first?.string
            frame.line = parts.dropFirst().first?.number.flatMap(Int.init(exactly:))
            rest = before
        }
        if let (before, image) = rest.cut(atLast: " in "), !image.has("(") {
            frame.image = image.string
            rest = before
        }
        frame.function = (rest.sum?.name ?? rest).string
        // The program's own `200 GET /cart in 12ms` may lie between two frames.
        let hasPlace = frame.image != nil && (rest.sum != nil || frame.line != nil || frame.isInlined || frame.isAsync)
        return frame.address != nil || hasPlace ? frame : nil
    }
}
