import HangarModel

// Diagnostics are a sample, so a cause's share says nothing by itself: when one cause grows, every other share shrinks.
// So each share is multiplied by the rate that the metric payloads measured, and those products are compared, with the
// uncertainty of both.

/// Decides which of one group's causes changed, by share times rate.
///
/// A cause's rate is its share of the diagnostics times the kind's rate on the common mix: the hang rate,
/// or the exits behind crashes, watchdog kills and memory kills. Its interval counts the noise of both, with its own
/// Bonferroni rule. It has changed if it is worse or better as a metric would be, has 5 reports, and moved by 2% of the
/// kind's rate. It must also have moved by its share of the reports on like device models and major OS versions, so
/// that neither one long hang nor a shift in those blames it. It is *new* or *gone* if one side has no report of it,
/// else *grown* or *shrunk*; and *returned*, not new, if an earlier release had it. *Same* means only that no change
/// was shown. Unattributed time is judged in the same way.
///
/// **Short hangs.** MetricKit has stacks only from 1 s, so a hang cause must have moved by the rate of those hangs too.
/// Where that rate has clearly moved otherwise than the whole, causes' rates are of it alone, and the output says so.
struct CauseJudge {
    /// A cause with fewer reports than this, over both sides, is not tested.
    private static let leastEvents: Int = 5
    /// A change must be this much of the kind's rate, so that large fleets do not list trifles.
    private static let leastChange: Double = 0.02
    /// A binary's named causes are not judged once more of a side than this is in addresses that match nothing.
    private static let mostUnmatched: Double = 0.05
    /// Shares of time vary more than shares of a count. This is the factor where lengths vary by as much as their mean.
    private static let lengthInflation: Double = 2

    let summary: GroupSummary
    /// The rate that the shares divide up.
    let adjusted: AdjustedRates?
    /// Stands in for `adjusted`, where the candidate's diagnostics say more than its metrics.
    let storm: Storm?
    /// For MetricKit's hangs, whichever `adjusted` is not: the whole hang rate, or its part from 1 s.
    private let secondOpinion: Pair<Estimate>?
    let events: Pair<Int>
    let weights: Pair<Double>
    private(set) var unmatchedBinaries: Set<String> = []
    private var unmatchedCauses: Set<String> = []
    private let releases: Pair<[Release]>
    private let periods: Periods
    /// All the group's reports by period, and by period and kind of device.
    private let byPeriod: Pair<ReportShares>
    private let onLikeDevices: Pair<ReportShares>

    init(_ summary: GroupSummary, strata: Strata, storm: Storm?, missingSymbols: [Summary.MissingSymbols]) {
        self.storm = storm
        self.summary = summary
        releases = strata.releases
        (adjusted, secondOpinion) = storm == nil ? Self.rates(of: summary.group, in: strata) : (nil, nil)
        let periods = adjusted?.periods ?? Periods()
        self.periods = periods
        byPeriod = ReportShares.of(summary.releases, in: releases, periods: periods, byDevice: false)
        onLikeDevices = ReportShares.of(summary.releases, in: releases, periods: periods, byDevice: true)
        events = summary.releases.events(in: releases)
        weights = summary.releases.weights(in: releases)
        // An address means the same on both sides only in a binary that was not rebuilt between them.
        let shared = Set<BuildID?>(
            missingSymbols.filter { entry in releases.both.allSatisfy { $0.contains(where: entry.releases.contains) } }
                .map(\.id))
        var unmatched: [String: Pair<Double>] = [:]
        for cause in summary.causes where cause.label.isAddress && !shared.contains(cause.label.unnamedIn) {
            unmatchedCauses.insert(cause.id)
            unmatched[cause.label.binary] = unmatched[cause.label.binary, default: Pair(0, 0)]
                .map(with: shares(of: cause.releases)) { $0 + ($1 ?? 0) }
        }
        unmatchedBinaries = Set(unmatched.filter { $0.value.both.contains { $0 > Self.mostUnmatched } }.keys)
    }

