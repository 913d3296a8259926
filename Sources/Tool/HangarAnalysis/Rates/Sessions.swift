import HangarModel

extension [GroupKey: MetricSums] {
    /// Without Sentry's sessions, for each app that has enough metric payloads of another source.
    ///
    /// Sessions come a day sooner than MetricKit's payloads, and from every device. Filling a gap with them would make the
    /// use, and every rate, jump from one day or release to the next.
    var withoutSpareSessions: [GroupKey: MetricSums] {
        guard keys.contains(where: { $0.context.source == .sentry }) else { return self }
        var others: [Release: Int] = [:]
        for (key, sums) in self where key.context.source != .sentry {
            others[key.context.release.owner, default: 0] += sums.payloads
        }
        return filter { key, _ in
            key.context.source != .sentry || others[key.context.release.owner] ?? 0 < ReleaseSummary.fewPayloads
        }
    }
}

extension Summary {
    /// What one source's hangs come to over a release's sessions.
    package struct SessionHangs: Sendable {
        package let release: Release
        package let source: Source
        package let secondsPerHour: Double
    }

    /// For each release whose use is known only from Sentry's sessions, oldest first. An app's are all of one source.
    package var sessionHangs: [SessionHangs] {
        releases.filter { $0.source == .sentry }.compactMap { entry in
            let hangs = [Source.sentry, .sentryMetricKit].lazy.compactMap { source in
                groups.first { $0.group == Group(.hang, in: Context(source: source, release: entry.release)) }
            }
            guard let group = hangs.first, let hours = entry.foregroundHours, hours > 0 else { return nil }
            let seconds = group.releases.first { $0.release == entry.release }?.weight ?? 0
            return SessionHangs(release: entry.release, source: group.group.source, secondsPerHour: seconds / hours)
        }
    }
}
