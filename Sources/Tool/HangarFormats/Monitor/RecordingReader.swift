import HangarModel

// A recording is one JSON array a line, written as the program runs. A text, a stack or a thread is defined on one line
// and referred to by number afterwards, so every number is checked before it is used, and a file that was cut off is
// good up to the cut.

/// Reads the monitor's recordings a line at a time, as HangarMonitor.docc/RecordingFormat.md describes them.
package final class RecordingReader {
    package static let lineLimit: Int = 1 << 16

    private static let mostInlined: Int = 100

    private let parser = JSONParser()
    private var recording = Recording(source: .monitor)
    private var chain = UpdateChain()
    /// For each text's number in the file, its number in the recording.
    private var texts: [Recording.Text] = []
    private var binaries: [Int32] = []
    private var stacks: [(number: Int32, depth: Int)] = []
    /// By thread and start, since each is written again as it goes on.
    private var hangs: [SIMD2<Int64>: Recording.Hang] = [:]
    private var signposts: [SIMD4<Int64>: Recording.Signpost] = [:]
    private var frames: [FrameRow] = []
    private var processes: [Int32] = []
    /// For each thread, the index of its latest call in `recording.calls`.
    private var lastCalls: [Int32: Int] = [:]
    private var symbols: [Frame: [Symbol]] = [:]
    private var reached: Nanoseconds = 0
    private var lost: Int64 = 0
    private var hasHeader: Bool = false
    private var isWhole: Bool = false
    private var watchedTime = WatchedTime()

    package init() {}

    package static func opens(_ head: UnsafeRawBufferPointer) -> Bool {
        head.prefix(40).drop { $0 != UInt8(ascii: "\"") }.starts(with: "\"hangarRecording\"".utf8)
    }

    /// The 64 bytes after the line must be readable. After a fault no more may be read, since what a line defines goes
    /// by its place in the file.
    package func read(line: UnsafeRawBufferPointer) throws(ReadError) {
        guard let start = line.firstIndex(where: { !$0.isSpace && $0 < 0x80 }) else { return }
        let value: JSONValue = try parser.parse(UnsafeRawBufferPointer(rebasing: line[start...]))
        guard hasHeader else { return try read(header: value) }
        var row = Cells(items: value.items)
        guard let type = row.items.next()?.text else { throw .badPayload("is no row") }
        if try !readDefinition(type, &row), try !readStep(type, &row) { try readRow(type, &row) }
    }

    /// Nil if not even the header was read.
    package func finish(path: String) -> (recording: Recording, warnings: [String])? {
        guard hasHeader else { return nil }
        let watched: WatchedTime.Extent = watchedTime.extent(until: reached)
        if case .part(let time) = watched { recording.setup.watchedSeconds = time.seconds }
        let isUnwatched: Bool = watched == .none
        // A watch that was stopped just before the recording can still leave a hang in it, which says nothing of the rest.
        if isUnwatched { hangs = [:] }
        recording.hangs = Array(hangs.values)
        recording.signposts = Array(signposts.values)
        recording.stacks.name(by: symbols)
        recording.addHitches(among: frames)
        chain.join(in: &recording)
        recording.sort()
        recording.groupUpdates(by: frames)
        recording.setup.duration = reached > 0 ? reached.seconds : nil
        let counts: [Recording.Part: Int] = [
            .hangs: hangs.count, .hitches: frames.count, .samples: recording.samples.count,
            .threadStates: recording.states.count, .systemCalls: recording.calls.count, .signposts: signposts.count,
            .updates: recording.updates.count, .updateGroups: recording.updateGroups.count,
            .updateCauses: recording.edges.count, .changes: recording.changes.count,
        ]
        // The app has to report these itself, so no rows means that they were not measured, and they get no table.
        var optional: Set<Recording.Part> = [.hitches, .signposts, .updates, .updateGroups, .updateCauses, .changes]
        if recording.isSampledFromOutside || isUnwatched {
            optional.insert(.hangs)
        } else {
            recording.setup.hangThreshold = 0.25
        }
        recording.tables = Recording.Part.allCases.compactMap { part in
            guard let rows = counts[part], rows > 0 || !optional.contains(part) else { return nil }
            return Recording.Table(
                part, path: path, rows: part == .hitches ? recording.hitches.count : rows, isWhole: isWhole)
        }
        let warnings: [String?] = [
            isWhole
                ? nil : "was not finished, so the process was killed or is still running; it is used as far as it goes",
            lost > 0 ? "lacks \(lost) rows, which came faster than the disk could take them" : nil,
        ]
        return (recording, warnings.compactMap(\.self))
    }

    private func read(header: JSONValue) throws(ReadError) {
        guard header["hangarRecording"]?.unsigned == 1 else {
            throw .badPayload("is from a newer monitor than this Hangar reads")
        }
        recording.context = Context(origin: header["origin"])
        let process = Recording.Process(
            id: header["pid"]?.nonNegativeInt, name: recording.context.release.app ?? "unknown")
        recording.setup.target = process
        if let rate = header["looksPerSecond"]?.unsigned, (1...1_000_000).contains(rate) {
            recording.context.source = .profiler
            recording.setup.looksPerSecond = Int(rate)
        } else {
            _ = recording.processes.number(for: process)
        }
        hasHeader = true
    }

    private func readDefinition(_ type: JSONValue.Text, _ row: inout Cells) throws(ReadError) -> Bool {
        switch type {
        case "text": texts.append(recording.texts.number(for: row.items.next()?.text?.string ?? ""))
        case "binary":
            let name: String? = recording[try row.one(of: texts)]
            let id: String? = recording[try row.one(of: texts)]
            let binary = Binary(
                name: name, id: id.flatMap { BuildID(padding: $0.utf8) }, place: try row.number() == 1 ? .system : .app)
            binaries.append(recording.stacks.binaries.number(for: binary))
        case "stack":
            let caller: Int32 = try row.index(below: stacks.count)
            let binary: Int32 = try row.one(of: binaries)
            let offset: Int64 = try row.time()
            let above: (number: Int32, depth: Int) = caller < 0 ? (-1, 0) : stacks[Int(caller)]
            guard binary >= 0 else { throw Cells.fault }
            guard above.depth < CallTree.depthLimit else { throw .tooDeep }
            let frame: Int32 = recording.stacks.frames.number(for: Frame(binary: binary, offset: UInt64(offset)))
            stacks.append((recording.stacks.stack(calling: frame, from: above.number), above.depth + 1))
        case "process":
            let process = Recording.Process(
                id: Int(clamping: try row.number()), name: recording[try row.one(of: texts)] ?? "unknown")
            processes.append(recording.processes.number(for: process))
            // After an `exec`, the later program is the one that was meant.
            if process.id == recording.setup.target?.id { recording.setup.target = process }
        case "thread":
            let id = Int(clamping: try row.number())
            let process: Int32 = recording.isSampledFromOutside ? try row.one(of: processes) : 0
            let isMain: Bool =
                id < 0 || recording.isSampledFromOutside && process >= 0 && recording.processes[process].id == id
            recording.threads.append(
                Recording.Thread(
                    id: id < 0 ? nil : id, name: id < 0 ? "Main actor" : "Thread", process: process, isMain: isMain))
        case "symbol":
            let frame = Frame(binary: try row.one(of: binaries), offset: UInt64(try row.time()))
            var symbol = Symbol(
                function: recording[try row.one(of: texts)] ?? "", module: recording[try row.one(of: texts)],
                file: recording[try row.one(of: texts)], line: try row.id().map { Int($0) })
            symbol.lacksSource = try row.number() == 1
            symbol.moduleFile = recording[try row.one(of: texts)]
            if symbols[frame, default: []].count < Self.mostInlined { symbols[frame, default: []].append(symbol) }
        case "name":
            let (thread, name): (Int, String?) = (Int(try thread(&row)), recording[try row.one(of: texts)])
            guard thread >= 0, let name else { throw Cells.fault }
            recording.threads[thread] = Recording.Thread(
                id: recording.threads[thread].id,
                // The kernel keeps 15 bytes of a name, and libdispatch gives it the end of a root queue's label.
                name: name.contains("-qos") ? "Dispatch worker" : name, process: recording.threads[thread].process,
                isMain: recording.isSampledFromOutside && recording.threads[thread].isMain)
        default: return false
        }
        return true
    }

    private func readStep(_ type: JSONValue.Text, _ row: inout Cells) throws(ReadError) -> Bool {
        switch type {
        case "action":
            let (_, _, id, _): (Int32, Span, UInt32?, UInt32?) = try (thread(&row), row.span(), row.id(), row.id())
            chain.addAction(id, name: try row.one(of: texts))
        case "write":
            let (_, time): (Int32, Nanoseconds) = (try thread(&row), try row.time())
            let (id, enclosing): (UInt32?, UInt32?) = (try row.id(), try row.id())
            recording.changes.append(Recording.Change(time: time, id: id, property: -1, stack: try stack(&row)))
            chain.addWrite(inside: enclosing)
        case "update":
            let (thread, span): (Int32, Span) = (try thread(&row), try row.span())
            let (id, enclosing, view): (UInt32?, UInt32?, Int32) = (try row.id(), try row.id(), try row.one(of: texts))
            let kind: String? = recording[try row.one(of: texts)]
            let outcome: String? = recording[try row.one(of: texts)]
            var update = Recording.Update(
                span: span, thread: thread, id: id, view: view,
                kind: kind.flatMap(Recording.Update.Kind.init) ?? .other, rootCause: -1, isFinished: true)
            update.isUnnecessary = outcome == "unnecessary"
            let isFirst: Bool = try row.number() == 1
            let writes: [UInt32] = row.items.compactMap { $0.unsigned.map(UInt32.init(truncatingIfNeeded:)) }
            let isCheck: Bool = outcome == "checked"
            if isCheck { recording.checks.append(update) } else { recording.updates.append(update) }
            chain.add(update, isCheck: isCheck, isFirst: isFirst, inside: enclosing, writes: writes)
        default: return false
        }
        return true
    }

    /// A row of a type that is new to Hangar is passed over.
    private func readRow(_ type: JSONValue.Text, _ row: inout Cells) throws(ReadError) {
        switch type {
        case "sample":
            let (thread, time, weight): (Int32, Nanoseconds, Nanoseconds) = (
                try thread(&row), try row.time(), try row.time()
            )
            let stack: Int32 = try stack(&row)
            let state: ThreadState =
                recording.isSampledFromOutside && row.items.next()?.unsigned == 1 ? .starved : .running
            recording.samples.append(
                Recording.Sample(time: time, weight: Float(weight), thread: thread, stack: stack, state: state))
        case "state":
            let (thread, span): (Int32, Span) = (try thread(&row), try row.span())
            let state: ThreadState = recording[try row.one(of: texts)].flatMap(ThreadState.init) ?? .blocked
            let (name, target, stack): (Int32, Int32, Int32) = (
                try row.one(of: texts), try row.one(of: texts), try stack(&row)
            )
            recording.states.append(Recording.State(span: span, thread: thread, state: state))
            guard stack >= 0 else { break }
            var call = Recording.Call(
                span: span, thread: thread, name: name, target: target, stack: stack, wait: span.duration)
            call.state = state
            lastCalls[thread] = recording.add(call, after: lastCalls[thread])
        case "hang":
            let (thread, span): (Int32, Span) = (try thread(&row), try row.span())
            hangs[SIMD2(Int64(thread), span.start)] = Recording.Hang(span: span, thread: thread, type: -1)
        case "watching":
            let time: Nanoseconds = try row.time()
            watchedTime.note(isWatching: try row.number() == 1, at: time)
        case "frame":
            frames.append(
                FrameRow(
                    thread: try thread(&row), time: try row.time(), length: try row.time(), late: try row.time(),
                    label: try row.one(of: texts)))
        case "signpost":
            let (thread, start, end): (Int32, Nanoseconds, Int64) = (try thread(&row), try row.time(), try row.number())
            let name: Int32 = try row.one(of: texts)
            let category: Int32 = try row.one(of: texts)
            signposts[SIMD4(Int64(thread), start, Int64(name), Int64(category))] = Recording.Signpost(
                span: Span(from: start, to: min(max(end, 0), Span.limit)), thread: thread, name: name,
                category: category,
                subsystem: -1, hasDuration: end >= 0)
        case "exit":
            let (status, signal) = (Int(clamping: try row.number()), Int(clamping: try row.number()))
            recording.setup.failure = signal != 0 ? .signal(signal) : status != 0 ? .status(status) : nil
        case "mark", "end":
            reached = try row.time()
            lost = try row.number()
            isWhole = "end" ~= type
        default: break
        }
    }

    private func thread(_ row: inout Cells) throws(ReadError) -> Int32 { try row.index(below: recording.threads.count) }

    private func stack(_ row: inout Cells) throws(ReadError) -> Int32 {
        let index: Int32 = try row.index(below: stacks.count)
        return index < 0 ? -1 : stacks[Int(index)].number
    }
}
