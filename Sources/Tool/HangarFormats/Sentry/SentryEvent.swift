import HangarModel

/// What one of Sentry's events states, and what follows from that.
struct SentryEvent {
    private static let stack: Sieve = .members(
        [],
        [
            "frames": .members(
                [
                    "instruction_addr", "image_addr", "parent_index", "sample_count", "in_app", "function", "symbol",
                    "symbol_addr", "addr_mode", "lineno", "module",
                ], words: ["package", "filename", "abs_path"])
        ])
    private static let exception: Sieve = .members(
        ["type", "thread_id"], words: ["value"],
        [
            "stacktrace": stack,
            "mechanism": .members(
                ["type", "handled"],
                [
                    "meta": .members(
                        [],
                        [
                            "signal": .members(["number", "name"]),
                            "mach_exception": .members(["exception", "name", "code"]),
                        ]),
                    "data": .members(["relevant_address"], words: ["crash_info_messages"]),
                ]),
        ])
    private static let thread: Sieve = .members(["id", "crashed", "main"], words: ["name"], ["stacktrace": stack])

    /// What is kept of an event: no user, request, breadcrumbs, extra data, variables or registers.
    static let sieve: Sieve = .members(
        ["event_id", "timestamp", "platform", "level", "release", "dist", "environment"],
        [
            "contexts": .members(
                [],
                [
                    "app": .members(["app_identifier", "app_version", "app_build", "build_type"]),
                    "device": .members(["model", "simulator"]), "os": .members(["name", "version"]),
                ]),
            "debug_meta": .members(
                [],
                ["images": .members(["debug_id", "uuid", "image_addr", "image_size"], words: ["code_file", "name"])]),
            "exception": exception.orListed(under: "values"), "threads": thread.orListed(under: "values"),
        ])

    private let file: JSONValue
    /// The last one, which is the one that was raised. The others are its causes.
    private let exception: JSONValue?
    private let stacks: SentryStacks
    private var identity = Identity()

    static func isEvent(_ value: JSONValue) -> Bool {
        if value["event_id"] != nil {
            return value["exception"] ?? value["platform"] ?? value["sdk"] ?? value["threads"] != nil
        }
        return value["exception"]?["values"] != nil
    }

    init(_ file: JSONValue) {
        self.file = file
        let exceptions = SentryStacks.values(of: file["exception"])
        exception = exceptions.last { $0["mechanism"] != nil } ?? exceptions.last
        stacks = SentryStacks(event: file, exception: exception)

        let (app, device, os) = (file["contexts"]?["app"], file["contexts"]?["device"], file["contexts"]?["os"])
        identity.source = .sentry
        identity.bundleID = app?["app_identifier"]?.string
        identity.version = app?["app_version"]?.string
        identity.build = app?["app_build"]?.string
        // Sessions have only the release's name, so that comes first, and the two agree.
        identity.add(sentryRelease: file["release"]?.string)
        identity.process = stacks.appName
        identity.device = device?["model"]?.string
        identity.os = os?["version"]?.string.map { OSVersion(platform: os?["name"]?.string ?? "", number: $0) }
        identity.date = file["timestamp"].flatMap(Timestamps.read)
        identity.channel =
            Channel(buildType: app?["build_type"]?.string) ?? Channel(sentryEnvironment: file["environment"]?.string)
        if device?["simulator"]?.isTrue == true { identity.channel = .development }
    }

    func report(warnings: inout [String]) throws(ReadError) -> Report {
        let event = try event(warnings: &warnings)
        warnings += mismatches
        let id = file["event_id"]?.string.map {
            Report.Fingerprint(hashing: ["event", $0.lowercased().filter { $0 != "-" }])
        }
        var report = Report(fingerprint: id ?? file.fingerprint, events: [event])
        let detail: UInt64 = file["mxdiagnostic"] != nil ? 2 : file["flamegraph"] != nil ? 1 : 0
        report.richness = Report.Rank(
            richness: detail << 20 + UInt64(min(event.names.count, 1 << 19)), content: file.fingerprint)
        return report
    }

