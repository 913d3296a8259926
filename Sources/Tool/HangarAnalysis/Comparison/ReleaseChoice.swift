import HangarModel

package enum ComparisonError: Error, Equatable, CustomStringConvertible {
    case noData(release: String)
    case onlySimulated(release: String)
    case overlap(base: String, candidate: String, shared: String)
    case severalApps([String?])
    case tolerance(Double)

    /// Whether the request was sound, and the reports lack what it asks about.
    package var isForWantOfData: Bool {
        switch self {
        case .noData, .onlySimulated: true
        case .overlap, .severalApps, .tolerance: false
        }
    }

    package var description: String { description(namingFlagsWith: "--") }

    /// `prefix` goes before the name of a flag, and is empty where that is an address's query item.
    package func description(namingFlagsWith prefix: String) -> String {
        switch self {
        case .noData(let release):
            "there is nothing to compare: no report is from release \(release); `hangar report` lists the releases, and the filters apply to both"
        case .onlySimulated(let release):
            "release \(release) has only Xcode's simulated payloads, which are never compared with real ones"
        case .overlap(let base, let candidate, let shared):
            "\(base) and \(candidate) both take in \(shared); name two releases, or two builds as VERSION+BUILD"
        case .severalApps(let apps):
            "these releases belong to several apps (\(apps.map { $0 ?? "no bundle id" }.joined(separator: ", "))); "
                + "choose one with \(prefix)app"
        case .tolerance(let value):
            "the tolerance must be at least 0% and under 100%, not \(value * 100)%"
        }
    }
}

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
            let first = Dictionary(all.map { (Release(app: $0.app, isSimulated: $0.isSimulated), $0.channel) }) {
                one, _ in one
            }
            return all.filter { $0.channel == first[Release(app: $0.app, isSimulated: $0.isSimulated)] }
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
