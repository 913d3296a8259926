import HangarModel

/// Looks through one figure's days for incidents: in each model and OS version, and then in the whole fleet.
///
/// Hangar looks through the last 42 days of each figure for a run of days that is higher than the days before it,
/// allowing for the mix of releases and devices. It must show both within the releases and in the whole fleet, because
/// people who move between releases can shift either one alone. Its size is the whole fleet's rise against the week
/// before or, where a release moved the same figure, the rise within the releases. Its interval takes in both.
///
/// | An incident needs | |
/// |---|---|
/// | History | 3 days before it, and 5 metric payloads a day |
/// | Size | 1.3 times the days before; or 1.8 times with under a week of those, when it could be the weekend |
/// | Certainty | An interval above 1.1. A chance of error of 0.5% is shared among all the figures, runs of days and looks |
///
/// The 60 models and OS versions with the most use are searched first. An OS version that has just come has no days
/// before, so it is held against the others on the same releases, models and days. A burst of crashes or kills in
/// releases that were already out is found on its own day, from diagnostics alone.
///
/// A finding names the functions whose share of the reports rose with it. One install counts for little, so its crash
/// loop is no finding. Nor is a day without data, or a few reports whose clocks put them after the fleet's last day.
package struct IncidentSearch {
    /// An incident with the run of days that it was found on.
    private struct Found {
        var incident: Incident
        let run: ClosedRange<Int>
        let score: Double
    }

    package static let measures: [CohortTotals.Measure] =
        CohortTotals.Measure.metrics.map { .metric($0) } + [
            .exits(.crash), .exits(.watchdog), .exit(.foreground, .memoryLimit),
        ]

    /// A chance of error of 0.5%, shared among the figures and the runs of days that are worth trying, over all looks.
    private static let tail: Double = 0.005 / 9 / 150
    /// Stricter, since many slices are tried.
    private static let tailInSlice: Double = tail / 20

    private static let mostSlices: Int = 60
    private static let mostIncidents: Int = 3

    private let fleet: FleetDays
    private let measure: CohortTotals.Measure
    private var readings: [FleetDays.Reading]
    /// The last day that has a fair part of the usual use. Later ones have hardly begun to report.
    private let lastFullDay: Int

    package static func all(in fleet: FleetDays) -> [Incident] {
        let found = measures.concurrentMap { measure in
            var search = IncidentSearch(measure, in: fleet)
            return search?.run() ?? []
        }
        return found.flatMap(\.self)
    }

    package static func canLook(at fleet: FleetDays) -> Bool {
        fleet.payloadsByDay.count { $0 >= Rise.leastPayloadsADay } > Rise.leastDaysBefore
    }

    private init?(_ measure: CohortTotals.Measure, in fleet: FleetDays) {
        guard let source = fleet.source(of: measure) else { return nil }
        self.fleet = fleet
        self.measure = measure
        readings = fleet.readings(of: measure, from: source)
        let payloads = DailyRates(readings, of: fleet, isCount: false).totals.map(\.payloads)
        guard let most = payloads.max(), most > 0, let last = payloads.lastIndex(where: { $0 * 5 >= most }) else {
            return nil
        }
        lastFullDay = last
    }

    private mutating func run() -> [Incident] {
        var incidents = newSystems()
        var inSlices: [Found] = []
        while inSlices.count < Self.mostIncidents, let found = strongestInSlice(), let slice = found.incident.slice {
            inSlices.append(found)
            let isInSlice = fleet.devices.map(slice.contains)
            readings.removeAll { isInSlice[$0.devices] && found.run.contains($0.day) }
        }
        incidents += inSlices.map(\.incident)

        var rates = daily(readings)
        for _ in 0..<Self.mostIncidents {
            guard let shift = rates.strongestShift(risesOnly: true) else { break }
            incidents += self.incidents(on: shift, in: rates)
            rates.remove(shift.run)
        }
        return incidents
    }

    private func daily(_ readings: some Sequence<FleetDays.Reading>) -> DailyRates {
        DailyRates(readings, of: fleet, isCount: measure.isCount)
    }

    // MARK: On a date

    /// A run of high days is one incident, or two where a second rise begins inside it.
    private func incidents(on shift: DailyRates.Shift, in rates: DailyRates) -> [Incident] {
        guard let whole = judge(shift, in: rates, tail: Self.tail) else { return [] }
        let inside = rates.keeping(shift.run)
        guard let later = inside.strongestShift(risesOnly: true), let second = judge(later, in: inside, tail: Self.tail)
        else { return [whole.incident] }
        let first = judge(shift, before: later.run.lowerBound, in: rates, tail: Self.tail)
        // One that ends with the first is seen to end only on days that `inside` lacks.
        let endsWithFirst = later.run.upperBound == shift.run.upperBound && !whole.incident.isOngoing
        let last = endsWithFirst ? judge(later, in: rates, tail: Self.tail) : second
        return last.map { [first?.incident, $0.incident].compactMap(\.self) } ?? [whole.incident]
    }

    /// Where another incident begins inside a run, the days before that speak for the first.
    private func judge(_ shift: DailyRates.Shift, before next: Int, in rates: DailyRates, tail: Double) -> Found? {
        guard next > shift.run.lowerBound else { return nil }
        let start = DailyRates.Shift(run: shift.run.lowerBound...next - 1, score: shift.score)
        guard let whole = judge(shift, in: rates, tail: tail),
            var incident = judge(start, in: rates, tail: tail)?.incident
        else { return nil }
        incident.isOngoing = whole.incident.isOngoing
        incident.days = whole.incident.isOngoing ? incident.days : whole.incident.days
        incident.isCutShort = true
        return Found(incident: incident, run: shift.run, score: shift.score)
    }

    private func judge(_ shift: DailyRates.Shift, in rates: DailyRates, tail: Double) -> Found? {
        let incident = Rise(on: shift.run, in: rates)?.incident(
            of: measure, in: fleet, lastFullDay: lastFullDay, tail: tail)
        return incident.map { Found(incident: $0, run: shift.run, score: shift.score) }
    }

    // MARK: In a slice

    /// The models, OS versions and major OS versions with the most use, each with its readings.
    private func slices() -> [(slice: Incident.Slice, devices: [Bool], readings: [FleetDays.Reading])] {
        let systems = fleet.devices.compactMap(\.system)
        let majors = systems.map { String($0.prefix { $0 != "." }) }
        let all =
            Set(fleet.devices.compactMap(\.model)).sorted().map { Incident.Slice(dimension: .device, value: $0) }
            + Set(systems + majors).sorted().map { Incident.Slice(dimension: .os, value: $0) }
        var byDevices = fleet.devices.map { _ in [FleetDays.Reading]() }
        for reading in readings { byDevices[reading.devices].append(reading) }
        let payloads = byDevices.map { $0.reduce(0) { $0 + $1.sums.payloads } }

        let sized = all.map { slice in
            let devices = fleet.devices.map(slice.contains)
            return (
                slice: slice, devices: devices,
                size: devices.indices.reduce(0) { $0 + (devices[$1] ? payloads[$1] : 0) }
            )
        }
        return sized.sorted { $0.size > $1.size }.prefix(Self.mostSlices).map { slice, devices, _ in
            (slice, devices, devices.indices.filter { devices[$0] }.flatMap { byDevices[$0] })
        }
    }

    /// Of slices that explain it equally, as a major version and its only minor one do, the narrowest name is taken.
    private func strongestInSlice() -> Found? {
        let candidates = slices().compactMap { slice, devices, own -> Found? in
            let rates = daily(own)
            guard let shift = rates.strongestShift(risesOnly: true),
                var found = judge(shift, in: rates, tail: Self.tailInSlice)
            else { return nil }
            let rest = daily(readings.lazy.filter { !devices[$0.devices] })
            var run = shift.run
            if let next = rest.strongestShift(risesOnly: true), run.contains(next.run.lowerBound),
                next.run.lowerBound > run.lowerBound + 1, judge(next, in: rest, tail: Self.tail) != nil
            {
                guard let first = judge(shift, before: next.run.lowerBound, in: rates, tail: Self.tailInSlice) else {
                    return nil
                }
                found = first
                run = run.lowerBound...next.run.lowerBound - 1
            }
            let sums = rest.sums(on: run, against: 0..<run.lowerBound)
            let others = sums.levels(dispersions: rest.dispersions(in: sums).map { max($0, 1e-9) })?.ratio(tail: 0.025)
            guard let others, Rise.isFlat(others, beside: found.incident.ratio.value) else { return nil }

            let use = Pair(rest, rates).map { $0.totals[shift.run].total.use }
            found.incident.slice = slice
            found.incident.useShare *= use.candidate / (use.base + use.candidate)
            return found
        }
        let best = candidates.map(\.score).max() ?? 0
        return candidates.filter { $0.score >= best * (1 - 1e-9) }.max {
            $0.incident.slice?.value.count ?? 0 < $1.incident.slice?.value.count ?? 0
        }
    }

    // MARK: With a new system

    /// A version that has just come has no days before, so it is held against the others on the same release, model and day.
    private func newSystems() -> [Incident] {
        let fleetUse = daily(readings).totals
        guard let firstDay = fleetUse.firstIndex(where: { $0.use > 0 }) else { return [] }
        let models = Dictionary(zip(fleet.devices.map(\.model), 0...)) { first, _ in first }
        let modelPlaces = fleet.devices.map { models[$0.model] ?? 0 }

        let found = slices().filter { $0.slice.dimension == .os }.compactMap { slice, devices, own -> Incident? in
            let ownUse = daily(own).totals
            guard let first = ownUse.firstIndex(where: { $0.use > 0 }),
                let last = ownUse.lastIndex(where: { $0.use > 0 }),
                first >= firstDay + Rise.leastDaysBefore
            else { return nil }
            // Readings come by release, day and model, so each group's are next to each other.
            var groups: [Pair<RateSums>] = []
            var place = (-1, -1, -1)
            for reading in readings where reading.day >= first {
                if place != (reading.release, reading.day, modelPlaces[reading.devices]) {
                    groups.append(Pair(RateSums(), RateSums()))
                }
                place = (reading.release, reading.day, modelPlaces[reading.devices])
                groups[groups.count - 1][isCandidate: devices[reading.devices]] += reading.sums.byUseAlone
            }
            let days = ownUse.count { $0.use > 0 }
            let payloadsADay = ownUse.total.payloads / Double(days)
            let sides = Pair(groups.map(\.base).total, groups.map(\.candidate).total)
            let dispersions = sides.both.map { $0.amount > 0 ? $0.spread(isCount: measure.isCount) / $0.amount : 0 }
            let dispersion = (dispersions.max() ?? 0) * (1 + Double(days - 1) / 2)
            guard payloadsADay >= Rise.leastPayloadsADay,
                let levels = groups.levels(dispersions: Pair(dispersion, dispersion))
            else { return nil }
            let ratio = levels.ratio(tail: Comparison.tail(tests: 500), degreesOfFreedom: payloadsADay - 1)
            guard ratio.value >= Rise.leastRatio, ratio.low > Rise.leastLow else { return nil }
            return Incident(
                measure: measure, basis: .otherSystems, slice: slice, days: fleet.days[first]...fleet.days[last],
                isOngoing: last >= lastFullDay, rates: levels.map { $0.value * measure.scale }, ratio: ratio,
                releases: Set(own.map(\.release)).sorted().map { fleet.releases[$0] },
                useShare: ownUse[min(last, lastFullDay)].use / max(fleetUse[min(last, lastFullDay)].use, 1e-9))
        }
        // A new major version takes in its minor ones.
        return found.filter { incident in
            !found.contains { incident.slice?.value.hasPrefix(($0.slice?.value ?? "") + ".") == true }
        }
    }
}
