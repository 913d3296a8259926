import HangarModel

/// Reads the files that `HangarMonitor` writes, as HangarMonitor.docc/ReportFormat.md describes them.
final class MonitorReportReader: FormatReader {
    func read(object: JSONValue) -> ObjectFindings? {
        guard object["hangarMonitor"] != nil else { return nil }
        do throws(ReadError) {
            var report = try MonitorReport(object).report()
            let warnings = report.events.indices.compactMap { index in
                let labels = report.events[index].measurements?.labels ?? [:]
                return report.events[index].context.add(labels: labels)
            }
            return ObjectFindings(
                findings: [.report(report, warnings: warnings)], install: object["origin"]?["install"])
        } catch {
            return ObjectFindings(findings: [.rejected(error)])
        }
    }
}

/// One of the monitor's files.
private struct MonitorReport {
    private static let version: UInt64 = 1

    private static let kinds: [Kind] = [.hang, .backgroundHang, .cpu, .growth]

    private let file: JSONValue
    private let context: Context
    private let date: Timestamp?

    init(_ file: JSONValue) throws(ReadError) {
        guard file["hangarMonitor"]?.unsigned == Self.version else {
            throw .badPayload("is from a newer monitor than this Hangar reads")
        }
        self.file = file
        context = Context(origin: file["origin"])
        date = file["date"]?.amount.flatMap { $0 < 1e11 ? Timestamp($0) : nil }
    }

    /// A hang that goes on is written again and again under one id, and so counts once, at its longest.
    func report() throws(ReadError) -> Report {
        guard let id = file["id"], id.text != nil else { throw .badPayload("is a monitor report with no id") }
        var report = Report(fingerprint: id.fingerprint, metrics: file["summary"].map(metrics))
        if let body = file["event"] { report.events = [try event(body)] }
        report.richness = Report.Rank(richness: Self.richness(of: report), content: content)
        return report
    }

    /// A hash of what was measured.
    private var content: Report.Fingerprint { (file["event"] ?? file["summary"] ?? file).fingerprint }

    /// A finished hang outranks an ongoing one. Then the copy that covers more time wins, in hundredths of a second.
    private static func richness(of report: Report) -> UInt64 {
        let finished: UInt64 = 1 << 27
        let seconds = report.metrics.map(length) ?? report.events.first?.duration ?? 0
        let isOngoing = report.events.first?.measurements?.isOngoing == true
        return UInt64(min(seconds * 100, Double(finished - 1))) + (isOngoing ? 0 : finished)
    }

    private static func length(of summary: Metrics) -> Double {
        (summary.values[.foregroundTime] ?? 0) + (summary.values[.backgroundTime] ?? 0)
    }

