import HangarModel

/// Adds up the samples and events of one cause.
struct CauseLedger {
    struct LineInRelease: Hashable {
        let line: SourceLine
        let release: Release
    }

    let label: Int32
    private(set) var weight: Weight = .zero
    private(set) var lines: [LineInRelease: Weight] = [:]
    var eventsByContext: [Int32: Int] = [:]

    private var releases: [Release: Weight] = [:]
    private var evidence: DiagnosisLedger = DiagnosisLedger()
    private var endings: [String: Weight] = [:]
    private var messages: [String: Weight] = [:]
    private var dependencies: [Dependency: Weight] = [:]
    private var cycles: [[String]: Weight] = [:]
    private var callees: [Int32: Weight] = [:]

    /// A message often has an address or an index in it, so that each report's is different.
    private static let mostMessages: Int = 5

    init(label: Int32) {
        self.label = label
    }

    mutating func add(_ tally: Profile.Tally, seen: PatternMatcher.Match, in profile: Profile) {
        let circumstance: Profile.Circumstance = profile.circumstances[tally.circumstance]
        let blamed: Int32 = profile.trie.label(of: tally.blamed)
        weight += tally.weight
        releases[circumstance.release, default: .zero] += tally.weight
        if blamed == label {
            let line: LineInRelease = LineInRelease(
                line: profile.table.lines[tally.line], release: circumstance.release)
            if line.line.file != nil { lines[line, default: .zero] += tally.weight }
        } else {
            callees[blamed, default: .zero] += tally.weight
        }
        evidence.add(tally.weight, seen: seen, in: circumstance)
        if let ending = circumstance.ending { endings[ending, default: .zero] += tally.weight }
        if let message = circumstance.message { messages[message, default: .zero] += tally.weight }
        if let cycle = circumstance.cycle { cycles[cycle, default: .zero] += tally.weight }
        if let dependency = Self.dependency(of: tally, in: profile) {
            dependencies[dependency, default: .zero] += tally.weight
        }
    }

    func cause(in ranking: Ranking) -> Cause {
        let profile = ranking.profile
        let labels = profile.table.labels
        let parts = Array(weights: releases, events: eventsByContext, in: ranking)
        return Cause(
            id: labels[label].causeID, group: profile.group, label: labels[label],
            line: mainLine(in: ranking.order) ?? profile.table.files[label].map { SourceLine(file: $0, line: nil) },
            events: eventsByContext.values.reduce(0, +), weight: weight.double, share: weight.share(of: profile.total),
            releases: parts, recent: parts.filled(to: ranking.recentReleases), isConfined: ranking.isConfined(parts),
            diagnosis: evidence.diagnosis,
            endings: endings.portions(of: weight) { $0 },
            messages: Array(messages.portions(of: weight) { $0 }.prefix(Self.mostMessages)),
            dependencies: dependencies.portions(of: weight) { "\($0.name) \($0.isPackage)" },
            dependency: profile.table.dependencies[label],
            cycle: cycles.portions(of: weight) { $0.joined() }.first?.item,
            rolledUp: callees.portions(of: profile.total) { labels[$0].causeID }.map {
                Portion(item: labels[$0.item], share: $0.share)
            })
    }

    /// The innermost package among the frames that were passed over, from the leaf to the blamed function.
    private static func dependency(of tally: Profile.Tally, in profile: Profile) -> Dependency? {
        guard !profile.table.dependencies.isEmpty else { return nil }
        return profile.trie.path(from: tally.leaf, below: tally.blamed).lazy
            .compactMap { profile.table.dependencies[profile.trie.label(of: $0)] }.first
    }

    private func mainLine(in order: ReleaseOrder) -> SourceLine? {
        let exact = lines.filter { $0.key.line.line != nil }
        let known = exact.isEmpty ? lines : exact
        let newest = Set(known.keys.map(\.release)).max(by: order.isOlder)
        return known.filter { $0.key.release == newest }.portions(of: weight) { $0.line.sortKey }.first?.item.line
    }
}

extension SourceLine {
    var sortKey: String { "\(file ?? ""):\(UInt64(line ?? 0).paddedHex)" }
}
