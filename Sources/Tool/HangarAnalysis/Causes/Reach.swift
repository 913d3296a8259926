import HangarModel

/// How many reports there are of something, and from how many installs. One install in a crash loop can send hundreds, so
/// evidence is counted by install.
package struct Reach: Sendable {
    /// Reports with no id count as one observation for this many.
    static let reportsInALoop: Double = 20
    /// Where most reports with no id are from one model and OS version, this many a day may be from one device.
    private static let mostFromOneDevice: Int = 500

    package fileprivate(set) var events: Int = 0
    package fileprivate(set) var eventsWithoutInstall: Int = 0

    /// Each is an install and a day on which it reported.
    fileprivate var installDays: Set<SIMD2<Int64>> = []
    /// The reports with no install id, by model and OS version.
    fileprivate var unlinked: [FleetDays.Devices: (events: Int, days: Set<Day?>)] = [:]

    /// Nil where no report came with an id.
    package var installs: Int? { installDays.isEmpty ? nil : Set(installDays.lazy.map(\.x)).count }

    /// The reports, with at most one a day from an install.
    var counted: Double { Double(installDays.count) + unlinkedOutsideLoop }

    /// How many independent observations those are.
    var observations: Double { Double(installs ?? 0) + unlinkedOutsideLoop / Self.reportsInALoop }

    /// The same, where one device is taken to send so many, and reports from different models or systems are from different devices.
    func observations(inLoopsOf loop: Double) -> Double {
        let days = unlinked.count > 2 ? unlinked.values.reduce(0) { $0 + $1.days.count } : 0
        let reports = loop < Self.reportsInALoop ? Double(eventsWithoutInstall) : unlinkedOutsideLoop
        return Double(installs ?? 0) + max(reports / loop, Double(unlinked.count), Double(days) / 2)
    }

    /// The counted reports over some use. `least` is the smallest step.
    func estimate(over use: Double, leastStep least: Double = 1) -> Estimate {
        Estimate(value: counted / use, step: max(least, observations > 0 ? counted / observations : 1) / use)
    }

    /// The reports with no id. If most are from one model and OS version, what one device may have sent of those counts as
    /// `reportsInALoop` at most.
    private var unlinkedOutsideLoop: Double {
        let busiest = unlinked.values.max { $0.events < $1.events }
        guard let busiest, busiest.events * 2 > eventsWithoutInstall else { return Double(eventsWithoutInstall) }
        let loop = min(busiest.events, Self.mostFromOneDevice * busiest.days.count)
        return Double(eventsWithoutInstall - loop) + min(Double(loop), Self.reportsInALoop)
    }
}

extension Fold {
    /// Of a group's reports whose keys pass a test: all of them, or those that have one of these causes.
    package func reach(of causes: [Cause]? = nil, in group: Group, where passes: (GroupKey) -> Bool) -> Reach {
        var reach = Reach()
        guard let ranking = ranking(of: group, order: order) else { return reach }
        let profile = ranking.profile
        let labels = causes.map { Set($0.map { table.number(of: $0.label) }) }
        let passing = profile.keys.map(passes)
        for cluster in profile.clusters where passing[Int(cluster.key)] {
            if let labels {
                let nodes = cluster.nodes.lazy.map { profile.clusterNodes[Int($0)] }
                guard nodes.contains(where: { $0 >= 0 && labels.contains(ranking.rollUp.ownerLabels[Int($0)]) }) else {
                    continue
                }
            }
            let key = profile.keys[Int(cluster.key)]
            reach.events += cluster.sightings.events
            for index in cluster.installs {
                reach.installDays.insert(SIMD2(profile.installs[Int(index)], key.day ?? 0))
            }
            let unlinked = cluster.sightings.events - cluster.sightings.eventsWithInstall
            guard unlinked > 0 else { continue }
            let devices = FleetDays.Devices(of: key.context)
            reach.eventsWithoutInstall += unlinked
            reach.unlinked[devices, default: (0, [])].events += unlinked
            reach.unlinked[devices, default: (0, [])].days.insert(key.day)
        }
        return reach
    }
}