    private func event(_ body: JSONValue) throws(ReadError) -> Event {
        let ending: Termination? = body["exit"].map(Self.termination)
        guard let kind = ending?.kind ?? Self.kinds.first(where: { $0.rawValue == body["kind"]?.string }) else {
            throw .badPayload("holds a kind of event that is new to Hangar")
        }
        var event = Event(kind: kind, context: context, date: date)
        event.duration = body["duration"]?.amount
        event.sampledDuration = body["sampledDuration"]?.amount
        event.termination = ending
        event.binaries = Self.list(body["binaries"]).map { binary in
            let id: BuildID? = binary["id"]?.text.flatMap { BuildID(padding: $0.bytes) }
            let place: Binary.Place? = binary["isSystem"].map { $0.isTrue ? .system : .app }
            return Binary(name: binary["name"]?.string, id: id, place: place ?? .unknown)
        }
        if let tree = try Self.tree(body["tree"], binaries: event.binaries.count) {
            event.threads = [tree]
            event.blamedThread = 0
        }

        for thread in Self.list(body["threads"]) {
            if let tree = try Self.tree(thread, binaries: event.binaries.count) { event.threads.append(tree) }
        }
        // A kill is blamed on one tree.
        if ending != nil, event.blamedThread == nil, !event.threads.isEmpty {
            event.threads = [event.threads.reduce(into: CallTree()) { $0.append($1) }]
        }
        var seen = Measurements()
        seen.executor = body["place"]?.string.flatMap { $0 == "task" ? .pool : Executor(rawValue: $0) }
        seen.growth = body["growth"].flatMap(Self.growth)
        let states: [Double] = [body["states"]?["running"], body["states"]?["blocked"], body["states"]?["starved"]]
            .compactMap { $0?.amount }
        if states.count == 3 {
            seen.running = states[0]
            seen.blocked = states[1]
            seen.starved = states[2]
        }
        seen.calls = Self.list(body["calls"]).map {
            Measurements.Call(
                name: $0["name"]?.string ?? "", target: $0["target"]?.string, seconds: $0["seconds"]?.amount ?? 0)
        }
        for (key, value) in Self.members(body["labels"]) { seen.labels[key] = value.string }
        seen.watched = body["watched"]?.string
        seen.expectation = body["expected"].map { $0.string ?? "" }
        seen.isOngoing = body["isOngoing"]?.isTrue ?? false
        seen.lockHolder = try Self.tree(body["lockHolder"], binaries: event.binaries.count)
        event.measurements = seen
        return event
    }

    private static func growth(_ body: JSONValue) -> Growth? {
        guard let from = body["from"]?.amount, let to = body["to"]?.amount, let seconds = body["seconds"]?.amount else {
            return nil
        }
        var growth = Growth(from: from, to: to, seconds: seconds)
        growth.secondsLeft = body["secondsLeft"]?.amount
        for entry in list(body["labels"]) { growth.labels[entry["label"]?.string ?? ""] = entry["bytes"]?.amount }
        return growth
    }

    private static func termination(_ exit: JSONValue) -> Termination {
        let signals: [String: Int] = [
            "SIGINT": 2, "SIGILL": 4, "SIGTRAP": 5, "SIGABRT": 6, "SIGFPE": 8, "SIGBUS": 10, "SIGSEGV": 11,
            "SIGSYS": 12, "SIGTERM": 15, "SIGXCPU": 24,
        ]
        var ending = Termination(
            signal: exit["signal"]?.string.flatMap { signals[$0] },
            statedReason: exit["reason"]?.string.flatMap(ExitReason.init) ?? .unknown)
        ending.inference = exit["basis"]?.string == "reported" ? nil : exit["evidence"]?.string ?? ""
        ending.message = exit["message"]?.string
        ending.isOutOfStack = exit["isOutOfStack"]?.isTrue ?? false
        return ending
    }

    private static func tree(_ tree: JSONValue?, binaries: Int) throws(ReadError) -> CallTree? {
        guard let tree else { return nil }
        var nodes: [CallTree.Node] = []
        var depths: [Int] = []
        for row in list(tree["frames"]) {
            let cells: [JSONValue] = list(row)
            guard cells.count >= 3, let parent = cells[0].number.flatMap(Int.init(exactly:)),
                (-1..<nodes.count).contains(parent),
                let binary = cells[1].unsigned, binary < binaries
            else { throw .badPayload("has a frame whose caller or binary is not in the report") }
            depths.append(parent < 0 ? 1 : depths[parent] + 1)
            guard depths[nodes.count] <= CallTree.depthLimit else { throw .tooDeep }
            nodes.append(
                CallTree.Node(
                    parent: Int32(parent), frame: Frame(binary: Int32(binary), offset: cells[2].unsigned), samples: 0))
        }
        for sample in list(tree["samples"]) {
            guard let frame = sample["frame"]?.unsigned, frame < depths.count, let weight = sample["weight"]?.amount
            else {
                throw .badPayload("has a sample with no frame or weight")
            }
            // A node has one state, so a frame that was seen in another gets a twin.
            var node: CallTree.Node = nodes[Int(frame)]
            let isTaken: Bool = node.samples > 0
            node.samples = weight
            node.state = sample["state"]?.string.flatMap(ThreadState.init)
            if isTaken { nodes.append(node) } else { nodes[Int(frame)] = node }
        }
        return CallTree(nodes: nodes)
    }

