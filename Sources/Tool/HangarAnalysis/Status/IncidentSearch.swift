import Foundation
import HangarModel

/// Looks through one figure's days for incidents: in each model and OS version, and then in the whole fleet.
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

    /// An incident is at least this ratio, and is shown to be over the second.
    package static let leastRatio: Double = 1.3
    private static let leastLow: Double = 1.1
    /// With less than a week before it, a rise may be the weekend's, and must be this large.
    private static let leastRatioInFirstWeek: Double = 1.8
    private static let leastDaysBefore: Int = 3
    private static let leastPayloadsADay: Double = 5
    /// A chance of error of 0.5%, shared among the figures and the runs of days that are worth trying, over all looks.
    private static let tail: Double = 0.005 / 9 / 150
    private static let easingWithinReleases: Double = 100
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
        fleet.payloadsByDay.count { $0 >= leastPayloadsADay } > leastDaysBefore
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
            if let found = judge(shift, in: rates, tail: Self.tail) { incidents.append(found.incident) }
            rates.remove(shift.run)
        }
        return incidents
    }

    private func daily(_ readings: some Sequence<FleetDays.Reading>) -> DailyRates {
        DailyRates(readings, of: fleet, isCount: measure.metric == nil)
    }

    // MARK: On a date

    private func judge(_ shift: DailyRates.Shift, in rates: DailyRates, tail: Double) -> Found? {
        let totals = rates.totals
        let before = (0..<shift.run.lowerBound).filter { totals[$0].use > 0 }
        let during = shift.run.filter { totals[$0].use > 0 }
        let whole = Pair(before, during).map { days in days.map { totals[$0] }.total }
        let payloadsADay = min(
            whole.base.payloads / Double(before.count), whole.candidate.payloads / Double(during.count))
        guard before.count >= Self.leastDaysBefore, payloadsADay >= Self.leastPayloadsADay else { return nil }

        // A release's coming moves the whole fleet too, and people who move between releases can raise each one's level while
        // the fleet's stays. So it must show in both. The fleet has the more payloads, and bears the burden of the search.
        let sums = rates.sums(on: shift.run, against: before)
        let dayNoise = rates.dayNoise(on: before, lump: rates.lumps(in: sums).base)
        let lumps = lumps(in: sums, of: rates, days: during.count { totals[$0].amount > 0 })
        let noise = Pair(before.count, during.count).map { dayNoise / Double($0) }
        func interval(of levels: Pair<Estimate>, tail: Double) -> Ratio {
            let noisy = levels.map(with: noise) { Estimate(value: $0.value, step: $0.step + $0.value * $1) }
            return noisy.ratio(tail: tail, degreesOfFreedom: payloadsADay - 1)
        }
        guard let levels = sums.levels(lumps: lumps), let inFleet = [whole].levels(lumps: lumps) else { return nil }
        let fleetRatio = interval(of: inFleet, tail: tail)
        let ratio = interval(of: levels, tail: tail * Self.easingWithinReleases)
        let least = before.count < 7 ? Self.leastRatioInFirstWeek : Self.leastRatio
        guard ratio.value >= least, ratio.low > Self.leastLow, fleetRatio.low > Self.leastLow else { return nil }

        // Who updates first pulls the first figure down, and a worse release pushes the second up, so the truth is near one.
        let lastWeek = Pair(before.suffix(7).map { totals[$0] }.total, whole.candidate)
        let recent = [lastWeek].levels(lumps: lumps)
        let other = recent.map { interval(of: $0, tail: Comparison.tail(tests: 1)) } ?? ratio
        let usualRate = whole.candidate.expected / whole.candidate.use * measure.scale
        let incident = Incident(
            measure: measure, basis: .earlierDays,
            days: fleet.days[shift.run.lowerBound]...fleet.days[shift.run.upperBound],
            isOngoing: !hasEnded(after: shift.run, in: rates, levels: levels),
            rates: levels.map { $0.value * usualRate },
            ratio: Ratio(value: ratio.value, low: min(ratio.low, other.low), high: max(ratio.high, other.high)),
            fleetRates: other.low > 1 ? recent?.map { $0.value * usualRate } : nil,
            releases: sums.indices.filter { sums[$0].candidate.use > 0 }.map { fleet.releases[$0] })
        return Found(incident: incident, run: shift.run, score: shift.score)
    }

    /// One install that has begun to fail every day makes the run's payloads lumpier than a rise in everyone's would. That
    /// excess counts once for each day, so that the install is one observation.
    private func lumps(in sums: [Pair<RateSums>], of rates: DailyRates, days: Int) -> Pair<Double> {
        let lumps = rates.lumps(in: sums)
        let rise = sums.map(\.candidate).total.level / sums.map(\.base).total.level
        let usual = lumps.base > 0 ? lumps.base * (rates.isCount ? 1 : min(max(rise, 1), 3)) : rates.isCount ? 1 : 0
        let during = max(lumps.base, lumps.candidate) + max(0, lumps.candidate - usual) * Double(days - 1)
        return Pair(lumps.base > 0 ? lumps.base : lumps.candidate, during)
    }

    /// Whether the days after a run are nearer the level before it than its own.
    private func hasEnded(after run: ClosedRange<Int>, in rates: DailyRates, levels: Pair<Estimate>) -> Bool {
        guard run.upperBound < lastFullDay else { return false }
        let sums = rates.sums(on: run, against: run.upperBound + 1..<fleet.days.count)
        guard let later = sums.levels(lumps: Pair(1, 1)) else { return false }
        return later.base.value / later.candidate.value < (1 + levels.base.value / levels.candidate.value) / 2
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
                var found = judge(shift, in: rates, tail: Self.tail / 20)
            else { return nil }
            let rest = daily(readings.lazy.filter { !devices[$0.devices] })
            let sums = rest.sums(on: shift.run, against: 0..<shift.run.lowerBound)
            guard let others = sums.levels(lumps: rest.lumps(in: sums).map { max($0, 1e-9) })?.ratio(tail: 0.025) else {
                return nil
            }
            let rise = found.incident.ratio.value
            guard others.value < 1 + (min(rise, 3) - 1) / 4, others.high < min(rise, 1 + (rise - 1) * 0.75) else {
                return nil
            }

            let use = Pair(rest, rates).map { $0.totals[shift.run].total.use }
            found.incident.slice = slice
            found.incident.useShare = use.candidate / (use.base + use.candidate)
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
                first >= firstDay + Self.leastDaysBefore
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
            let lumps = sides.both.map { $0.amount > 0 ? $0.spread(isCount: measure.metric == nil) / $0.amount : 0 }
            let lump = (lumps.max() ?? 0) * (1 + Double(days - 1) / 2)
            guard payloadsADay >= Self.leastPayloadsADay, let levels = groups.levels(lumps: Pair(lump, lump)) else {
                return nil
            }
            let ratio = levels.ratio(tail: Comparison.tail(tests: 500), degreesOfFreedom: payloadsADay - 1)
            guard ratio.value >= Self.leastRatio, ratio.low > Self.leastLow else { return nil }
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
