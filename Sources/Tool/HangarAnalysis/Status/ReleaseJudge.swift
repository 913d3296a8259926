import Foundation
import HangarModel

/// Turns the comparison of a release with the one before into findings.
package struct ReleaseJudge {
    /// A cause that the base lacks is a finding once it has this many observations, and this share of its kind.
    private static let leastObservations: Double = 5
    private static let leastShare: Double = 0.05
    /// The chance that any cause is wrongly called new, over all looks.
    private static let chanceOfNovelty: Double = 0.001
    /// Going by other diagnostics, a rate must be shown to be this many times the base's, since those may have fallen too.
    private static let leastRatioByMix: Double = 2.5
    private static let leastOtherReports: Double = 20

    private let comparison: Comparison
    private let fold: Fold
    private let rollout: Rollout
    private let releases: Pair<Release>
    private let groups: [GroupSummary]
    /// The causes that the candidate has and the base lacks, beyond chance.
    private var novel: [Suspect] = []

    package var novelCauses: [Cause] { novel.map(\.cause) }

    /// The fold is the comparison's.
    package init(_ comparison: Comparison, fold: Fold, rollout: Rollout) {
        self.comparison = comparison
        self.fold = fold
        self.rollout = rollout
        releases = Pair(comparison.base.releases[0], comparison.candidate.releases[0])
        groups = fold.sortedRankings.map(\.summary)
        novel = comparison.kinds.flatMap(novelties)
    }

    /// `earlier` has the newest release before this one that had each of `novelCauses`, where one did.
    package func findings(lastSeenIn earlier: [CauseKey: Release]) -> [Finding] {
        let novel = novel.map { suspect in
            var suspect = suspect
            if let release = earlier[CauseKey(suspect.cause)] { suspect.change = .returned(lastIn: release) }
            return suspect
        }
        var regressions = changes(.worse) + comparison.storms.filter(\.isWidespread).map { finding(of: $0) }
        for kind in comparison.kinds where !regressions.contains(where: { $0.kind == kind.group.kind }) {
            if let finding = findingByMix(of: kind) { regressions.append(finding) }
        }
        let explained = regressions.map { addingSuspects(to: $0, novel: novel) }

        return explained + novel.map { finding(of: $0) } + changes(.better)
    }

    /// What all the findings about this release have in common.
    private func makeFinding(_ shape: Finding.Shape, _ basis: Finding.Basis) -> Finding {
        var finding = Finding(shape: shape, basis: basis, owner: rollout.owner)
        finding.releases = releases
        finding.since = rollout.firstDay(of: releases.candidate)
        finding.useShare = rollout.useShare(of: releases.candidate)
        finding.fleetHours = rollout.hoursADay
        return finding
    }

    private func reach(of causes: [Cause]? = nil, in group: Group, side: Release, on days: Set<Day?>? = nil) -> Reach {
        fold.reach(of: causes, in: group) { $0.context.release == side && days?.contains($0.day) ?? true }
    }

    // MARK: By the metrics

    /// One for each kind, since several reasons for an exit have the same causes. The crash rate speaks for its reasons.
    private func changes(_ verdict: Verdict) -> [Finding] {
        let crashReasons = comparison.metrics.count { $0.measure.kind == .crash }
        let all = comparison.metrics.filter { $0.verdict == verdict }.map { metric in
            var finding = makeFinding(verdict == .worse ? .regression : .improvement, .comparison(metric.design))
            finding.measure = crashReasons == 1 && metric.measure.kind == .crash ? .exits(.crash) : metric.measure
            finding.rates = metric.rates
            finding.ratio = metric.ratio
            return finding
        }
        var kinds: Set<Kind> = []
        let ranked = Finding.ranked(all)
        let totalsFirst =
            ranked.filter { $0.measure == .exits(.crash) } + ranked.filter { $0.measure != .exits(.crash) }
        return totalsFirst.filter { finding in finding.kind.map { kinds.insert($0).inserted } ?? true }
    }

    private func addingSuspects(to regression: Finding, novel: [Suspect]) -> Finding {
        guard let kind = comparison.kinds.first(where: { $0.group.kind == regression.kind }),
            let summary = groups.first(where: { $0.group == kind.group })
        else { return regression }
        var finding = regression
        let grown = kind.causes.filter { entry in
            entry.isBlamed && !novel.contains { CauseKey($0.cause) == CauseKey(entry.cause) }
        }
        finding.suspects =
            novel.filter { $0.cause.group == kind.group }
            + grown.map { Suspect(cause: $0.cause, change: .grown, share: $0.shares.candidate ?? 0) }
        finding.suspects.sort { gain(of: $0, in: kind) > gain(of: $1, in: kind) }
        if finding.suspects.isEmpty {
            let isByDay = if case .comparison(let design) = regression.basis { design.days != .all } else { false }
            let unmatched = Set(kind.causes.filter { !$0.isMatched }.map(\.cause.id))
            let risen = Suspect.risen(in: summary) { key in
                let stratum = ReportShares.Stratum(name: "", period: isByDay ? Int(key.day ?? 0) : 0)
                return (isAfter: key.context.release == releases.candidate, stratum: stratum)
            }
            // An address with no name is in one build only, so it cannot be said to have grown.
            finding.suspects = risen.compactMap { suspect in
                guard unmatched.contains(suspect.cause.id) else { return suspect }
                return suspect.share >= Suspect.dominantShare
                    ? Suspect(cause: suspect.cause, change: .dominant, share: suspect.share) : nil
            }
        }
        finding.suspects = Array(finding.suspects.prefix(Suspect.mostNamed))
        let causes = finding.suspects.isEmpty ? nil : finding.suspects.map(\.cause)
        finding.reach = reach(of: causes, in: kind.group, side: releases.candidate)
        return finding
    }

    /// How much of the kind's rise a cause accounts for.
    private func gain(of suspect: Suspect, in kind: KindComparison) -> Double {
        guard let rates = kind.causes.first(where: { $0.cause.id == suspect.cause.id })?.rates else {
            return suspect.share
        }
        return rates.candidate - rates.base
    }

    // MARK: Before the metrics

    private func finding(of storm: Storm) -> Finding {
        var finding = makeFinding(.regression, .storm)
        finding.measure = storm.measure
        finding.rates = storm.rates
        finding.sessionHours = storm.sessionHours
        finding.ratio = Ratio(value: storm.ratio.value, low: storm.ratio.low, high: .infinity)
        return finding
    }

    /// A small rollout's crashes are lost among the fleet's, and its use is not known for a day. But its other diagnostics
    /// follow its use, so its crashes for each of those can be held against the base's.
    private func findingByMix(of kind: KindComparison) -> Finding? {
        guard Kind.countedExits.contains(kind.group.kind), kind.events.base > 0 else { return nil }
        let own = reach(in: kind.group, side: releases.candidate)
        guard own.observations >= Self.leastObservations else { return nil }

        // Where new causes are most of its reports, the old ones follow its use too.
        let newCauses = novelCauses.filter { $0.group == kind.group }
        let inNewCauses = reach(of: newCauses, in: kind.group, side: releases.candidate)
        let oldCauses =
            inNewCauses.events * 2 > own.events
            ? kind.causes.map(\.cause).filter { cause in !newCauses.contains { $0.id == cause.id } } : []
        func others(side: Release, on days: Set<Day?>?) -> Double {
            let otherKinds = groups.map(\.group).filter { $0.source == kind.group.source && $0 != kind.group }
            let inOtherKinds = otherKinds.reduce(0) { $0 + reach(in: $1, side: side, on: days).counted }
            return inOtherKinds + reach(of: oldCauses, in: kind.group, side: side, on: days).counted
        }

        // Diagnostics of different kinds come with different delays, so the same days are best.
        let ownDays = Set(
            groups.lazy.flatMap(\.releases).filter { $0.release == releases.candidate }.flatMap(\.cells).map(\.key.day))
        let days: Set<Day?>? = others(side: releases.base, on: ownDays) >= Self.leastOtherReports ? ownDays : nil
        let baseOthers = others(side: releases.base, on: days)
        let base = reach(in: kind.group, side: releases.base, on: days)
        guard baseOthers >= Self.leastOtherReports, base.counted > 0 else { return nil }

        let ownOthers = max(1, others(side: releases.candidate, on: nil))
        let expected = ownOthers * base.counted / baseOthers
        let doubt = 1 / ownOthers + 1 / baseOthers + 1 / base.counted
        let ratio = Pair(Estimate(value: expected, step: expected * doubt), own.estimate(over: 1)).ratio(tail: 0.002)
        let measured = comparison.metrics.filter { $0.measure.kind == kind.group.kind }.compactMap(\.ratio?.high)
        guard ratio.low > Self.leastRatioByMix, measured.isEmpty || measured.contains(where: { $0 >= ratio.low }) else {
            return nil
        }

        var finding = makeFinding(.regression, .reportMix)
        finding.measure = .exits(kind.group.kind)
        finding.ratio = ratio
        return finding
    }

    // MARK: Causes that the base lacks

    private func finding(of suspect: Suspect) -> Finding {
        var finding = makeFinding(suspect.change == .new ? .newCause : .returned, .sightings)
        let kind = comparison.kinds.first { $0.group == suspect.cause.group }
        finding.suspects = [suspect]
        finding.measure = kind?.measure == .longHangs ? .metric(.hangRate) : kind?.measure
        finding.rates = kind?.causes.first { $0.cause.id == suspect.cause.id }?.rates
        finding.reach = reach(of: [suspect.cause], in: suspect.cause.group, side: releases.candidate)
        finding.since = [finding.since, suspect.cause.days?.lowerBound].compactMap(\.self).max()
        return finding
    }

    /// Those that the comparison calls new, and those with more reports than could all fall on the candidate by chance.
    private func novelties(in kind: KindComparison) -> [Suspect] {
        let unseen = kind.causes.filter { $0.isMatched && $0.events.base == 0 && $0.events.candidate >= 3 }
        let notable = unseen.filter { $0.isBlamed || $0.shares.candidate ?? 0 >= Self.leastShare }
        guard !notable.isEmpty, kind.group.isCounted else { return [] }
        let sameSource = groups.map(\.group).filter { $0.source == kind.group.source }
        let ofKind = releases.map { reach(in: kind.group, side: $0).counted }
        let ofAll = releases.map { side in sameSource.reduce(0) { $0 + reach(in: $1, side: side).counted } }
        let tests = Double(max(20, comparison.kinds.reduce(0) { $0 + $1.causes.count }))

        return notable.compactMap { entry in
            let own = reach(of: [entry.cause], in: kind.group, side: releases.candidate)
            // The candidate's part of the use is at most about its part of the other reports.
            let parts = (ofKind.base >= Self.leastOtherReports ? [ofKind, ofAll] : [ofAll]).map { reports in
                let others = max(0, reports.candidate - own.counted)
                let most = others + 2 * others.squareRoot() + 3
                return most / (most + reports.base)
            }
            let chance = pow(parts.max() ?? 1, own.observations)
            let isBeyondChance = own.observations >= Self.leastObservations && chance < Self.chanceOfNovelty / tests
            let isLoop =
                own.installs.map { $0 + own.eventsWithoutInstall < 3 } ?? (own.counted * 2 < Double(own.events))
            guard isBeyondChance || entry.change == .new && !isLoop else { return nil }
            return Suspect(cause: entry.cause, change: .new, share: entry.shares.candidate ?? 0)
        }
    }
}
