extension ReportDimension {
    package static let app = ReportDimension(
        name: "app", title: "App", scope: .account,
        prompt: Prompt(placeholder: "ID", help: "Only this bundle id.", example: ""),
        value: { $0.release.app })

    package static let release = ReportDimension(
        name: "release", title: "Release", scope: .account,
        prompt: Prompt(
            placeholder: "RELEASE", help: "Only 2.1.0 (all its builds), 2.1.0+210, latest or previous.", example: ""),
        value: { $0.release.name },
        matches: { pattern, context in
            let names = [context.release.version, context.release.name].compactMap(\.self)
            return names.contains(where: Glob(pattern).matches)
        })

    package static let channel = ReportDimension(
        name: "channel", title: "Channel", scope: .account,
        prompt: Prompt(
            placeholder: "CHANNEL", help: "Only these builds: appStore, testFlight or development.",
            choices: Channel.allCases.map(\.rawValue)),
        value: { $0.release.channel.rawValue })

    package static let source = ReportDimension(
        name: "source", title: "Source", scope: .account,
        prompt: Prompt(
            placeholder: "SOURCE",
            help:
                "Only this source: metrickit, system, monitor, sentry, kscrash, crashlytics, appStoreConnect, instruments or profiler.",
            choices: Source.allCases.filter { $0.name == $0.rawValue }.map(\.name)),
        value: { $0.source.name })

    package static let device = ReportDimension(
        name: "device", title: "Device", scope: .attribute,
        prompt: Prompt(placeholder: "MODEL", help: "Only this model: iPhone15,2 or 'iPad*'.", example: "iPhone15,2"),
        value: { $0.device }, assign: { $0.device = $1 })

    package static let os = ReportDimension(
        name: "os", title: "OS", scope: .attribute,
        prompt: Prompt(placeholder: "OS", help: "Only this system: 18, 18.5, macOS or 'iOS 26'.", example: "18.5"),
        value: { $0.os?.description }, assign: { $0.os = $1.map(OSVersion.init) },
        matches: { pattern, context in
            context.os.map { OSVersion(pattern).covers(OSVersion($0.description)) } ?? false
        })

    package static let region: ReportDimension = .attribute(
        "region", title: "Region",
        prompt: Prompt(placeholder: "REGION", help: "Only devices set to this region, such as US.", example: "US"))

    /// It chooses among events. Metric payloads have no kind, and always pass.
    package static let kind = ReportDimension(
        name: "kind", title: "Kind", scope: .kind,
        prompt: Prompt(
            placeholder: "KIND",
            help: "Only events of this kind: \(Kind.allCases.map(\.rawValue).joined(separator: ", ")).",
            choices: Kind.allCases.map(\.rawValue)),
        value: { _ in nil })

    /// The day, in UTC, on which a payload's period begins. `--since` and `--until` filter by it.
    package static let day = ReportDimension(name: "day", title: "Day", scope: .day, prompt: nil, value: { _ in nil })

    static let labelPrefix: String = "label:"

    /// Each key of the app's own labels is a dimension.
    package static func label(_ key: String) -> ReportDimension {
        .attribute(labelPrefix + key, title: key, prompt: nil)
    }

    package var labelKey: String? {
        name.hasPrefix(Self.labelPrefix) ? String(name.dropFirst(Self.labelPrefix.count)) : nil
    }
}

extension OSVersion {
    /// Whether this platform, number or both take in another version, as `18` does `iOS 18.5`.
    fileprivate func covers(_ other: OSVersion) -> Bool {
        let isOnPlatform = platform.isEmpty || platform.lowercased() == other.platform.lowercased()
        return isOnPlatform && (number.isEmpty || (other.number + ".").hasPrefix(number + "."))
    }
}
