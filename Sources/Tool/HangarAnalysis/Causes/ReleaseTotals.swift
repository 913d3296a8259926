import Foundation
import HangarModel

/// A group's weight and events in each release, against which its causes' are held.
struct ReleaseTotals {
    struct Entry {
        let release: Release
        var weight: Weight = .zero
        var events: Int = 0
        /// The events of all older releases.
        var eventsBefore: Int = 0
    }

    /// A share of fewer events than this says little, unless no release has many more.
    private static let fewEvents: Int = 10
    /// With fewer events than this, a cause is in some releases and not in others by chance.
    private static let leastEventsToConfine: Int = 5

    /// Every release of the profile, oldest first. In a slice, some may have no events.
    private(set) var all: [Entry]
    /// For each of the profile's keys, its release's place in `all`.
    let placesOfKeys: [Int]
    private(set) var total: Weight = .zero
    private(set) var events: Int = 0
    /// The newest two that have enough events for a share to mean something.
    private(set) var recent: [Release] = []
    /// For each of the profile's keys. Empty where cells are not kept.
    private let cellKeys: [Cause.InRelease.CellKey]

    /// Only a comparison of causes needs their cells.
    init(_ profile: Profile, order: ReleaseOrder, keepsCells: Bool) {
        let releases = order.sorted(profile.releases)
        let places = Dictionary(uniqueKeysWithValues: zip(releases, 0...))
        all = releases.map { Entry(release: $0) }
        placesOfKeys = profile.keys.concurrentMap { places[$0.context.release] ?? 0 }
        let keys = keepsCells ? profile.keys : []
        cellKeys = keys.concurrentMap(Cause.InRelease.CellKey.init)
    }

    /// The same releases, with the totals of these tallies and clusters.
    func counting(_ tallies: [Profile.Tally], _ clusters: [Profile.Cluster]) -> ReleaseTotals {
        var totals = self
        totals.all = all.map { Entry(release: $0.release) }
        for tally in tallies { totals.all[placesOfKeys[Int(tally.key)]].weight += tally.weight }
        for cluster in clusters { totals.all[placesOfKeys[Int(cluster.key)]].events += cluster.sightings.events }
        totals.total = .zero
        totals.events = 0
        for place in all.indices {
            totals.all[place].eventsBefore = totals.events
            totals.events += totals.all[place].events
            totals.total += totals.all[place].weight
        }
        let enough = min(Self.fewEvents, ((totals.all.map(\.events).max() ?? 0) + 1) / 2)
        totals.recent = totals.all.filter { $0.events >= enough }.suffix(2).map(\.release)
        return totals
    }

    /// One for each release that has some of these tallies or events, oldest first. `isConfined` says whether the events would
    /// have fallen between the first and the last of those by chance under 1% of the time.
    func parts(of tallies: [Profile.Tally], events counts: [(key: Int32, events: Int)]) -> (
        parts: [Cause.InRelease], isConfined: Bool
    ) {
        var items = tallies.map { (place: placesOfKeys[Int($0.key)], key: $0.key, weight: $0.weight, events: 0) }
        items += counts.map { (placesOfKeys[Int($0.key)], $0.key, .zero, $0.events) }
        items.sort { $0.place < $1.place }
        guard let first = items.first?.place, let last = items.last?.place else { return ([], false) }

        let keepsCells = !cellKeys.isEmpty
        var parts: [Cause.InRelease] = []
        var rest = items[...]
        while let place = rest.first?.place {
            var weight = Weight.zero
            var events = 0
            var cells: [Cause.InRelease.Cell] = []
            while let item = rest.first, item.place == place {
                weight += item.weight
                events += item.events
                if keepsCells {
                    cells.append(
                        Cause.InRelease.Cell(key: cellKeys[Int(item.key)], events: item.events, weight: item.weight))
                }
                rest.removeFirst()
            }
            parts.append(
                Cause.InRelease(
                    release: all[place].release, events: events, weight: weight.double,
                    share: weight.share(of: all[place].weight),
                    cells: cells))
        }
        let own = parts.reduce(0) { $0 + $1.events }
        let inside = Double(all[last].eventsBefore + all[last].events - all[first].eventsBefore) / Double(events)
        return (parts, own >= Self.leastEventsToConfine && pow(inside, Double(own)) < 0.01)
    }
}
