import HangarModel

/// One cause in one group of events, through its app's releases and days.
package struct CauseHistory {
    /// A release cannot be judged where more of its reports than this are at addresses with no names.
    private static let mostUnnamed: Double = 0.05

    /// Nil where none of its reports is left.
    package let detail: CauseDetail?
    let group: Group
    let rollout: Rollout
    private let binary: String
    private let fleet: FleetHistory
    private let summary: GroupSummary?

    var cause: Cause? { detail?.cause }
    private var parts: [Cause.InRelease] { cause?.releases ?? [] }

    init?(_ detail: CauseDetail, in fleet: FleetHistory) {
        self.init(detail, group: detail.cause.group, binary: detail.cause.label.binary, in: fleet)
    }

    /// For a marked cause whose reports have all been pruned.
    init?(after mark: Mark, in fleet: FleetHistory) {
        guard mark.addresses == nil, let place = mark.place,
            let kind = mark.baseline.flatMap({ Kind(rawValue: $0.kind) }),
            let source = Source(rawValue: place.source), let channel = Channel(rawValue: place.channel)
        else { return nil }
        let group = Group(kind, in: Context(source: source, release: Release(app: place.app, channel: channel)))
        self.init(nil, group: group, binary: place.binary, in: fleet)
    }

    private init?(_ detail: CauseDetail?, group: Group, binary: String, in fleet: FleetHistory) {
        guard let rollout = fleet.rollouts[group.owner] else { return nil }
        self.detail = detail
        self.group = group
        self.binary = binary
        self.rollout = rollout
        self.fleet = fleet
        summary = fleet.fold.ranking(of: group, order: fleet.order)?.summary
    }

    var place: Mark.Place {
        Mark.Place(app: group.app, channel: group.owner.channel.rawValue, source: group.source.rawValue, binary: binary)
    }

    /// Its reports in some releases: on all their days, unless some are given.
    func reach(in releases: some Sequence<Release>, on days: ClosedRange<Day>? = nil) -> Reach {
        let chosen = Set(releases)
        return fleet.fold.reach(of: [cause].compactMap(\.self), in: group) {
            chosen.contains($0.context.release) && Self.isDay($0.day, among: days)
        }
    }

    private static func isDay(_ day: Day?, among days: ClosedRange<Day>?) -> Bool {
        guard let days else { return true }
        return day.map(days.contains) ?? false
    }

    /// Oldest first.
    package var releases: [Release] { rollout.series.map(\.release).filter { $0.version != nil } }

    /// Those that were out when the mark was made. Empty where the newest of them is no longer known.
    func releases(knownTo mark: Mark) -> [Release] {
        let all = releases
        return all.firstIndex { $0.name == mark.latestRelease }.map { Array(all[...$0]) } ?? []
    }

    package func reports(in release: Release) -> Int { parts.first { $0.release == release }?.events ?? 0 }

    func baseline(in releases: [Release], on days: ClosedRange<Day>? = nil) -> Baseline {
        // Apple's signatures have shares and no amounts, so no use turns them into a rate.
        let releases = group.isCounted ? releases : []
        let isOnDay: (Day?) -> Bool = { Self.isDay($0, among: days) }
        let reach = reach(in: releases, on: days)
        let cells = parts.filter { releases.contains($0.release) }.flatMap(\.cells).filter { isOnDay($0.key.day) }
        let points = rollout.series.filter { releases.contains($0.release) }.flatMap(\.days).filter { isOnDay($0.day) }
        let hours =
            days == nil
            ? releases.reduce(0) { $0 + fleet.hours(of: $1) }
            : points.reduce(0) { $0 + ($1.figures.foregroundHours ?? 0) }
        let all = points.reduce(0) { $0 + $1.figures.reports - $1.figures.payloads }
        return Baseline(
            kind: group.kind, reach: reach, weight: cells.reduce(into: Weight.zero) { $0 += $1.weight }.double,
            hours: hours, otherReports: Double(max(0, all - reach.events)), days: Set(points.map(\.day)).count)
    }

    /// What the mix of models, and that of systems, would alone do to the cause's rate. A release that only new phones have
    /// yet says little of a cause on old ones.
    func mixFactors(from earlier: [Release], to later: [Release]) -> [Double] {
        let cells = parts.filter { earlier.contains($0.release) }.flatMap(\.cells)
        let reports = Double(cells.reduce(0) { $0 + $1.events })
        guard reports > 0 else { return [1] }
        return FleetHistory.breakdowns.map { breakdown in
            let shares = Pair(earlier, later).map { fleet.useShares(of: $0, by: breakdown) }
            return cells.reduce(0) { sum, cell in
                let name = breakdown.name(cell.key.context)
                let factor =
                    shares.candidate.isEmpty ? nil : shares.base[name].map { shares.candidate[name, default: 0] / $0 }
                return sum + Double(cell.events) / reports * (factor ?? 1)
            }
        }
    }

    /// Whether the cause could be hiding in that release as an address.
    package func lacksSymbols(in release: Release) -> Bool {
        let unnamed = summary?.causes.filter { $0.label.unnamedIn != nil && $0.label.binary == binary } ?? []
        let reports = unnamed.reduce(0) { $0 + ($1.releases.first { $0.release == release }?.events ?? 0) }
        let all = summary?.releases.first { $0.release == release }?.events ?? 0
        return cause?.label.unnamedIn != nil && self.reports(in: release) == 0
            || Double(reports) > Self.mostUnnamed * Double(all)
    }

    /// Whether the later releases sent no report of the kind, although their metrics show about as much of it as before.
    func lacksDiagnostics(in later: [Release], after earlier: [Release]) -> Bool {
        let measure = CohortTotals.Measure.rate(of: group.kind)
        guard summary?.releases.contains(where: { later.contains($0.release) && $0.events > 0 }) != true,
            let before = earlier.last.flatMap({ rollout.plainRate(of: measure, in: $0) }), before > 0
        else { return false }
        return later.contains { rollout.plainRate(of: measure, in: $0) ?? 0 > 0.75 * before }
    }

    /// A cause that only the later releases have, with about the share that this one had. It may be this one, renamed.
    func successor(in later: [Release], after earlier: [Release]) -> Cause? {
        let share: (Cause, [Release]) -> Double = { cause, releases in
            cause.releases.filter { releases.contains($0.release) }.map(\.share).max() ?? 0
        }
        guard let cause, !earlier.isEmpty else { return nil }
        return summary?.causes.first {
            $0.events >= 5 && share($0, earlier) == 0 && share($0, later) >= share(cause, earlier) / 2
        }
    }

    /// The releases between which it came, or last grew to several times its rate. Nil where no earlier one is shown to be
    /// better. One with too little use to tell, or with no symbols, is passed over.
    package var arrival: Pair<Release>? {
        guard var bad = releases.last(where: { reports(in: $0) > 0 }) else { return nil }
        var worst = baseline(in: [bad])
        var unsure: Release?
        for release in releases.prefix(while: { $0 != bad }).reversed() where !lacksSymbols(in: release) {
            let own = baseline(in: [release])
            let use = worst.use(of: own).map { ($0.lowerBound + $0.upperBound) / 2 }
            if let ratio = use.flatMap({ worst.ratio(of: own, use: $0, tail: 0.05) }), ratio.high < 1, ratio.value < 0.4
            {
                return Pair(release, bad)
            }
            guard own.reports > 0 else {
                unsure = unsure ?? release
                continue
            }
            bad = release
            unsure = nil
            if own.reports * 2 >= worst.reports { worst = own }
        }
        return unsure.map { Pair($0, bad) }
    }
}
