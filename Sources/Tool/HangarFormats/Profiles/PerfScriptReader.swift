import HangarModel

/// Reads what `perf script` prints: for each sample a line about it, and then its frames, innermost first.
struct PerfScriptReader {
    /// `name pid/tid [cpu] seconds: period event: frame`, of which `perf script -F` may leave out any.
    private struct Heading {
        var name: String = ""
        var process: Int?
        var thread: Int?
        var seconds: Double?
        var period: Double?
        var event: String?
        /// Without call graphs, the one frame is on this line.
        var rest: Line = []

        init?(_ line: Line) {
            var words = line.split(whereSeparator: \.isSpace)[...]
            let isTime: (Line) -> Bool = { $0.has(suffix: ":") && $0.has(".") && Double($0.dropLast().string) != nil }
            let time = words.firstIndex(where: isTime)
            let event = words[(time.map { $0 + 1 } ?? 0)...].prefix(time == nil ? .max : 2).firstIndex {
                $0.has(suffix: ":")
            }
            seconds = time.flatMap { Double(words[$0].dropLast().string) }
            if let last = event ?? time { rest = line[words[last].endIndex...] }
            if let event {
                self.event = words[event].dropLast().string
                if let time, event == time + 2 { period = words[time + 1].number.map { Double($0) } }
            }
            words = words[..<(time ?? event ?? words.endIndex)]
            if words.last?.has(prefix: "[") == true { words.removeLast() }
            let ids = words.last?.split(separator: UInt8(ascii: "/")).map { Int($0.string) } ?? []
            if !ids.isEmpty, !ids.contains(nil) {
                words.removeLast()
                thread = ids[ids.count - 1]
                process = ids.count == 2 ? ids[0] : nil
            }
            guard thread != nil || time != nil else { return nil }
            name = Line(words.joined(separator: " ".utf8)).string
        }
    }

    private var builder = ProfileBuilder()
    private var open: (heading: Heading, frames: [ProfileBuilder.WrittenFrame])?
    private var threads: [Int?: Int32] = [:]
    private var processes: [Int?: Int32] = [:]
    private var event: String??
    private var otherEvents: Set<String> = []
    private var firstTime: Double?

    static func opens(_ lines: [Line]) -> Bool {
        let body = Array(lines.lazy.filter { !isRemark($0) }.prefix(8))
        return body.indices.contains { index in
            guard let heading = Heading(body[index]) else { return false }
            let next = body.dropFirst(index + 1).first
            return heading.event != nil && heading.seconds != nil && frame(heading.rest)?.binary != nil
                || next?.has(prefix: "\t") == true && next.flatMap(frame) != nil
        }
    }

    mutating func read(line: Line) throws(ReadError) {
        guard !Self.isRemark(line) else { return }
        if !line.has(prefix: "\t"), let heading = Heading(line), heading.seconds != nil || line.first?.isSpace == false
        {
            try closeSample()
            open = (heading, Self.frame(heading.rest).map { [$0] } ?? [])
        } else if let frame = Self.frame(line) {
            guard open?.frames.count ?? 0 <= CallTree.depthLimit else { throw .tooDeep }
            open?.frames.append(frame)
        } else if let last = open?.frames.indices.last, let (file, place) = line.trimmed.cut(atLast: ":"),
            let number = Int(place.firstWord.string), number > 0
        {
            // `-F +srcline` puts a frame's file and line below it.
            open?.frames[last].file = file.string
            open?.frames[last].line = number
        }
    }

    consuming func finish() throws(ReadError) -> ProfileBuilder {
        try closeSample()
        if !otherEvents.isEmpty, let event = event ?? nil {
            builder.warnings.append(
                "has several events; \(event) is used, and not \(otherEvents.sorted().joined(separator: " or "))")
        }
        builder.recording.setup.hasClock = firstTime != nil
        builder.recording.setup.duration = builder.recording.samples.map(\.time).max().flatMap {
            $0 > 0 ? $0.seconds : nil
        }
        if builder.recording.processes.values.count == 1 {
            builder.recording.setup.target = builder.recording.processes[0]
        }
        return builder
    }

    /// A comment, or one of the records about processes and mappings that `perf script` shows if asked.
    private static func isRemark(_ line: Line) -> Bool {
        line.has(prefix: "#") || !line.has(prefix: "\t") && line.has("PERF_RECORD_")
    }

    /// `7f12ab34 name+0x1f (/usr/lib/libc.so.6)`.
    private static func frame(_ line: Line) -> ProfileBuilder.WrittenFrame? {
        let address = line.firstWord
        guard UInt64(address.string, radix: 16) != nil, case var name = line[address.endIndex...].trimmed, !name.isEmpty
        else {
            return nil
        }
        var frame = ProfileBuilder.WrittenFrame()
        if name.has(suffix: " (deleted))") { name = name.dropLast(" (deleted))".utf8.count) + ")".utf8 }
        if name.has(suffix: ")"), let (before, binary) = name.dropLast().cut(atLast: " (") {
            frame.binary = binary.has(prefix: "[unknown]") ? nil : binary.string
            name = before
        }
        name = name.cut(atLast: "+0x")?.before ?? name
        frame.function = name.has(prefix: "[unknown]") ? nil : name.string
        return frame
    }

    private mutating func closeSample() throws(ReadError) {
        guard let (heading, frames) = open.take() else { return }
        if event == nil {
            event = heading.event
            let kind = heading.period == nil ? "" : heading.event ?? ""
            builder.recording.weightUnit =
                kind.contains("-clock") ? .nanoseconds : kind.contains("cycles") ? .cycles : .samples
        }
        // A processor with two kinds of core has an event for each.
        guard
            heading.event == event ?? nil
                || builder.recording.weightUnit == .cycles && heading.event?.contains("cycles") == true
        else {
            if otherEvents.count < 10 { otherEvents.insert(heading.event ?? "those with no name") }
            return
        }
        var numbers: [Int32] = []
        var binary: String?
        for var frame in frames.reversed() {
            // An inlined function lies in the binary of the one that called it.
            if frame.binary == "inlined" { frame.binary = binary }
            binary = frame.binary
            numbers.append(builder.frame(frame))
        }
        firstTime = firstTime ?? heading.seconds
        let elapsed = ((heading.seconds ?? 0) - (firstTime ?? 0)) * 1e9
        try builder.addSample(
            of: builder.stack(outermostFirst: numbers),
            weight: builder.recording.weightUnit == .samples ? 1 : heading.period ?? 0,
            at: elapsed > 0 ? Nanoseconds(min(elapsed, Double(Span.limit))) : 0, on: thread(of: heading))
    }

    /// Unless it is asked for them, `perf script` gives no process ids. Then all threads count as one process's.
    private mutating func thread(of heading: Heading) -> Int32 {
        if let known = threads[heading.thread] { return known }
        let process =
            processes[heading.process]
            ?? builder.recording.processes.number(for: Recording.Process(id: heading.process, name: heading.name))
        processes[heading.process] = process
        let number = Int32(builder.recording.threads.count)
        builder.recording.threads.append(
            Recording.Thread(
                id: heading.thread, name: heading.name, process: process,
                isMain: heading.process != nil && heading.process == heading.thread))
        threads[heading.thread] = number
        return number
    }
}
