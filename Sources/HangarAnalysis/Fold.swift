import HangarModel

/// Takes in a stream of reports, in any order, and answers for all of them. One thread uses it at a time.
package final class Fold {
    /// By `Context.account`. A store has these added up already.
    package var metrics: [Context: MetricTotals] = [:]
    /// What a comparison needs of the metric payloads. `add` leaves it alone, since nothing else does.
    package var cohorts: CohortTotals = CohortTotals()

    /// When each release was first seen, which orders those whose names do not. Set it before asking for answers.
    package var history: ReleaseHistory = ReleaseHistory()

    private let table: SiteTable
    private let joinsChannels: Bool
    private var profiles: [Group: Profile] = [:]
    /// Made when first asked for, and dropped when the group gets another event.
    private var rankings: [Group: Ranking] = [:]
    private var wanted: [BuildID: (binary: String, releases: Set<Release>, events: Int)] = [:]

    /// With `joinsChannels`, test builds share their groups with the fleet, as a comparison of the two needs.
    package init(table: SiteTable, joinsChannels: Bool = false) {
        self.joinsChannels = joinsChannels
        self.table = table
    }

    package func add(_ payload: Metrics) {
        metrics[payload.context.account, default: MetricTotals()].add(payload)
    }

    package func add(_ event: Event) { add(event, continuesLast: false) }

    /// A tree too large to hold at once comes in parts, which count as one event.
    func add(_ given: Event, continuesLast: Bool) {
        guard given.measurements?.expectation == nil else { return }
        let event = table.correctingAsyncCallers(in: given)
        let tree: CallTree = event.treeToBlame
        let images: [Image] = table.images(for: event.binaries)
        let group = Group(event, joiningChannels: joinsChannels)
        let profile: Profile = profiles[group] ?? Profile(group, table: table)
        if profile.events.isEmpty { profiles[group] = profile }
        profile.add(event, tree: tree, in: images)
        if continuesLast { profile.joinLastEvents() }
        if !rankings.isEmpty { rankings[group] = nil }

        guard !group.isSimulated, images.contains(where: \.wantsSymbols) else { return }
        var isOnStack: [Bool] = [Bool](repeating: false, count: images.count)
        for node in tree.nodes where node.frame.name < 0 || event.names[Int(node.frame.name)].symbols.isEmpty {
            isOnStack[Int(node.frame.binary)] = true
        }
        var counted: Set<BuildID> = []
        for (image, isOnStack) in zip(images, isOnStack) where isOnStack && image.wantsSymbols {
            guard let id = image.id, counted.insert(id).inserted else { continue }
            wanted[id, default: (image.name, [], 0)].events += 1
            wanted[id]?.releases.insert(event.context.release)
            // A frame may come without its binary's name, which then only stands in until the name is seen.
            if let name = wanted[id]?.binary, name != image.name {
                wanted[id]?.binary = [name, image.name].filter { !id.description.hasPrefix($0) }.min() ?? name
            }
        }
    }

    package var summary: Summary {
        let order = order
        let groups = sortedRankings.map(\.summary)
        return Summary(
            releases: releases(groups, order: order), groups: groups,
            missingSymbols: missingSymbols(groups, order: order))
    }

    /// Of every release in the history or in the fold.
    var order: ReleaseOrder {
        var all = history
        let contexts = metrics.keys + cohorts.cells.keys.map(\.context) + profiles.values.flatMap(\.contexts.values)
        for context in contexts { all.note(context.release, at: nil) }
        return ReleaseOrder(all)
    }

    /// The causes whose ids start with these digits, in every group that has them.
    package func details(idPrefix: String) -> [CauseDetail] {
        let labels: [Int32] = table.labels.values.enumerated()
            .filter { $1.role.canBeCause && $1.causeID.hasPrefix(idPrefix) }
            .sorted { $0.element.causeID < $1.element.causeID }.map { Int32($0.offset) }
        return sortedRankings.flatMap { ranking in labels.compactMap { CauseDetail($0, in: ranking) } }
    }

    /// Details for each of these causes, in their order.
    package func details(of causes: [Cause]) -> [CauseDetail] {
        causes.compactMap { cause in
            ranking(of: cause.group).flatMap { CauseDetail(table.number(of: cause.label), in: $0) }
        }
    }

    /// One table for each of the summary's groups, in their order.
    package var stackTables: [StackTable] { sortedRankings.map(\.stackTable) }

    private var sortedRankings: [Ranking] {
        if rankings.count < profiles.count {
            let order = order
            for (group, profile) in profiles where rankings[group] == nil {
                rankings[group] = Ranking(profile, order: order)
            }
        }
        return profiles.keys.sorted().compactMap { rankings[$0] }
    }

    private func ranking(of group: Group) -> Ranking? {
        rankings[group] ?? sortedRankings.first { $0.profile.group == group }
    }

    /// A release's figures come from one source, the first that has any.
    private func releases(_ groups: [GroupSummary], order: ReleaseOrder) -> [ReleaseSummary] {
        var events: [Release: [Kind: Int]] = [:]
        for group in groups {
            for part in group.releases {
                events[part.release, default: [:]][group.group.kind, default: 0] += part.events
            }
        }
        return order.sorted(Set(events.keys).union(metrics.keys.map(\.release))).map { release in
            let source: Source =
                Source.allCases.first { metrics[Context(source: $0, release: release)]?.payloads ?? 0 > 0 }
                ?? Source.allCases.first { metrics[Context(source: $0, release: release)] != nil } ?? .metrickit
            let totals: MetricTotals = metrics[Context(source: source, release: release)] ?? MetricTotals()
            return ReleaseSummary(release, source: source, totals: totals, events: events[release] ?? [:])
        }
    }

    private func missingSymbols(_ groups: [GroupSummary], order: ReleaseOrder) -> [Summary.MissingSymbols] {
        var values: [BuildID: Double] = [:]
        for group in groups {
            for cause in group.causes {
                if let id = cause.label.unnamedIn { values[id, default: 0] += cause.share * Double(group.events) }
            }
        }
        return wanted.map { id, entry in
            Summary.MissingSymbols(
                id: id, binary: entry.binary, releases: order.sorted(entry.releases), events: entry.events,
                value: values[id] ?? 0,
                otherBuilds: Set(table.symbolsOnOffer.filter { $0.name == entry.binary }.compactMap(\.id)).sorted())
        }.sorted { ($1.value, $1.events, $0.id) < ($0.value, $0.events, $1.id) }
    }
}