    /// What keeps all the causes from being judged.
    var obstacle: KindComparison.Obstacle? {
        guard storm == nil else { return nil }
        guard let adjusted else { return .kindHasNoRate }
        guard adjusted.obstacle == nil, let rates = adjusted.rates else { return .rateUnknown }
        return zip(weights.both, rates.both).contains { $0 == 0 && $1 > 0 } ? .noDiagnostics : nil
    }

    /// How many intervals share the chance of error.
    var tests: Int {
        guard obstacle == nil else { return 0 }
        let causes = summary.causes.count { isMatched($0) && isTested(events(of: $0.releases)) }
        return causes + (isTested(events(of: summary.unattributedReleases)) ? 1 : 0)
    }

    func causes(tail: Double, tolerance: Double) -> [CauseComparison] {
        summary.causes.filter { events(of: $0.releases) != Pair(0, 0) }.map { cause in
            CauseComparison(
                cause: cause,
                shift: shift(of: cause.releases, isMatched: isMatched(cause), tail: tail, tolerance: tolerance),
                isMatched: isMatched(cause))
        }
    }

    func unattributed(tail: Double, tolerance: Double) -> CauseShift {
        shift(of: summary.unattributedReleases, isMatched: true, tail: tail, tolerance: tolerance)
    }

    private func shift(of part: [Cause.InRelease], isMatched: Bool, tail: Double, tolerance: Double) -> CauseShift {
        let counts: Pair<Int> = events(of: part)
        let shares: Pair<Double?> = shares(of: part)
        guard obstacle == nil, let estimates = storm?.estimates ?? adjusted?.estimates, isMatched else {
            return CauseShift(change: nil, events: counts, shares: shares, rates: nil, ratio: nil)
        }
        let inflation: Double = summary.group.kind.unit == .events ? 1 : Self.lengthInflation
        let seen = evidence(for: part)
        let own: Pair<Estimate> = parts(of: estimates, seen: seen, inflation: inflation)
        let rates: Pair<Double> = own.map(\.value)
        let ratio: Ratio? = isTested(counts) && rates != Pair(0, 0) ? own.ratio(tail: tail) : nil
        let verdict: Verdict? = ratio?.verdict(tolerance: tolerance)
        // One very long hang can move every share of time, and a shift in phones or systems any share. Neither
        // moves the shares of reports on like devices.
        let isConfirmed: () -> Bool = {
            let alike = sharesOnLikeDevices(of: part).map(with: seen) {
                SideEvidence(share: $0, events: $1.events, total: $1.total)
            }
            guard alike.both.contains(where: { $0.share ?? 0 > 0 }) else { return false }
            return [estimates, secondOpinion].compactMap(\.self).allSatisfy { whole in
                let byCount = parts(of: whole, seen: alike, inflation: 1).ratio(tail: 1 - Comparison.confidence)
                return byCount.verdict(tolerance: 0) == verdict
            }
        }
        let matters: Bool =
            abs(rates.candidate - rates.base) >= Self.leastChange * max(estimates.base.value, estimates.candidate.value)
        // A floor, or a small release, can show a rise and never a fall. A base with no diagnostics may have had any cause.
        let canFall = storm == nil && adjusted?.isSmall == false
        let isNew = counts.base == 0 && (events.base > 0 || estimates.base.value == 0)
        let change: CauseShift.Change =
            switch verdict {
            case .worse where matters && isConfirmed(): isNew ? .new : .grown
            case .better where canFall && matters && isConfirmed(): counts.candidate == 0 ? .gone : .shrunk
            default: .same
            }
        return CauseShift(
            change: change, events: counts, shares: shares, rates: rates, ratio: ratio, isFloor: storm != nil)
    }

    /// Where an incident has split the days, its cause would look like that of whichever release had more of those days. So
    /// there, shares are averaged with one set of weights over the periods.
    private func evidence(for part: [Cause.InRelease]) -> Pair<SideEvidence> {
        if !periods.runs.isEmpty {
            let own = ReportShares.of(part, in: releases, periods: periods, byDevice: false)
            if let adjusted = own.adjusted(within: byPeriod, isByWeight: true) { return adjusted }
        }
        let counts = events(of: part).map(with: events) { (events: Double($0), total: Double($1)) }
        return shares(of: part).map(with: counts) { SideEvidence(share: $0, events: $1.events, total: $1.total) }
    }

