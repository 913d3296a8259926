import HangarModel

/// All that is known about one cause in one group. Shares are of the cause.
package struct CauseDetail: Sendable {
    /// How many of the group's events on one device model or OS the cause is in.
    package struct Spread: Sendable {
        package let name: String
        package let events: Int
        package let groupEvents: Int
    }

    package struct Line: Sendable {
        package let line: SourceLine
        package let releases: [Release]
    }

    /// Its `releases` are all those of the group, with zeros for the ones that lack it.
    package let cause: Cause
    /// The callers under which the report lists some or all of this function's time.
    package let listedUnder: [Label]
    /// Chains of app functions, innermost first. An empty one means that the system called it.
    package let callers: [Portion<[String]>]
    /// The libraries in which the time was spent; nil for the app's own code.
    package let libraries: [Portion<String?>]
    package let lines: [Portion<Line>]
    package let devices: [Spread]
    package let systems: [Spread]

    private static let chainLimit: Int = 8

    init?(_ label: Int32, in ranking: Ranking) {
        let profile: Profile = ranking.profile
        let labels: Interner<Label> = profile.table.labels
        let isOwn: (Int32) -> Bool = { profile.trie.label(of: $0) == label }
        let counts: (Int32) -> Bool = { $0 >= 0 && (isOwn($0) || ranking.ownerLabel(of: $0) == label) }
        guard let ledger = ranking.ledgers({ counts($0) ? label : nil }).first else { return nil }

        var owners: Set<Int32> = []
        var chains: [[String]: Weight] = [:]
        var inLibraries: [String?: Weight] = [:]
        for tally in profile.tallies where counts(tally.blamed) {
            owners.insert(ranking.ownerLabel(of: tally.blamed))
            let node: Int32 = isOwn(tally.blamed) ? tally.blamed : ranking.rollUp.owners[Int(tally.blamed)]
            let chain: [String] = sequence(first: node) { $0 < 0 ? nil : ranking.rollUp.callers[Int($0)] }
                .dropFirst().prefix(Self.chainLimit).filter { $0 >= 0 }.map { labels[profile.trie.label(of: $0)].title }
            chains[chain, default: .zero] += tally.weight
            let top = labels[label].role == .systemCrash ? -1 : tally.blamed
            inLibraries[ranking.library(at: tally.leaf, below: top), default: .zero] += tally.weight
        }
        var byLine: [SourceLine: Weight] = [:]
        var releases: [SourceLine: [Release]] = [:]
        for (place, weight) in ledger.lines {
            byLine[place.line, default: .zero] += weight
            releases[place.line, default: []].append(place.release)
        }

        var cause = ledger.cause(in: ranking)
        cause.releases = cause.releases.filled(to: ranking.releases)
        self.cause = cause
        listedUnder = owners.subtracting([label]).map { labels[$0] }.sorted { $0.causeID < $1.causeID }
        callers = chains.portions(of: ledger.weight) { $0.joined(separator: "\n") }
        libraries = inLibraries.portions(of: ledger.weight) { $0 ?? "" }
        lines = byLine.portions(of: ledger.weight, name: \.sortKey).map {
            Portion(
                item: Line(line: $0.item, releases: ranking.order.sorted(releases[$0.item, default: []])),
                share: $0.share)
        }
        devices = Self.spread(ledger, in: profile) { $0.device }
        systems = Self.spread(ledger, in: profile) { $0.os?.description }
    }

    private static func spread(_ ledger: CauseLedger, in profile: Profile, by name: (Context) -> String?) -> [Spread] {
        let names: [String] = profile.contexts.values.map { name($0) ?? "unknown" }
        var all: [String: Int] = [:]
        var own: [String: Int] = [:]
        for event in profile.events { all[names[Int(event.context)], default: 0] += 1 }
        for (context, count) in ledger.eventsByContext { own[names[Int(context)], default: 0] += count }
        return own.map { Spread(name: $0.key, events: $0.value, groupEvents: all[$0.key] ?? 0) }
            .sorted { ($1.events, $0.name) < ($0.events, $1.name) }
    }
}
