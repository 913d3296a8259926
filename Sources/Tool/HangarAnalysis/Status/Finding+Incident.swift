import HangarModel

extension Finding {
    /// The fold has the diagnostics of the days in view, where the figure has any.
    package init(_ incident: Incident, in rollout: Rollout, fold: Fold?) {
        self.init(shape: .incident, basis: .incident(incident), owner: rollout.owner)
        measure = incident.measure
        since = incident.days.lowerBound
        rates = incident.rates
        ratio = incident.ratio
        useShare = incident.useShare
        fleetHours = rollout.hoursADay

        guard let fold, let kind = incident.measure.kind else { return }
        let order = fold.order
        let summaries = fold.groups(of: kind, in: rollout.owner).compactMap {
            fold.ranking(of: $0, order: order)?.summary
        }
        guard let summary = summaries.max(by: { $0.events < $1.events }) else { return }
        let isInSlice: (Context) -> Bool = { incident.slice?.contains($0) ?? true }
        // Diagnostics are a day ahead of the metrics.
        let end: Day = incident.isOngoing && !incident.isCutShort ? .max : incident.days.upperBound
        let days = incident.days.lowerBound...end
        suspects = Suspect.risen(in: summary) { key in
            guard let day = key.day, day <= days.upperBound else { return nil }
            let stratum = ReportShares.Stratum(name: key.context.release.name, period: 0)
            if incident.basis == .otherSystems {
                return day >= days.lowerBound ? (isInSlice(key.context), stratum) : nil
            }
            return isInSlice(key.context) ? (day >= days.lowerBound, stratum) : nil
        }
        reach = fold.reach(of: suspects.isEmpty ? nil : suspects.map(\.cause), in: summary.group) { key in
            key.day.map(days.contains) == true && isInSlice(key.context)
        }
    }

    /// Where no release moved the same figure, an incident's size is that of the whole fleet's rise, as a chart shows it.
    private func sized(beside releases: [Finding]) -> Finding {
        guard let incident, let fleetRates = incident.fleetRates, let ratio else { return self }
        let wasMovedByRelease = releases.contains {
            $0.measure == measure && $0.ratio != nil && ($0.since ?? 0) <= incident.days.upperBound
        }
        guard !wasMovedByRelease else { return self }
        var finding = self
        finding.rates = fleetRates
        finding.ratio = Ratio(value: fleetRates.candidate / fleetRates.base, low: ratio.low, high: ratio.high)
        return finding
    }

    /// Leaves out what a release is said to have done where an incident explains it.
    package static func joining(releases: [Finding], incidents: [Finding]) -> [Finding] {
        let kept = releases.filter { finding in
            if case .sightings = finding.basis {
                // A cause that came on a date is in no release that had gone by then.
                let cause = CauseKey(finding.suspects[0].cause)
                return !incidents.contains { incident in
                    let delay = (incident.since ?? 0) - (finding.since ?? 0)
                    return incident.suspects.contains { suspect in
                        CauseKey(suspect.cause) == cause && (abs(delay) <= 1 || delay > 0 && suspect.change == .grown)
                    }
                }
            }
            guard finding.isBeforeMetrics, let release = finding.releases?.candidate else { return true }
            return !incidents.contains { $0.kind == finding.kind && $0.incident?.releases.contains(release) == true }
        }
        return kept + incidents.map { $0.sized(beside: kept) }
    }
}
