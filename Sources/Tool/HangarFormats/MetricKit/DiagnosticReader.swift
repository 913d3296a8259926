import HangarModel

extension FieldReader {
    /// The kind of diagnostic under a key of either format. `crash` stands for any termination.
    static func kind(under key: JSONValue.Text) -> Kind? {
        switch key {
        case "hangDiagnostics", "hangDiagnostic": .hang
        case "crashDiagnostics", "crashDiagnostic": .crash
        case "cpuExceptionDiagnostics", "cpuExceptionDiagnostic": .cpu
        case "diskWriteExceptionDiagnostics", "diskWriteExceptionDiagnostic": .diskWrite
        case "appLaunchDiagnostics", "appLaunchDiagnostic": .launch
        case "memoryExceptionDiagnostics", "memoryExceptionDiagnostic": .memory
        default: nil
        }
    }

    /// The kind of an old diagnostic that was saved on its own, which only its metadata's keys tell.
    static func kind(ofMetadata metadata: JSONValue?) -> Kind? {
        metadata?.members.lazy.compactMap { (key: JSONValue.Text, _: JSONValue) -> Kind? in
            switch key {
            case "hangDuration": .hang
            case "launchDuration": .launch
            case "totalCPUTime", "totalSampledTime": .cpu
            case "writesCaused": .diskWrite
            case "exceptionType", "exceptionCode", "signal", "terminationReason": .crash
            default: nil
            }
        }.first
    }

    /// One diagnostic. The old format keeps `facts` and `environment` in one object.
    mutating func event(
        _ kind: Kind?, tree: JSONValue?, facts: JSONValue?, environment: JSONValue?, date: Timestamp?
    ) throws(ReadError) -> Event {
        let written = try WrittenTree(tree)
        let kind: Kind = kind ?? (written.looksSampled ? .profile : .crash)
        var event = Event(kind: kind, context: context(environment), date: date)
        event.binaries = written.binaries
        let states = environment?["states"]?.items.compactMap(Self.label(ofState:)) ?? []
        if let warning = event.context.add(labels: Dictionary(states) { first, _ in first }) { warn(warning) }
        event.context.release.isSimulated = written.binaries.contains { $0.name?.hasPrefix("testBinaryName") ?? false }
        if written.binaries.contains(where: \.isOfDebugBuild) { event.context.release.channel = .development }
        event.signposts = (environment?["signpostData"]?.items.prefix(100).map { $0 } ?? []).map {
            [$0["category"]?.string, $0["name"]?.string].compactMap(\.self).joined(separator: ": ")
        }
        if kind.unit == .events {
            var termination = kind == .memory ? Termination(statedReason: .memoryLimit) : Self.ending(facts)
            // Apple calls a memory exception's tree the one that caused it.
            termination.singlesOutThread =
                termination.reason == .memoryLimit && written.attributedThread != nil
                && (kind == .memory || termination.machException == 11)
            event.kind = termination.kind
            event.termination = termination
            event.threads = written.crashedThreads
            // The watchdog watches the main thread, which comes first.
            event.blamedThread =
                written.attributedThread ?? (event.kind == .watchdog ? event.threads.indices.first : nil)
            event.noteFileLockHolder()
            return event
        }
        event.threads = written.sampledThreads(
            architecture: environment?["platformArchitecture"]?.string, isOrderKnown: kind == .cpu)
        if written.isPerThread, kind != .cpu, kind != .diskWrite {
            event.blamedThread = written.attributedThread ?? (kind == .profile ? nil : event.threads.indices.first)
        } else if event.threads.count > 1 {
            event.threads = [event.tree]
        }
        readSize(of: &event, from: facts)
        return event
    }

    private mutating func readSize(of event: inout Event, from facts: JSONValue?) {
        switch event.kind {
        case .hang: event.duration = measurement(facts?["hangDuration"], .second, for: "hangDuration")
        case .launch: event.duration = measurement(facts?["launchDuration"], .millisecond, for: "launchDuration")
        case .cpu:
            event.duration = measurement(facts?["totalCPUTime"], .second, for: "totalCPUTime")
            event.sampledDuration = measurement(facts?["totalSampledTime"], .second, for: "totalSampledTime")
        case .diskWrite:
            let written: JSONValue? = facts?["writesCaused"] ?? facts?["totalBytesWritten"]
            event.bytesWritten = measurement(written, .byte, for: "the size written")
        default: return
        }
        if event.weight == nil {
            warn("a \(event.kind.rawValue) event has no size, so it is counted but weighs nothing")
        }
    }

    private static func ending(_ facts: JSONValue?) -> Termination {
        var ending = Termination()
        guard let facts else { return ending }
        for (key, value) in facts.members {
            switch key {
            case "signal": ending.signal = value.unsigned.map { Int(clamping: $0) }
            case "exceptionType": ending.machException = value.unsigned.map { Int(clamping: $0) }
            case "exceptionCode": ending.machCode = value.unsigned
            case "terminationReason": value.string.map { ending.read(reason: $0) }
            case "terminationCategory": ending.statedReason = value.text.flatMap(exitReason)
            case "virtualMemoryRegionInfo": ending.memoryRegion = value.string
            case "objectiveCexceptionReason", "objectiveCExceptionReason", "exceptionReason":
                ending.exceptionName = (value["exceptionName"] ?? value["exceptionType"])?.string
                ending.exceptionMessage = value["composedMessage"]?.string
            default: break
            }
        }
        return ending
    }
}
