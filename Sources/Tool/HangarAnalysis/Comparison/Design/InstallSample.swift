import HangarModel

/// The payloads of two releases' installs, one by one. In a large fleet they are a sample, of a size that does not grow.
package struct InstallSample: Sendable {
    package typealias Fetch = (_ releases: [Release], InstallLots) throws -> [InstallDay]

    /// A payload with its place in the design. The numbers count from 0.
    struct Row: Sendable {
        let payload: InstallDay
        let isCandidate: Bool
        let install: Int
        /// One install on one model and OS version. An install that updates its system is not paired across that.
        let unit: Int
        /// One model and OS version.
        let devices: Int
        /// A place in `days`.
        let day: Int
    }

    /// Up to this many payloads in the two releases, all are taken.
    private static let mostPayloads: Int = 40_000
    /// Past that, about this many of each release, and then the base's payloads of the candidate's installs.
    private static let sampledPayloads: Int = 8000
    private static let mostSampledInstalls: Int = 1500
    /// A release's days with the fewest payloads are left out past this many.
    private static let mostDays: Int = 45

    /// By unit. The order is the same from files and from every store, as sums need.
    let rows: [Row]
    let days: [Day?]
    let installCount: Int
    let isSampled: Bool

    /// Nil unless at least half of each release's payloads have an id.
    package init?(of releases: Pair<[Release]>, payloads: Pair<Int>, fetch: Fetch) throws {
        guard !payloads.both.contains(0) else { return nil }
        isSampled = payloads.base + payloads.candidate > Self.mostPayloads
        var found: Pair<[InstallDay]>
        if isSampled {
            let highest = payloads.map { max(1, InstallLots.count * min($0, Self.sampledPayloads) / $0) }
            let candidate = try fetch(releases.candidate, InstallLots(upTo: highest.candidate))
            guard candidate.count * 2 >= min(payloads.candidate, Self.sampledPayloads) else { return nil }
            let lots = Set(Set(candidate.map(\.lot)).sorted().prefix(Self.mostSampledInstalls))
            let base = try fetch(releases.base, InstallLots(upTo: highest.base, and: lots))
            guard base.count(where: { $0.lot <= highest.base }) * 2 >= min(payloads.base, Self.sampledPayloads) else {
                return nil
            }
            found = Pair(base, candidate.filter { lots.contains($0.lot) })
        } else {
            let all = try fetch(releases.base + releases.candidate, .all)
            found = releases.map { side in all.filter { side.contains($0.key.context.release) } }
            guard found.base.count * 2 >= payloads.base, found.candidate.count * 2 >= payloads.candidate else {
                return nil
            }
        }
        found = found.map(Self.onBusiestDays)
        days = Set(found.both.joined().map(\.key.day)).sorted { $0 ?? .min < $1 ?? .min }
        rows = Self.rows(of: found, days: days)
        installCount = (rows.last?.install ?? -1) + 1
    }

    private static func onBusiestDays(_ payloads: [InstallDay]) -> [InstallDay] {
        let counts = Dictionary(payloads.map { ($0.key.day, 1) }, uniquingKeysWith: +)
        guard counts.count > mostDays else { return payloads }
        let kept = Set(counts.sorted { ($0.value, $0.key ?? 0) > ($1.value, $1.key ?? 0) }.prefix(mostDays).map(\.key))
        return payloads.filter { kept.contains($0.key.day) }
    }

    private static func rows(of payloads: Pair<[InstallDay]>, days: [Day?]) -> [Row] {
        let dayPlaces = Dictionary(uniqueKeysWithValues: zip(days, 0...))
        let all = payloads.base + payloads.candidate
        var devices = Interner<FleetDays.Devices>()
        let numbers = all.map { devices.number(for: FleetDays.Devices(of: $0.key.context)) }
        let ranks = devices.values.places(in: devices.values.sorted())

        // An install's number differs from store to store, so the order goes by its lot and by what it sent.
        let hangs = CohortTotals.MeasureSeries(.metric(.hangRate))
        let keys = all.indices.map { index in
            let sums = all[index].sums(in: hangs)
            let side = index < payloads.base.count ? 0 : 1
            return (ranks[Int(numbers[index])], dayPlaces[all[index].key.day] ?? 0, side, sums.use, sums.amount)
        }
        let installs = Dictionary(grouping: all.indices) { all[$0].install }.values
            .map { $0.sorted { keys[$0] < keys[$1] } }
            .sorted { all[$0[0]].lot == all[$1[0]].lot ? keys[$0[0]] < keys[$1[0]] : all[$0[0]].lot < all[$1[0]].lot }

        var rows: [Row] = []
        var unit = -1
        for (install, indices) in installs.enumerated() {
            for index in indices {
                let (devices, day, side, _, _) = keys[index]
                if rows.last?.install != install || rows.last?.devices != devices { unit += 1 }
                rows.append(
                    Row(
                        payload: all[index], isCandidate: side == 1, install: install, unit: unit, devices: devices,
                        day: day))
            }
        }
        return rows
    }
}
