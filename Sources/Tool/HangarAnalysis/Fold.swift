import HangarModel

/// Takes in events, or their shares, in any order, and answers for all of them. One thread uses it at a time.
package final class Fold {
    /// Where the events of one key and kind go.
    package struct Cell {
        fileprivate let profile: Profile
        fileprivate let key: Int32
    }

    /// The sums of the metric payloads, by release.
    package var metrics: [GroupKey: MetricSums] = [:]
    /// What a comparison needs of the metric payloads.
    package var cohorts = CohortTotals()
    /// When each release was first seen, which orders those whose names do not. Set it before asking for answers.
    package var history = ReleaseHistory()

    package let table: SiteTable
    /// What it tells events apart by. That always includes the release.
    package let grouping: Grouping
    private let keepsStacks: Bool
    private let joinsChannels: Bool
    private var profiles: [Group: Profile] = [:]
    private var stacks: [Group: StackProfile] = [:]
    /// By a number of `BlameTable.unnamedBinaries` and a release, how many events had that binary on their stacks.
    private var unnamed: [Int32: [Release: Int]] = [:]
    /// Made when first asked for, and dropped when more events come.
    private var rankings: [Group: Ranking] = [:]

    /// With `joinsChannels`, test builds share their groups with the fleet, as a comparison of the two needs.
    /// `keepsStacks` is for flame graphs and exports.
    package init(
        table: SiteTable, grouping: Grouping = Grouping(CohortTotals.dimensions), keepsStacks: Bool = true,
        joinsChannels: Bool = false
    ) {
        self.table = table
        self.grouping = grouping
        self.keepsStacks = keepsStacks
        self.joinsChannels = joinsChannels
    }

    // MARK: Adding

    package func add(_ event: Event) { add(event, continuesLast: false) }

    /// A tree too large to hold at once comes in parts, which count as one event.
    func add(_ event: Event, continuesLast: Bool) {
        let blame = keepsStacks ? addStacks(of: event, scale: nil) : table.blamer.blame(event)
        guard !blame.shares.isEmpty else { return }
        let profile = profile(of: event.kind, in: event.context)
        let cell = Cell(profile: profile, key: profile.place(of: grouping.key(for: event.context, date: event.date)))
        add(
            blame.shares[...], to: cell, sightings: Sightings(event), installs: event.install.map { [$0.number] } ?? [],
            unnamedBinaries: blame.unnamedBinaries[...])
        if continuesLast { cell.profile.joinLastEvents() }
    }

    package func group(of kind: Kind, in context: Context) -> Group {
        Group(kind, in: context, joiningChannels: joinsChannels)
    }

    /// The caller keeps the cell for that key's further events, which saves hashing the key for each.
    package func newCell(for key: GroupKey, kind: Kind) -> Cell {
        let profile = profile(of: kind, in: key.context)
        return Cell(profile: profile, key: profile.append(key))
    }

    private func profile(of kind: Kind, in context: Context) -> Profile {
        let group = group(of: kind, in: context)
        if let profile = profiles[group] { return profile }
        let profile = Profile(group, table: table.blames)
        profiles[group] = profile
        return profile
    }

    /// Adds events that have been blamed already. The shares have their weights together.
    package func add(
        _ shares: ArraySlice<Share>, to cell: Cell, sightings: Sightings, installs: ArraySlice<Int64>,
        unnamedBinaries: ArraySlice<Int32>
    ) {
        cell.profile.add(shares, key: cell.key, sightings: sightings, installs: installs)
        for binary in unnamedBinaries {
            let release = cell.profile.keys[Int(cell.key)].context.release
            unnamed[binary, default: [:]][release, default: 0] += sightings.events
        }
        if !rankings.isEmpty { rankings = [:] }
    }

    /// Adds an event to the flame graphs alone. In a sample, it stands for `scale` times its own weight.
    @discardableResult
    package func addStacks(of event: Event, scale: Double?) -> EventBlame {
        let group = group(of: event.kind, in: event.context)
        var profile = stacks.removeValue(forKey: group) ?? StackProfile()
        let blame = table.blamer.blame(event, in: &profile.trie)
        profile.add(blame, in: event.context.release, scale: scale)
        stacks[group] = profile
        return blame
    }

    // MARK: Answers

    package var summary: Summary {
        let order = order
        let groups = sortedRankings.map(\.summary)
        var events: [Release: EventCounts] = [:]
        for group in groups {
            for part in group.releases {
                events[part.release, default: EventCounts()].add(
                    part.events, of: group.group.kind, from: group.group.source)
            }
        }
        let sums = Dictionary(grouping: metrics, by: \.key.context.release)
        let releases = order.sorted(Set(events.keys).union(sums.keys)).map {
            ReleaseSummary($0, groups: sums[$0] ?? [], events: events[$0]?.byKind ?? [:])
        }
        return Summary(releases: releases, groups: groups, missingSymbols: missingSymbols(groups, order: order))
    }

    /// Of every release in the history or in the fold.
    package var order: ReleaseOrder {
        var all = history
        var releases = Set(metrics.keys.lazy.map(\.context.release))
        releases.formUnion(cohorts.cells.keys.lazy.map(\.context.release))
        for profile in profiles.values { releases.formUnion(profile.releases) }
        for release in releases { all.note(release, at: nil) }
        return ReleaseOrder(all)
    }

    /// The causes whose ids start with these digits, in every group that has them.
    package func details(idPrefix: String) -> [CauseDetail] {
        let labels = table.labels.values.enumerated().filter { $1.role.canBeCause && $1.causeID.hasPrefix(idPrefix) }
        let numbers = labels.sorted { $0.element.causeID < $1.element.causeID }.map { Int32($0.offset) }
        let order = order
        // A function that is only a caller may be a cause too, by what is rolled up under it.
        let blames = table.blames
        let groups = profiles.filter { _, profile in
            profile.nodes.contains { node in
                blames.functions(on: node.path).contains { numbers.contains(blames.label(ofFunction: $0)) }
            }
        }.keys.sorted()
        return groups.compactMap { ranking(of: $0, order: order) }.flatMap { ranking in
            numbers.compactMap { CauseDetail($0, in: ranking, dimensions: grouping.dimensions, order: order) }
        }
    }

    /// Details for each of these causes, in their order.
    package func details(of causes: some Sequence<Cause>) -> [CauseDetail] {
        let order = order
        return causes.compactMap { cause in
            let label = table.number(of: cause.label)
            return ranking(of: cause.group, order: order).flatMap {
                CauseDetail(label, in: $0, dimensions: grouping.dimensions, order: order)
            }
        }
    }

    /// For each of these causes that a release before `release` had, the newest such release.
    package func lastSightings(of causes: [Cause], before release: Release) -> [CauseKey: Release] {
        let order = order
        let sightings = details(of: causes).compactMap { detail in
            let earlier = detail.cause.releases.last { $0.events > 0 && order.isOlder($0.release, than: release) }
            return earlier.map { (CauseKey(detail.cause), $0.release) }
        }
        return Dictionary(sightings) { first, _ in first }
    }

    /// In the order of the summary's groups. A group whose stacks were not kept has none.
    package var stackTables: [(group: Group, table: StackTable)] {
        sortedRankings.compactMap { ranking in
            stacks[ranking.profile.group].map { (ranking.profile.group, $0.stackTable(rankedBy: ranking)) }
        }
    }

    /// One for each source that has such events.
    func groups(of kind: Kind, in owner: Release) -> [Group] {
        Source.allCases.map { group(of: kind, in: Context(source: $0, release: owner)) }.filter { profiles[$0] != nil }
    }

    var sortedRankings: [Ranking] {
        let order = order
        return profiles.keys.sorted().compactMap { ranking(of: $0, order: order) }
    }

    func ranking(of group: Group, order: ReleaseOrder) -> Ranking? {
        if let known = rankings[group] { return known }
        guard let profile = profiles[group] else { return nil }
        let ranking = Ranking(profile, order: order, keepsCells: grouping.dimensions == CohortTotals.dimensions)
        rankings[group] = ranking
        return ranking
    }

    private func missingSymbols(_ groups: [GroupSummary], order: ReleaseOrder) -> [Summary.MissingSymbols] {
        var values: [BuildID: Double] = [:]
        for group in groups {
            for cause in group.causes {
                if let id = cause.label.unnamedIn { values[id, default: 0] += cause.share * Double(group.events) }
            }
        }
        let binaries = table.blames.unnamedBinaries
        let offered = Dictionary(grouping: table.symbolsOnOffer, by: \.name).mapValues {
            Set($0.compactMap(\.id)).sorted()
        }
        let entries = Dictionary(grouping: unnamed, by: { binaries[$0.key].id }).compactMap {
            id, uses -> Summary.MissingSymbols? in
            guard let id else { return nil }
            // A frame may come without its binary's name, and then the start of the id stands in for it.
            let names = uses.compactMap { binaries[$0.key].name }
            let name = names.filter { !id.description.hasPrefix($0) }.min() ?? names.min() ?? ""
            return Summary.MissingSymbols(
                id: id, binary: name, releases: order.sorted(Set(uses.flatMap(\.value.keys))),
                events: uses.flatMap(\.value.values).reduce(0, +),
                value: values[id] ?? 0, otherBuilds: offered[name] ?? [])
        }
        return entries.sorted { ($1.value, $1.events, $0.id) < ($0.value, $0.events, $1.id) }
    }
}
