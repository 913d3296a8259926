/// Which reports to look at. A report must match one value of each list that is not empty.
package struct Filter: Equatable, Sendable {
    package var apps: [Glob] = []
    /// `2.1.0` for all its builds, or `2.1.0+210`.
    package var releases: [Glob] = []
    /// The releases that `latest` or `previous` stand for, once `resolveAliases` has found them.
    package private(set) var aliasedReleases: Set<Release> = []
    package var channels: [Channel] = []
    package var devices: [Glob] = []
    /// A platform, a number or both. `18` takes in `18.5`.
    package var systems: [OSVersion] = []
    /// Chooses among events; metrics have no kind.
    package var kinds: [Kind] = []
    package var sources: [Source] = []
    /// A payload passes if its period overlaps this one. What has no date fails either of these.
    /// `until` is the first moment left out.
    package var since: Timestamp?
    package var until: Timestamp?

    /// Keeps the payloads that span two versions out of a release's figures. A comparison still counts them.
    package var omitsSpanningPayloads: Bool = false

    package init() {}

    /// Whether `releases` has `latest` or `previous`, which only the history of all releases gives a meaning.
    package var hasAliases: Bool { releases.contains { ReleaseAlias(named: $0.pattern) != nil } }

    /// Whether it takes every release, device, system and source.
    package var admitsEveryContext: Bool {
        (apps + releases + devices).isEmpty && channels.isEmpty && systems.isEmpty && sources.isEmpty
    }

    package mutating func resolveAliases(in history: ReleaseHistory) {
        let aliases = releases.compactMap { ReleaseAlias(named: $0.pattern) }
        aliasedReleases = Set(aliases.flatMap { history.releases(called: $0, within: self) })
    }

    package func admits(_ release: Release) -> Bool {
        let isNamed =
            Self.allows(releases, release.version) || Self.allows(releases, release.name)
            || aliasedReleases.contains(release)
        return isNamed && Self.allows(apps, release.app) && (channels.isEmpty || channels.contains(release.channel))
    }

    package func admits(_ context: Context) -> Bool {
        (sources.isEmpty || sources.contains(context.source))
            && admits(context.release)
            && Self.allows(devices, context.device)
            && (systems.isEmpty || systems.contains { wanted in context.os.map { Self.covers(wanted, $0) } ?? false })
    }

    /// `lastDate` is the period's last second, where it has more than one.
    package func admits(date: Timestamp?, lastDate: Timestamp? = nil) -> Bool {
        guard let date else { return since == nil && until == nil }
        return lastDate ?? date >= since ?? .min && date < until ?? .max
    }

    package func countsInTotals(_ metrics: Metrics) -> Bool { !(omitsSpanningPayloads && metrics.spansVersions) }

    package func admits(_ kind: Kind) -> Bool { kinds.isEmpty || kinds.contains(kind) }

    private static func allows(_ globs: [Glob], _ name: String?) -> Bool {
        globs.isEmpty || globs.contains { glob in name.map(glob.matches) ?? false }
    }

    private static func covers(_ wanted: OSVersion, _ os: OSVersion) -> Bool {
        (wanted.platform.isEmpty || wanted.platform.lowercased() == os.platform.lowercased())
            && (wanted.number.isEmpty || (os.number + ".").hasPrefix(wanted.number + "."))
    }
}
