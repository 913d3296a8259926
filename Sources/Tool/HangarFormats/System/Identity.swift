import HangarModel

/// Which process a report is about, and when. The first part of a report that states a fact settles it.
struct Identity {
    var source: Source = .system
    var bugType: String?
    var incident: String?
    var process: String?
    var pid: UInt64?
    /// The build id of the process's own executable.
    var executableID: BuildID?
    var bundleID: String?
    var version: String?
    var build: String?
    var device: String?
    var os: OSVersion?
    var date: Timestamp?
    var channel: Channel = .appStore

    private static let testFlight: String = "com.apple.TestFlight"

    init() {}

    /// From the first line of an `.ips` file.
    init(header: JSONValue) {
        bugType = header["bug_type"]?.string
        incident = header["incident_id"]?.string
        process = (header["app_name"] ?? header["name"])?.string
        executableID = header["slice_uuid"]?.text.flatMap { BuildID(stated: $0.bytes) }
        bundleID = header["bundleID"]?.string
        version = header["app_version"]?.string
        build = header["build_version"]?.string
        os = header["os_version"]?.string.map(OSVersion.init)
        date = header["timestamp"].flatMap(Timestamps.read)
    }

    mutating func add(body: JSONValue) {
        let bundle: JSONValue? = body["bundleInfo"]
        incident = incident ?? body["incident"]?.string
        process = body["procName"]?.string ?? process
        pid = body["pid"]?.unsigned
        bundleID = bundleID ?? bundle?["CFBundleIdentifier"]?.string
        version = version ?? bundle?["CFBundleShortVersionString"]?.string
        build = build ?? bundle?["CFBundleVersion"]?.string
        device = (body["modelCode"] ?? body["product"])?.string
        os = os ?? (body["osVersion"]?["train"] ?? body["build"])?.string.map(OSVersion.init)
        let store = body["storeInfo"]
        if store?["distributorID"]?.string == Self.testFlight || store?["entitledBeta"]?.isTrue == true {
            channel = .testFlight
        }
        note(path: body["procPath"]?.string)
        // The header's date is when the file was written, and a copy of the body alone would lack it.
        date = (body["captureTime"] ?? body["date"]).flatMap(Timestamps.read) ?? date
    }

    /// `mayPutBuildFirst` is for crash reports, which wrote `build (version)` up to iOS 14.
    mutating func add(_ fields: Fields, mayPutBuildFirst: Bool) {
        let named: (before: Line, after: Line)? = fields["process"]?.cut(atLast: "[")
        incident = incident ?? fields["incident identifier"]?.string
        process = (fields["command"] ?? named?.before.trimmed ?? fields["process"])?.string ?? process
        pid = (fields["pid"] ?? named?.after.prefix(while: \.isDigit))?.number
        bundleID = bundleID ?? fields["identifier"]?.string
        device = device ?? fields["hardware model"]?.string
        os = os ?? fields["os version"].map { OSVersion($0.string) }
        date = fields["date/time"].flatMap(Timestamps.parse) ?? date
        if fields["distributor id"]?.string == Self.testFlight || fields["beta"]?.string == "YES"
            || fields["beta identifier"] != nil
        {
            channel = .testFlight
        }
        note(path: fields["path"]?.string)
        guard version == nil, build == nil, let stated = fields["version"] else { return }
        let parts: (before: Line, inside: Line)? = stated.lastBrackets
        version = (parts?.before.trimmed ?? stated).string
        build = parts.flatMap { $0.inside.isEmpty || $0.inside.has(prefix: "???") ? nil : $0.inside.string }
        if mayPutBuildFirst, let first = version, let second = build, putsBuildFirst(first, second) {
            version = second
            build = first
        }
    }

    /// A crash in the Simulator states the Mac's system, and the simulated one only in a message.
    mutating func note(_ message: Line) {
        guard message.has("CoreSimulator"), let runtime = message.cut(at: "Runtime: ") else { return }
        device = "Simulator"
        os = OSVersion(runtime.after.string)
        channel = .development
    }

    /// A program in the Simulator's folders, or in Xcode's build folder, is a developer's own.
    private mutating func note(path: String?) {
        let folders = path?.split(separator: "/") ?? []
        if folders.contains("CoreSimulator") || folders.contains("DerivedData") { channel = .development }
    }

    func event(_ kind: Kind) -> Event {
        let release = Release(app: bundleID ?? process, version: version, build: build, channel: channel)
        var event = Event(
            kind: kind, context: Context(source: source, release: release, device: device, os: os), date: date)
        event.particulars = Particulars()
        return event
    }

    /// The fingerprint leaves out what differs between the JSON, text and symbolicated copies of one report.
    /// The incident id is left to those with no pid or date: macOS's text lacks it, and people blank it.
    func report(_ events: [Event]) -> Report {
        var facts: [String?] = [
            pid == nil || date == nil ? incident?.lowercased() : nil, pid?.description, date?.description,
        ]
        for event in events {
            facts += [event.context.release.app, event.context.release.name, event.kind.rawValue]
            facts += [event.termination?.reason.rawValue, event.weight?.description]
            facts += Set(event.tree.nodes.compactMap(\.frame.offset)).sorted().map(\.description)
        }
        var report = Report(fingerprint: Report.Fingerprint(hashing: facts), events: events)
        report.richness = Report.Rank(ofSystemEvents: events)
        return report
    }

    private func putsBuildFirst(_ first: String, _ second: String) -> Bool {
        guard os?.platform != "macOS" else { return false }
        if first.contains(".") != second.contains(".") { return second.contains(".") }
        return os?.major.map { $0 <= (os?.platform.lowercased().hasPrefix("watch") == true ? 7 : 14) } ?? false
    }
}

extension BuildID {
    /// All zeros stands for an image that the system could not identify.
    init?(stated hex: some Sequence<UInt8>) {
        guard let id = BuildID(hex: hex), id != BuildID(high: 0, low: 0) else { return nil }
        self = id
    }
}