    /// Shares of reports, averaged with one set of weights over the device models and major OS versions that both sides have.
    private func sharesOnLikeDevices(of part: [Cause.InRelease]) -> Pair<Double?> {
        let own = ReportShares.of(part, in: releases, periods: periods, byDevice: true)
        return own.adjusted(within: onLikeDevices, isByWeight: false)?.map(\.share)
            ?? events(of: part).map(with: events) { $1 > 0 ? Double($0) / Double($1) : nil }
    }

    /// MetricKit has stacks only of hangs from 1 s. Where those have moved otherwise than the rest, their shares say
    /// nothing about the whole rate: a new cause of short hangs would make every old cause look grown.
    private static func rates(of group: Group, in strata: Strata) -> (AdjustedRates?, secondOpinion: Pair<Estimate>?) {
        guard group.isCounted, Kind.withRates.contains(group.kind) else { return (nil, nil) }
        let whole = AdjustedRates(.rate(of: group.kind), in: strata)
        guard group.kind == .hang, group.source.hasMetricKitTrees, let all = whole.estimates else {
            return (whole, nil)
        }
        let long = AdjustedRates(.longHangs, in: strata)
        guard long.obstacle == nil, let part = long.estimates else { return (whole, nil) }
        let ratio: Ratio = part.ratio(tail: 1 - Comparison.confidence)
        let overall: Double = all.candidate.value / all.base.value
        return overall >= ratio.low && overall <= ratio.high ? (whole, part) : (long, all)
    }

    /// A cause's part of the kind's rates, with the uncertainty of both share and rate.
    private func parts(of rates: Pair<Estimate>, seen: Pair<SideEvidence>, inflation: Double) -> Pair<Estimate> {
        func part(isCandidate: Bool) -> Estimate {
            let rate: Estimate = rates[isCandidate: isCandidate]
            let evidence: SideEvidence = seen[isCandidate: isCandidate]
            let total: Double = evidence.total
            guard let share = evidence.share, rate.value > 0 else { return rate }
            // The allowance for repeats, as for payloads, but only for the days on which a device sends a diagnostic.
            let payloads: Int = adjusted?.payloads[isCandidate: isCandidate] ?? 1
            let days: Int = adjusted?.days[isCandidate: isCandidate] ?? 1
            let chance: Double = min(1, Double(events[isCandidate: isCandidate]) / Double(payloads))
            let spread: Double = inflation * (1 + chance * Double(days - 1) / 2)
            guard share > 0 else { return Estimate(value: 0, step: (rate.value + rate.step) * spread / total) }
            // The two added reports keep a share of 100% from looking certain.
            let ofShare: Double = spread * (1 - share * total / (total + 2)) / evidence.events
            return Estimate(value: share * rate.value, step: share * rate.value * (ofShare + 1 / rate.events))
        }
        return Pair(part(isCandidate: false), part(isCandidate: true))
    }

    private func isMatched(_ cause: Cause) -> Bool {
        !unmatchedCauses.contains(cause.id) && !unmatchedBinaries.contains(cause.label.binary)
    }

    private func isTested(_ counts: Pair<Int>) -> Bool { counts.base + counts.candidate >= Self.leastEvents }

    private func events(of part: [Cause.InRelease]) -> Pair<Int> { part.events(in: releases) }

    private func shares(of part: [Cause.InRelease]) -> Pair<Double?> {
        part.weights(in: releases).map(with: weights) { own, total in total > 0 ? own / total : nil }
    }
}

extension Label {
    /// Whether it stands for an offset, as `Shop+0x1a2c` does. A report need not give the binary's UUID.
    fileprivate var isAddress: Bool { unnamedIn != nil || title.hasPrefix("\(binary)+0x") }
}