    /// Where the SDK's settings keep an event apart from its sessions, or from the same app's other reports.
    private var mismatches: [String] {
        var warnings: [String] = []
        let app = file["contexts"]?["app"]
        if identity.channel == .testFlight, Channel(sentryEnvironment: file["environment"]?.string) == .appStore {
            warnings.append(
                "is from TestFlight, whose sessions count as the App Store's until the SDK's environment is testflight")
        }
        let stated = [
            (app?["app_identifier"]?.string, identity.bundleID), (app?["app_version"]?.string, identity.version),
        ]
        if stated.contains(where: { $0 != nil && $0 != $1 }) {
            warnings.append(
                "has a release that is not BUNDLE-ID@VERSION+BUILD, so it is listed apart from the app's other sources")
        }
        return warnings
    }

    private var mechanism: String { exception?["mechanism"]?["type"]?.string ?? "" }
    private var type: String { exception?["type"]?.string ?? "" }
    private var value: Line { exception?["value"]?.text.map { Line($0.bytes) } ?? [] }

    private func event(warnings: inout [String]) throws(ReadError) -> Event {
        switch mechanism.lowercased() {
        case "mx_hang_diagnostic": return try relayed(.hang, warnings: &warnings)
        case "mx_cpu_exception": return try relayed(.cpu, warnings: &warnings)
        case "mx_disk_write_exception": return try relayed(.diskWrite, warnings: &warnings)
        case "mxcrashdiagnostic": return try relayed(.crash, warnings: &warnings)
        case "apphang": return try appHang()
        case "watchdog_termination", "out_of_memory": return unexplainedKill()
        default:
            let handled = exception?["mechanism"]?["handled"]
            guard handled.map({ !$0.isTrue }) ?? (file["level"]?.string == "fatal" && exception != nil) else {
                throw .notKept("a Sentry event of a handled error or a message")
            }
            return try crash(identity).event()
        }
    }

    // MARK: What the SDK saw itself

    private func crash(_ identity: Identity) throws(ReadError) -> Crash {
        var crash = Crash(identity: identity)
        (crash.threads, crash.crashedThread) = try stacks.threads()
        let (meta, data) = (exception?["mechanism"]?["meta"], exception?["mechanism"]?["data"])
        // MetricKit's numbers come as text: `MachException Type:Optional(1) Code:Optional(0) Signal:Optional(11)`.
        let stated: (String) -> UInt64? = {
            value.cut(at: $0)?.after.firstWord.drop { !$0.isDigit }.prefix(while: \.isDigit).number
        }
        let isRelayed = identity.source == .sentryMetricKit
        let machException = (isRelayed ? stated("Type:") : meta?["mach_exception"]?["exception"]?.unsigned).map {
            Int(clamping: $0)
        }
        let signal = (isRelayed ? stated("Signal:") : meta?["signal"]?["number"]?.unsigned).map { Int(clamping: $0) }
        let names = [
            meta?["mach_exception"]?["name"]?.string ?? machException.map { SystemCodes.machException($0).name },
            meta?["signal"]?["name"]?.string ?? signal.map { SystemCodes.signal($0).name }, type,
        ]
        crash.exceptionType = Line(names.compactMap(\.self).joined(separator: " ").utf8)
        crash.exceptionCode = meta?["mach_exception"]?["code"]?.unsigned
        if type == "EXC_BAD_ACCESS", data?["relevant_address"]?.address == 0 { crash.memoryRegion = Crash.nullRegion }
        guard !isRelayed else { return crash }

        if ["mach", "signal"].contains(mechanism) || type.hasPrefix("EXC_") || type.hasPrefix("SIG") {
            // For a signal the value is a failed check's message, or else strings that registers happened to point to.
            let isMessage = ["Fatal error", "failed"].contains(where: value.has(_:))
            let messages = (data?["crash_info_messages"]).list.compactMap(\.text).map { Line($0.bytes) }
            crash.information = (isMessage ? [value] : messages).flatMap { $0.split(separator: UInt8(ascii: "\n")) }
        } else if type == "C++ Exception", let (name, reason) = value.cut(at: ": ") {
            crash.exceptionName = CXXType.name(ofMangled: name.prefix(2000).string)
            crash.exceptionReason = reason.prefix(2000).string
        } else if !type.isEmpty {
            crash.exceptionName = type
            crash.exceptionReason = value.isEmpty ? nil : value.prefix(2000).string
        }
        return crash
    }

