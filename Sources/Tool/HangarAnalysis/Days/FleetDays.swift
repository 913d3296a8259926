import HangarModel

/// Some figures of one app for each release, day, model and OS version, in a fixed order. They take a tenth of the memory
/// of the cohort cells that they come from, so weeks of a large fleet fit.
package struct FleetDays: Sendable {
    package struct Cell: Sendable {
        fileprivate let key: GroupKey
        /// One for each measure.
        fileprivate let sums: [RateSums]
    }

    /// One model on one version of its system.
    struct Devices: Hashable, Comparable, Sendable {
        let model: String?
        let system: String?

        static func < (left: Devices, right: Devices) -> Bool {
            (left.model ?? "", left.system ?? "") < (right.model ?? "", right.system ?? "")
        }
    }

    /// One cell's sums for one figure. The numbers are places in `releases`, `days` and `devices`.
    struct Reading: Sendable {
        let release: Int
        let day: Int
        let devices: Int
        var sums: RateSums
    }

    /// The days with the least use are left out past this many. Wrong clocks make most of those.
    private static let mostDays: Int = 120
    /// A group's usual rate is pulled toward the fleet's as if by this many observations, so that a rare one is not zero.
    private static let priorObservations: Double = 3

    let releases: [Release]
    let days: [Day]
    let devices: [Devices]
    let payloadsByDay: [Double]

    private let measures: [CohortTotals.Measure]
    private let cells: [(source: Source, place: Reading, sums: [RateSums])]

    /// Undated payloads are on no day, and are left out.
    package static func cells(
        of cohorts: some Sequence<(key: GroupKey, value: CohortTotals.Cell)>, measures: [CohortTotals.Measure]
    ) -> [Cell] {
        let series = measures.map(CohortTotals.MeasureSeries.init)
        return cohorts.filter { $0.key.day != nil && $0.value.payloads > 0 }.concurrentMap { key, cell in
            Cell(key: key, sums: series.map { RateSums($0, of: cell) })
        }
    }

    /// `given` must have been made with the same measures.
    package init(_ given: [Cell], measures: [CohortTotals.Measure]) {
        var payloads: [Day: Double] = [:]
        var releaseNumbers = Interner<Release>()
        var deviceNumbers = Interner<Devices>()
        let numbers = given.map { cell in
            payloads[cell.key.day ?? 0, default: 0] += cell.sums.reduce(0) { max($0, $1.payloads) }
            let context = cell.key.context
            return (
                release: Int(releaseNumbers.number(for: context.release)),
                devices: Int(deviceNumbers.number(for: Devices(of: context)))
            )
        }
        self.measures = measures
        days = payloads.sorted { ($0.value, $0.key) > ($1.value, $1.key) }.prefix(Self.mostDays).map(\.key).sorted()
        payloadsByDay = days.map { payloads[$0] ?? 0 }
        releases = releaseNumbers.values.sorted()
        devices = deviceNumbers.values.sorted()

        let dayPlaces = Dictionary(uniqueKeysWithValues: zip(days, 0...))
        let releasePlaces = releaseNumbers.values.places(in: releases)
        let devicePlaces = deviceNumbers.values.places(in: devices)
        let placed = zip(given, numbers).compactMap { cell, number in
            dayPlaces[cell.key.day ?? 0].map { day in
                let place = Reading(
                    release: releasePlaces[number.release], day: day, devices: devicePlaces[number.devices],
                    sums: RateSums())
                return (source: cell.key.context.source, place: place, sums: cell.sums)
            }
        }
        cells = placed.sorted {
            ($0.place.release, $0.place.day, $0.place.devices) < ($1.place.release, $1.place.day, $1.place.devices)
        }
    }

    /// The first source that gives the figure.
    func source(of measure: CohortTotals.Measure) -> Source? {
        guard let column = measures.firstIndex(of: measure) else { return nil }
        return Source.allCases.first { source in cells.contains { $0.source == source && $0.sums[column].use > 0 } }
    }

    /// Each expects what its model and OS version have over all the days, so that a shift in the mix of devices moves no level.
    func readings(of measure: CohortTotals.Measure, from source: Source) -> [Reading] {
        guard let column = measures.firstIndex(of: measure) else { return [] }
        var readings: [Reading] = []
        var totals = [RateSums](repeating: RateSums(), count: devices.count)
        for index in cells.indices where cells[index].source == source && cells[index].sums[column].use > 0 {
            var reading = cells[index].place
            reading.sums = cells[index].sums[column]
            totals[reading.devices] += reading.sums
            readings.append(reading)
        }
        let whole = totals.total
        guard whole.amount > 0 else { return [] }
        let prior = Self.priorObservations * whole.uncentredDispersion
        let usualRates = totals.map { ($0.amount + prior) / ($0.use + prior / whole.level) }
        for index in readings.indices {
            readings[index].sums = readings[index].sums.expecting(usualRates[readings[index].devices])
        }
        return readings
    }
}

extension FleetDays.Devices {
    init(of context: Context) { self.init(model: context.device, system: context.os?.description) }
}

extension Array where Element: Hashable {
    /// Where each is in another order of the same elements.
    func places(in other: [Element]) -> [Int] {
        let places = Dictionary(uniqueKeysWithValues: zip(other, 0...))
        return map { places[$0] ?? 0 }
    }
}
