package enum ComparisonError: Error, Equatable, CustomStringConvertible {
    case noData(release: String)
    case onlySimulated(release: String)
    case overlap(base: String, candidate: String, shared: String)
    case severalApps([String?])

    /// Whether the request was sound, and the reports lack what it asks about.
    package var isForWantOfData: Bool {
        switch self {
        case .noData, .onlySimulated: true
        case .overlap, .severalApps: false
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
        }
    }
}