    private func appHang() throws(ReadError) -> Event {
        let isFatal = type.hasPrefix("Fatal")
        var event = identity.event(isFatal ? .watchdog : .hang)
        let (threads, marked) = try stacks.threads()
        event.setStacks(threads)
        event.blamedThread = marked ?? threads.indices.first
        guard !isFatal else {
            event.termination = Termination(statedReason: .watchdog)
            event.termination?.inference =
                "Sentry saw the main thread hang, and the watchdog or the user ended the app before the hang did."
            return event
        }
        let least = value.cut(at: "at least ")?.after
        let range = value.cut(at: "between ")?.after
        if let low = range?.quantity?.value, let high = range?.cut(at: " and ")?.after.quantity?.value {
            event.duration = (low + high) / 2
        } else if let (amount, unit) = least?.quantity {
            event.duration = unit == "m" ? amount / 1000 : amount
        }
        event.hangType = type.isEmpty ? nil : type + (least == nil ? "" : ", at least that long")
        return event
    }

    private func unexplainedKill() -> Event {
        var ending = Termination(statedReason: .unknown)
        ending.watchdog = Termination.Watchdog()
        ending.inference =
            "The app ended on screen with no crash report, update or restart to explain it. Sentry calls that a watchdog "
            + "termination, but it may as well have been for memory."
        var event = identity.event(ending.kind)
        event.termination = ending
        return event
    }

    // MARK: What it passes on from MetricKit

    private func relayed(_ kind: Kind, warnings: inout [String]) throws(ReadError) -> Event {
        var identity = identity
        identity.source = .sentryMetricKit
        if let diagnostic = file["mxdiagnostic"] {
            return try event(kind, in: diagnostic, identity: identity, warnings: &warnings)
        }
        if kind == .crash {
            var crash = try crash(identity)
            crash.threads = crash.threads.map(\.withLoaderOutermost)
            return crash.event()
        }
        var event = identity.event(kind)
        event.particulars = nil
        let tree =
            if let graph = file["flamegraph"] { try SentryFlameGraph(graph).tree() } else { try stacks.flatTree() }
        event.binaries = tree.binaries
        event.threads = tree.sampledThreads(architecture: nil, isOrderKnown: kind == .cpu)
        if event.threads.count > 1 { event.threads = [event.tree] }

        // The SDK writes these in American English, whatever the device's language.
        var text = MeasurementText()
        text.region = "US"
        func amount(_ key: String, _ unit: UnitWord) -> Double? {
            let words = value.cut(at: key + ":").map { $0.after.cut(at: " total")?.before ?? $0.after }
            return words?.trimmed.withUnsafeBytes { text.read($0, usual: unit) }.flatMap { $0 <= 0x1p64 ? $0 : nil }
        }
        event.duration = amount("hangDuration", .second) ?? amount("totalCPUTime", .second)
        event.sampledDuration = amount("totalSampledTime", .second)
        event.bytesWritten = amount("totalWritesCaused", .byte)
        if event.weight == nil {
            warnings.append("a \(kind.rawValue) event has no size, so it is counted but weighs nothing")
        }
        return event
    }

    /// The diagnostic has the version that really had the fault. The event has the one that was running a day later.
    private func event(_ kind: Kind, in diagnostic: JSONValue, identity: Identity, warnings: inout [String])
        throws(ReadError) -> Event
    {
        var fields = FieldReader()
        let metadata = diagnostic["diagnosticMetaData"]
        var event = try fields.event(
            kind, tree: diagnostic["callStackTree"], facts: metadata, environment: metadata, date: identity.date)
        warnings += fields.takeWarnings()
        let sent = identity.event(kind).context
        event.context.source = .sentryMetricKit
        event.context.release.app = sent.release.app ?? event.context.release.app
        if event.context.release.version == nil {
            event.context.release.version = sent.release.version
            event.context.release.build = sent.release.build
        }
        if event.context.release.channel == .appStore { event.context.release.channel = sent.release.channel }
        event.context.device = event.context.device ?? sent.device
        event.context.os = event.context.os ?? sent.os
        return event
    }
}

extension Sieve {
    /// For a list that may stand alone, or as a member of an object.
    fileprivate func orListed(under key: StaticString) -> Sieve {
        guard case .object(let members) = self else { return self }
        return .object([(key, self)] + members)
    }
}

extension WrittenThread {
    /// Versions of the SDK differ in which end of a crash from MetricKit they put first.
    fileprivate var withLoaderOutermost: WrittenThread {
        guard nodes.last?.frame.binary.isLoader == true, nodes.first?.frame.binary.isLoader == false else {
            return self
        }
        return (try? WrittenThread(name: name, innermostFirst: nodes.map(\.frame))) ?? self
    }
}
