import HangarModel

/// Finds the builds that two release names stand for.
enum ReleaseChoice {
    /// Neither side is empty, and all are of one app. A name stands for test builds only where the fleet has none by it.
    /// `scope` is the filter that the reports were read with, and `known` are those that it left, oldest first.
    static func releases(named names: Pair<String>, among known: [Release], history: ReleaseHistory, scope: Filter)
        throws -> Pair<[Release]>
    {
        let matched: Pair<[Release]> = names.map { name in
            var filter = scope
            filter[.release] = [name]
            filter.resolveAliases(in: history)
            let all = known.filter { filter.admits($0) }
            // Of each app's builds by that name, only those in the channel of the first are kept.
            return all.filter { release in release.channel == all.first(where: release.isOfSameApp)?.channel }
        }
        let isSimulated: Bool = matched.both.joined().allSatisfy(\.isSimulated)
        let usable: Pair<[Release]> = matched.map { $0.filter { $0.isSimulated == isSimulated } }
        for (name, releases) in zip(names.both, matched.both) where releases.isEmpty {
            throw ComparisonError.noData(release: name)
        }
        for (name, releases) in zip(names.both, usable.both) where releases.isEmpty {
            throw ComparisonError.onlySimulated(release: name)
        }
        let apps: Pair<Set<String?>> = usable.map { Set($0.map(\.app)) }
        let shared: Set<String?> = apps.base.intersection(apps.candidate)
        guard shared.count == 1 else {
            let all: Set<String?> = shared.isEmpty ? apps.base.union(apps.candidate) : shared
            throw ComparisonError.severalApps(all.sorted { $0 ?? "" < $1 ?? "" })
        }
        let chosen: Pair<[Release]> = usable.map { $0.filter { shared.contains($0.app) } }
        if let release = chosen.base.first(where: chosen.candidate.contains) {
            throw ComparisonError.overlap(base: names.base, candidate: names.candidate, shared: release.name)
        }
        return chosen
    }
}

extension Release {
    /// In whichever channel. Xcode's simulated payloads count as another app's.
    func isOfSameApp(as other: Release) -> Bool { app == other.app && isSimulated == other.isSimulated }
}
