import Foundation
import HangarFiles
import HangarModel

/// Reads the text that Crashlytics' console exports: lines of `# Key: value`, and then the threads. It lists no images.
final class CrashlyticsReader: FormatReader {
    private static let title: String = "# Crashlytics"

    func recognises(file head: UnsafeRawBufferPointer) -> Bool {
        PlainText.starts(head, withOneOf: [Self.title, "\nCrashed: ", "\nFatal Exception: "])
            || ["Crashed: ", "Fatal Exception: "].contains { head.starts(with: $0.utf8) }
    }

    func read(file: ByteStream, keepsText: Bool) -> [ReadResult]? {
        let lines: [Line]
        do { lines = try PlainText.lines(of: file).map(Self.plain).filter { !$0.isEmpty } } catch {
            return [.rejected(error)]
        }
        let titles = lines.indices.filter { lines[$0].has(prefix: Self.title) }
        // Without its title, it is an export only if no report of the system's could be.
        if titles.isEmpty, lines.contains(where: { $0.has(prefix: "Exception Type:") || $0.has(prefix: "{") }) {
            return nil
        }
        let bounds = (titles.isEmpty ? [0] : titles) + [lines.count]
        return zip(bounds, bounds.dropFirst()).map { start, end in
            ReadResult { _ throws(ReadError) in
                var report = try Self.crash(in: lines[start..<end]).report()
                if keepsText { report.text = Array(lines[start..<end].joined(separator: "\n".utf8)) }
                return report
            }
        }
    }

    /// Older exports number their threads, as in `#0. Crashed: main`.
    private static func plain(_ line: Line) -> Line {
        let text = line.trimmed
        guard text.has(prefix: "#"), let (number, heading) = text.dropFirst().cut(at: ". "), number.number != nil else {
            return text
        }
        return heading
    }

    private static func crash(in lines: ArraySlice<Line>) throws(ReadError) -> Crash {
        let fields = Fields(lines.filter { $0.has(prefix: "#") }.map { $0.dropFirst() })
        if fields["platform"]?.string.lowercased() == "android" { throw .otherReport("a crash of an Android app") }
        var crash = Crash(identity: identity(fields))
        var stacks = stacks(in: lines.filter { !$0.has(prefix: "#") })
        try Crash.check(threadCount: stacks.count)
        if stacks.contains(where: { $0.heading.contains { $0.has(prefix: "Non-fatal Exception") } }) {
            throw .otherReport("a non-fatal error from Crashlytics")
        }
        markSystemBinaries(in: &stacks)

        for stack in stacks {
            if let start = stack.heading.firstIndex(where: { $0.has(prefix: "Fatal Exception:") }) {
                crash.exceptionName = stack.heading[start].field?.value.string
                crash.exceptionReason = stack.heading.dropFirst(start + 1).first?.prefix(600).string
                crash.exceptionStack = try WrittenThread(innermostFirst: stack.frames)
                continue
            }
            let crashed = stack.heading.first { $0.has(prefix: "Crashed:") }
            if crashed != nil, crash.crashedThread == nil {
                crash.crashedThread = crash.threads.count
                crash.exceptionType = stack.heading.first { $0.has(prefix: "EXC_") || $0.has(prefix: "SIG") } ?? []
            }
            let name = crashed?.field?.value ?? stack.heading.last
            crash.threads.append(try WrittenThread(name: name?.prefix(200).string, innermostFirst: stack.frames))
        }
        guard crash.crashedThread != nil || crash.exceptionStack != nil else {
            throw .badPayload("is an export from Crashlytics with no crashed thread, so it may be cut off")
        }
        return crash
    }

    private static func identity(_ fields: Fields) -> Identity {
        var identity = Identity()
        identity.source = .crashlytics
        identity.incident = (fields["session"] ?? fields["session id"] ?? fields["issue"] ?? fields["issue id"])?.string
        identity.bundleID = (fields["bundle identifier"] ?? fields["application"])?.string
        identity.device = fields["device"]?.string
        identity.date = fields["date"].flatMap { Timestamps.parse($0) ?? date(inBrowsersWords: $0) }
        identity.add(fields, mayPutBuildFirst: true)
        return identity
    }

    /// From `Mon Oct 05 2026 12:00:00 GMT+0200 (Central European Summer Time)`.
    private static func date(inBrowsersWords text: Line) -> Timestamp? {
        let formatter = DateFormatter()
        formatter.locale = Locale(identifier: "en_US_POSIX")
        formatter.dateFormat = "EEE MMM d yyyy HH:mm:ss 'GMT'Z"
        let date = formatter.date(from: (text.cut(at: " (")?.before ?? text).prefix(60).string)
        return date.map { Timestamp($0.timeIntervalSince1970) }
    }

    // MARK: Stacks

    private struct Stack {
        /// The lines between the stack before and this one.
        var heading: [Line] = []
        var frames: [WrittenFrame] = []
    }

    private static func stacks(in lines: [Line]) -> [Stack] {
        var stacks = [Stack()]
        for line in lines {
            if let frame = frame(line) {
                stacks[stacks.count - 1].frames.append(frame)
                continue
            }
            if !stacks[stacks.count - 1].frames.isEmpty { stacks.append(Stack()) }
            stacks[stacks.count - 1].heading.append(line)
        }
        return stacks.filter { !$0.frames.isEmpty }
    }

    /// `0  Shop  0x8a40 Cart.total() + 21 (Cart.swift:21)`. The number after the name is no distance, and older exports
    /// have an address where newer ones have the offset.
    private static func frame(_ line: Line) -> WrittenFrame? {
        guard let (image, address, rest) = CrashFrames.columns(of: line) else { return nil }
        let id = rest.cut(at: "(Missing UUID ")?.after.cut(at: ")").flatMap { BuildID(stated: $0.before) }
        let name = image.isEmpty || image.has(prefix: "???") ? nil : image.string
        var frame = WrittenFrame(binary: Binary(name: name, id: id), offset: address < 1 << 32 ? address : nil)
        if WrittenTree.isInSharedRegion(address) { frame.binary.place = .system }
        if !rest.has(prefix: "(Missing") { CrashFrames.name(&frame, from: rest) }
        frame.distance = nil
        return frame
    }

    /// Crashlytics has source lines for what a team uploads dSYMs of, and only names for the system's libraries.
    private static func markSystemBinaries(in stacks: inout [Stack]) {
        let frames = stacks.flatMap(\.frames)
        let withSource = Set(frames.filter { $0.symbols.contains { $0.file != nil } }.map(\.binary.name))
        guard !withSource.isEmpty else { return }
        // The program itself is the team's, whether or not its dSYM was uploaded.
        let programs = frames.filter { $0.symbols.last?.function == "main" }.map(\.binary.name)
        let named = Set(frames.filter { !$0.symbols.isEmpty }.map(\.binary.name)).subtracting(
            withSource.union(programs))
        for stack in stacks.indices {
            for index in stacks[stack].frames.indices where named.contains(stacks[stack].frames[index].binary.name) {
                stacks[stack].frames[index].binary.place = .system
            }
        }
    }
}