    private func metrics(_ summary: JSONValue) -> Metrics {
        var metrics = Metrics(context: context, date: date)
        for (key, value) in Self.members(summary) {
            if let metric = Metric(rawValue: key), metric != .launchTime, metric != .hangRate {
                metrics.values[metric] = value.amount
            }
        }
        let seconds = Timestamp(min(Self.length(of: metrics), 1e11))
        if let date, seconds > 0 { metrics.lastDate = date + seconds }
        metrics.values[.hitchRate] = Self.hitchRate(summary["hitches"])
        metrics.values[.scrollHitchRate] = Self.hitchRate(summary["scrollHitches"])
        metrics.histograms[.hangDuration] = summary["hangs"].map(Self.buckets)
        metrics.histograms[.resumeTime] = summary["resumes"].map(Self.buckets)
        metrics.histograms[.launchTime] = summary["launchTime"]?.amount.map { [Bucket(start: $0, end: $0, count: 1)] }
        for (side, counters) in [
            (Visibility.foreground, summary["foregroundExits"]), (.background, summary["backgroundExits"]),
        ] {
            metrics.exits[side] = Self.members(counters).reduce(into: [:]) { exits, counter in
                if let count = counter.value.unsigned, count > 0 {
                    exits[ExitReason(rawValue: counter.key) ?? .unknown, default: 0].add(saturating: count)
                }
            }
        }
        metrics.signposts = Self.members(summary["signposts"]).flatMap { category, names in
            Self.members(names).map { name, figures in
                var signpost = Signpost(
                    category: category, name: name, count: figures["count"]?.unsigned ?? 0)
                signpost.durations = figures["durations"].map(Self.buckets)
                signpost.hitchRate = Self.hitchRate(figures["hitches"])
                signpost.cpuTime = figures["cpuTime"]?.amount
                return signpost
            }
        }
        return metrics
    }

    private static func hitchRate(_ hitches: JSONValue?) -> Double? {
        guard let late = hitches?["late"]?.amount, let length = hitches?["length"]?.amount, length >= 0.001 else {
            return nil
        }
        return late / length * 1000
    }

    private static func buckets(_ durations: JSONValue) -> [Bucket] {
        members(durations["microseconds"]).compactMap { key, count in
            UInt64(key).map { Bucket(start: Double($0) / 1e6, end: Double($0) / 1e6, count: count.unsigned ?? 0) }
        }.sorted { $0.start < $1.start }
    }

    private static func list(_ value: JSONValue?) -> [JSONValue] { value.map { Array($0.items) } ?? [] }

    private static func members(_ value: JSONValue?) -> [(key: String, value: JSONValue)] {
        value?.members.map { ($0.string, $1) } ?? []
    }
}

extension JSONValue {
    /// A number that can be a length or a size.
    fileprivate var amount: Double? { number.flatMap { (0...0x1p64).contains($0) ? $0 : nil } }
}

extension Context {
    init(origin: JSONValue?) {
        self.init(
            source: .monitor,
            release: Release(
                app: origin?["app"]?.string, version: origin?["version"]?.string, build: origin?["build"]?.string),
            device: origin?["device"]?.string,
            os: origin?["platform"]?.string.map { OSVersion(platform: $0, number: origin?["osVersion"]?.string ?? "") })
        if origin?["isDevelopment"]?.isTrue == true { release.channel = .development }
    }
}

extension BuildID {
    /// A build id may be as short as 8 bytes.
    init?(padding hex: some Collection<UInt8>) {
        self.init(hex: Array(hex) + [UInt8](repeating: UInt8(ascii: "0"), count: max(32 - hex.count, 0)))
    }
}
