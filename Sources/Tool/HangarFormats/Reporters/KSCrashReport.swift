import HangarModel

/// What one of KSCrash's reports states, and what follows from that.
struct KSCrashReport {
    private let file: JSONValue
    private let error: JSONValue?
    private let images: LoadedImages
    private var identity = Identity()

    init(_ file: JSONValue) {
        self.file = file
        error = file["crash"]?["error"]
        images = LoadedImages(
            file["binary_images"].list.map {
                ($0["image_addr"]?.address, $0["image_size"]?.address, $0["name"]?.string, $0["uuid"])
            })
        let system = file["system"]
        identity.source = file["sentry_sdk_scope"] == nil ? .kscrash : .sentry
        identity.process = (system?["process_name"] ?? file["report"]?["process_name"])?.string
        identity.bundleID = system?["CFBundleIdentifier"]?.string
        identity.version = system?["CFBundleShortVersionString"]?.string
        identity.build = system?["CFBundleVersion"]?.string
        identity.device = system?["machine"]?.string
        identity.os = system?["system_version"]?.string.map {
            OSVersion(platform: system?["system_name"]?.string ?? "", number: $0)
        }
        identity.channel = Channel(buildType: system?["build_type"]?.string) ?? .appStore
        identity.date = file["report"]?["timestamp"].flatMap(Self.date)
    }

    func report() throws(ReadError) -> Report {
        var event =
            switch error?["type"]?.string {
            case "user": throw .notKept("an error that the app reported itself")
            case "profile": try profile()
            case "hang" where error?["exit_reason"] == nil && error?["is_fatal"]?.isTrue != true: try hang()
            default: try ending()
            }
        event.particulars?.footprint = file["system"]?["app_memory"]?["memory_footprint"]?.unsigned.map { Double($0) }
        var report = Report(fingerprint: (file["report"]?["id"] ?? file).fingerprint, events: [event])
        // A hang is written again under its id as it goes on, and once more if the app is killed in it.
        let hundredths = UInt64(min((hangDuration ?? 0) * 100, 0x1p26))
        report.richness = Report.Rank(
            richness: hundredths + (event.termination == nil ? 0 : 1 << 27), content: file.fingerprint)
        return report
    }

    /// ISO 8601, or seconds or microseconds since 1970.
    private static func date(_ value: JSONValue) -> Timestamp? {
        guard let microseconds = value.unsigned, microseconds > 1 << 45 else { return Timestamps.read(value) }
        return microseconds < 7_000_000_000_000_000 ? Timestamp(microseconds / 1_000_000) : nil
    }

    private var hangDuration: Double? {
        guard let start = error?["hang"]?["hang_start_nanos"]?.unsigned,
            let end = error?["hang"]?["hang_end_nanos"]?.unsigned,
            end > start
        else { return nil }
        return Double(end - start) / 1e9
    }

    // MARK: The three kinds of report

    private func hang() throws(ReadError) -> Event {
        let role = error?["hang"]?["hang_start_role"]?.string ?? ""
        var event = identity.event(role.contains("BACKGROUND") || role.contains("NONUI") ? .backgroundHang : .hang)
        event.duration = hangDuration
        var (threads, marked) = try threads()
        let states: [String?: ThreadState] = [
            "TH_STATE_RUNNING": .running, "TH_STATE_WAITING": .blocked, "TH_STATE_UNINTERRUPTIBLE": .blocked,
        ]
        for (index, thread) in listedThreads.enumerated() {
            if let state = states[thread["state"]?.string] { threads[index].measure(state) }
        }
        event.setStacks(threads)
        marked = marked ?? threads.indices.first
        event.blamedThread = marked
        return event
    }

    private func profile() throws(ReadError) -> Event {
        let profile = error?["profile"]
        let frames = profile?["frames"].list.map(frame) ?? []
        var thread = WrittenThread(name: profile?["name"]?.string)
        var nodes = RowInterner<SIMD2<Int32>>()
        for sample in profile?["samples"].list ?? [] {
            let stack = sample["frames"].list
            guard stack.count <= CallTree.depthLimit else { throw .tooDeep }
            var node = -1
            for entry in stack.reversed() {
                guard let index = entry.unsigned, index < frames.count else {
                    throw .badPayload("has a sample with a frame that is not in the profile")
                }
                let parent = node
                node = Int(nodes.number(for: SIMD2(Int32(parent), Int32(index))))
                guard node == thread.nodes.count else { continue }
                var frame = frames[Int(index)]
                // The profiler writes the address of the call, and not the one to return to.
                frame.isExact = true
                thread.nodes.append(WrittenThread.Node(parent: parent, frame: frame, samples: 0))
            }
            if node >= 0 { thread.nodes[node].samples += 1 }
        }
        var event = identity.event(.profile)
        event.sampledDuration = profile?["duration"]?.unsigned.map { Double($0) / 1e9 }
        event.setStacks([thread])
        event.blamedThread = 0
        return event
    }

