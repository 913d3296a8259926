import HangarFleet

/// `Sample/planted.json`: what a report on the whole sample must find.
struct Planted: Encodable {
    struct Release: Encodable {
        let version: String
        let build: String
        let payloads: Int
        let diagnostics: Int
        /// Seconds per foreground hour, as total over total.
        let meanHangRate: Double
    }

    struct Finding: Encodable {
        let kind: String
        let function: String
        let file: String
        let line: Int
        let share: Double
        let weight: Double
        let events: Int
    }

    let releases: [Release]
    /// By kind, then by share.
    private(set) var causes: [Finding] = []
    private(set) var unattributed: [String: Double] = [:]

    init(releases: [Release], tally: CauseTally, sites: [String: Build.Site]) {
        self.releases = releases
        let ranked = Cause.allCases.sorted { tally.share(of: $0) > tally.share(of: $1) }
        for kind in Cause.Kind.allCases {
            for cause in ranked where cause.kind == kind && tally.events(of: cause) > 0 {
                guard let culprit = cause.culprit,
                    let site = sites[culprit.site]
                else {
                    unattributed[kind.rawValue, default: 0] += tally.share(of: cause)
                    continue
                }
                causes.append(
                    Finding(
                        kind: kind.rawValue, function: culprit.function, file: site.file, line: site.line,
                        share: tally.share(of: cause), weight: tally.weight(of: cause), events: tally.events(of: cause))
                )
            }
        }
    }
}
