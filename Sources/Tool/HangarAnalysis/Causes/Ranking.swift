import HangarModel

/// Turns a finished profile, or a slice of one, into ranked causes.
final class Ranking {
    let profile: Profile
    let tallies: [Profile.Tally]
    let clusters: [Profile.Cluster]
    let releases: ReleaseTotals
    let rollUp: CalleeRollUp
    /// For each label on the profile's chains that has a file or a package, the preferred function with that label.
    let functions: [Int32: Int32]

    init(_ profile: Profile, order: ReleaseOrder, keepsCells: Bool = false) {
        self.profile = profile
        tallies = profile.tallies
        clusters = profile.clusters
        releases = ReleaseTotals(profile, order: order, keepsCells: keepsCells).counting(tallies, clusters)
        let chains = Chains(profile)
        rollUp = CalleeRollUp(profile, chains: chains, tallies: tallies, releases: releases)
        let table = profile.table
        let candidates = chains.functions.lazy.filter(table.hasHome).map { (table.label(ofFunction: $0), $0) }
        functions = Dictionary(candidates) { table.function($1).isPreferred(to: table.function($0)) ? $1 : $0 }
    }

    /// A slice has the roll-up of the whole, so that a cause's slices add up to the cause.
    private init(sliceOf whole: Ranking, tallies: [Profile.Tally], clusters: [Profile.Cluster]) {
        profile = whole.profile
        self.tallies = tallies
        self.clusters = clusters
        releases = whole.releases.counting(tallies, clusters)
        rollUp = whole.rollUp
        functions = whole.functions
    }

    private(set) lazy var summary: GroupSummary = summary(causeLimit: .max)

    func slices(by dimension: ReportDimension) -> [(value: SliceValue, ranking: Ranking)] {
        let (values, places) = profile.sliceValues(by: dimension)
        var slices = values.map { (value: $0, tallies: [Profile.Tally](), clusters: [Profile.Cluster]()) }
        for tally in tallies { slices[places[Int(tally.key)]].tallies.append(tally) }
        for cluster in clusters { slices[places[Int(cluster.key)]].clusters.append(cluster) }
        return slices.map { ($0.value, Ranking(sliceOf: self, tallies: $0.tallies, clusters: $0.clusters)) }
    }

    /// With only the heaviest causes, up to a limit.
    func summary(causeLimit: Int) -> GroupSummary {
        let table = profile.table
        let (ledgers, unattributed) = ledgers(listing: rollUp.ownerLabels)
        // Ties are settled by name, which is slow, so the causes that are too light to be listed are set aside first.
        let causeWeights = ledgers.map(\.weight)
        let least = causeLimit < ledgers.count ? causeWeights.sorted()[ledgers.count - causeLimit] : .zero
        let ranked = ledgers.indices.filter { causeWeights[$0] >= least }.sorted {
            causeWeights[$0] == causeWeights[$1]
                ? ledgers[$0].isRanked(before: ledgers[$1], in: table) : causeWeights[$0] > causeWeights[$1]
        }

        var parts: [String: Weight] = [:]
        var diagnosis = DiagnosisLedger()
        for (evidence, weight) in unattributed.weightsByEvidence(in: table) {
            parts[evidence.circumstance.reasonForNoCause ?? evidence.library ?? "no stack", default: .zero] += weight
            diagnosis.add(weight, with: evidence)
        }

        let whole = wholeByRelease()
        return GroupSummary(
            group: profile.group, events: releases.events, weight: releases.total.double, releases: whole.parts,
            days: whole.days, exitReasons: exitReasons,
            causes: ranked.prefix(causeLimit).concurrentMap { ledgers[$0].cause(in: self) }, causeCount: ledgers.count,
            unattributed: unattributed.weight.share(of: releases.total),
            unattributedReleases: releases.parts(of: unattributed.tallies, events: unattributed.events).parts,
            unattributedParts: parts.portions(of: releases.total) { $0 }, unattributedDiagnosis: diagnosis.diagnosis)
    }

    /// The whole group's part in each release, and the days on which each release had events.
    private func wholeByRelease() -> (parts: [Cause.InRelease], days: [Release: ReportingDays]) {
        var events = [Int](repeating: 0, count: profile.keys.count)
        for cluster in clusters { events[Int(cluster.key)] += cluster.sightings.events }
        var days: [Release: ReportingDays] = [:]
        for (key, count) in zip(profile.keys, events) where count > 0 {
            days[key.context.release, default: ReportingDays()].add(key.day, payloads: count)
        }
        var weights = [Weight](repeating: .zero, count: events.count)
        for tally in tallies { weights[Int(tally.key)] += tally.weight }
        let keys = events.indices.filter { events[$0] > 0 }
        let whole = releases.parts(
            of: keys.map { Profile.Tally(node: -1, line: -1, evidence: -1, key: Int32($0), weight: weights[$0]) },
            events: keys.map { (Int32($0), events[$0]) })
        return (whole.parts, days)
    }

    private var exitReasons: Set<ExitReason> {
        guard profile.group.kind.unit == .events else { return [] }
        let evidence = Set(tallies.lazy.map(\.evidence))
        return Set(evidence.compactMap { profile.table.evidence[$0].circumstance.reason })
    }

    /// A ledger for each label in `listing`, which has one for each node or -1 to leave it out, and one for what is unattributed.
    func ledgers(listing: [Int32]) -> (causes: [CauseLedger], unattributed: CauseLedger) {
        var places = RowInterner<SIMD2<Int32>>()
        var ledgers = [CauseLedger(label: -1)]
        func place(of node: Int32) -> Int? {
            guard node >= 0 else { return 0 }
            let label = listing[Int(node)]
            guard label >= 0 else { return nil }
            let place = Int(places.number(for: SIMD2(label, 0))) + 1
            if place == ledgers.count { ledgers.append(CauseLedger(label: label)) }
            return place
        }

        for tally in tallies {
            if let place = place(of: tally.node) { ledgers[place].add(tally) }
        }
        let nodes = profile.clusterNodes
        let installs = profile.installs
        var lastCluster = [Int](repeating: -1, count: ledgers.count)
        for (number, cluster) in clusters.enumerated() {
            for index in cluster.nodes {
                guard let place = place(of: nodes[Int(index)]), lastCluster[place] != number else { continue }
                lastCluster[place] = number
                ledgers[place].add(cluster, installs: installs)
            }
        }
        let unattributed = ledgers.removeFirst()
        return (ledgers, unattributed)
    }
}