    private func ending() throws(ReadError) -> Event {
        var crash = Crash(identity: identity)
        (crash.threads, crash.crashedThread) = try threads()
        crash.exceptionType = Line(
            [error?["mach"]?["exception_name"], error?["signal"]?["name"]].compactMap { $0?.string }.joined(
                separator: " "
            ).utf8)
        crash.exceptionCode = error?["mach"]?["code"]?.unsigned
        crash.exceptionName =
            error?["nsexception"]?["name"]?.string
            ?? error?["cpp_exception"]?["name"]?.string.map(CXXType.name(ofMangled:))
        if crash.exceptionName != nil {
            crash.exceptionReason = (error?["nsexception"]?["reason"] ?? error?["reason"])?.string
        }
        if let code = error?["exit_reason"]?["code"]?.unsigned { crash.termination = [Line("Code \(code)".utf8)] }
        if error?["mach"]?["exception"]?.unsigned == 1, error?["address"]?.unsigned == 0 {
            crash.memoryRegion = Crash.nullRegion
        }
        crash.information = file["binary_images"].list.flatMap {
            [$0["crash_info_message"], $0["crash_info_message2"]]
        }
        .compactMap { $0?.text }.flatMap { Array($0.bytes).split(separator: UInt8(ascii: "\n")) }
        let thrown = file["crash"]?["last_exception_backtrace"]?["contents"].list ?? []
        if !thrown.isEmpty { crash.exceptionStack = try WrittenThread(innermostFirst: thrown.map(frame)) }
        crash.isOutOfStack = crash.crashedThread.flatMap { listedThreads[$0]["stack"]?["overflow"]?.isTrue } ?? false

        var event = crash.event()
        if let inferred = inferredEnding {
            event.termination = inferred
            event.kind = inferred.kind
            event.blamedThread = inferred.reason == .watchdog ? event.threads.indices.first : nil
        }
        return event
    }

    /// KSCrash writes some endings from what it knew beforehand, with a signal and a code that the system never gave.
    private var inferredEnding: Termination? {
        var ending = Termination(statedReason: .watchdog)
        if error?["type"]?.string == "deadlock" {
            ending.inference = "KSCrash ended the app, because its main thread did not answer in time."
        } else if error?["hang"] != nil {
            let length = hangDuration.flatMap { $0 >= 1 ? " for \(Int($0)) s or more" : nil } ?? ""
            ending.inference = "KSCrash saw the main thread hang\(length), and the app ended before the hang did."
        } else if let memory = error?["memory_termination"] {
            let isOwn = ["critical", "terminal"].contains(memory["memory_level"]?.string)
            ending.statedReason = isOwn ? .memoryLimit : .memoryPressure
            ending.inference =
                "The app ended with no crash, after KSCrash saw \(isOwn ? "it near its memory limit" : "the system short of memory")."
        }
        return ending.inference == nil ? nil : ending
    }

    // MARK: Stacks

    private var listedThreads: [JSONValue] { file["crash"]?["threads"].list ?? [] }

    private func threads() throws(ReadError) -> (all: [WrittenThread], marked: Int?) {
        let listed = listedThreads
        try Crash.check(threadCount: listed.count)
        let all = try listed.map { thread throws(ReadError) in
            try WrittenThread(
                name: (thread["name"] ?? thread["dispatch_queue"])?.string,
                innermostFirst: thread["backtrace"]?["contents"].list.map(frame) ?? [])
        }
        return (all, listed.firstIndex { $0["crashed"]?.isTrue == true })
    }

    private func frame(_ written: JSONValue) -> WrittenFrame {
        let address = written["instruction_addr"]?.address
        var frame = images.frame(
            at: address, start: written["object_addr"]?.address, path: written["object_name"]?.string)
        frame.binary.id = frame.binary.id ?? written["object_uuid"]?.text.flatMap { BuildID(stated: $0.bytes) }
        frame.name(written["symbol_name"]?.string ?? "", at: address, startingAt: written["symbol_addr"]?.address)
        return frame
    }
}

extension WrittenFrame {
    /// For a reporter that gives the address of the nearest symbol, and not the distance to it.
    mutating func name(
        _ function: String, at address: UInt64?, startingAt start: UInt64?, file: String? = nil, line: Int? = nil
    ) {
        var distance: UInt64?
        if let address, let start, start > 0, address >= start { distance = address - start }
        if let distance, let offset, distance > offset { return }
        // A symbol at the very start of the image is its header, whatever it is called.
        name(
            distance != nil && distance == offset ? "<redacted>" : function, distance: distance, file: file, line: line)
    }
}
