import HangarModel

/// All that is known about one cause in one group. Shares are of the cause.
package struct CauseDetail: Sendable {
    /// The cause's part of the group's events that have one value of a dimension.
    package struct Spread: Sendable {
        package let value: SliceValue
        package var events: Int = 0
        package var groupEvents: Int = 0
        fileprivate var exactWeight: Weight = .zero
        fileprivate var groupWeight: Weight = .zero

        package var weight: Double { exactWeight.double }
        /// The cause's share of the group's weight, among the events with that value.
        package var share: Double { exactWeight.share(of: groupWeight) }
    }

    package struct Line: Sendable {
        package let line: SourceLine
        package let releases: [Release]
    }

    private static let chainLimit: Int = 8

    /// Its `releases` are all those of the group, with zeros for the ones that lack it.
    package let cause: Cause
    /// The callers under which the report lists some or all of this function's time.
    package let listedUnder: [Label]
    /// Chains of app functions, innermost first. An empty one means that the system called it.
    package let callers: [Portion<[String]>]
    /// The source files of those functions, by their titles.
    package let callerFiles: [String: String]
    /// The libraries in which the time was spent; nil for the app's own code.
    package let libraries: [Portion<String?>]
    package let lines: [Portion<Line>]
    /// For each dimension of the fold's grouping, the values that have the cause. Days and releases come in their order,
    /// and the others commonest first.
    package let spreads: [ReportDimension: [Spread]]
    /// The chains that count for it, as numbers of `BlameTable`'s paths.
    package let paths: Set<Int32>

    init?(_ label: Int32, in ranking: Ranking, dimensions: [ReportDimension], order: ReleaseOrder) {
        let profile = ranking.profile
        let table = profile.table
        let nodes = profile.nodes
        // Its own time counts even where that is listed under a caller, and so does what is listed under it.
        let listing: [Int32] = zip(nodes, ranking.rollUp.ownerLabels).map { node, owner in
            node.label == label || owner == label ? label : -1
        }
        guard let ledger = ranking.ledgers(listing: listing).causes.first else { return nil }

        var cause = ledger.cause(in: ranking)
        cause.releases = cause.releases.filled(to: ranking.releases.all.map(\.release))
        self.cause = cause

        let byNode = ledger.tallies.weights(by: \.node)
        paths = Set(byNode.map { nodes[Int($0.key)].path })
        let owners = Set(byNode.map { ranking.rollUp.ownerLabels[Int($0.key)] }).subtracting([label])
        listedUnder = owners.map { table.labels[$0] }.sorted { $0.causeID < $1.causeID }

        var chains: [[String]: Weight] = [:]
        var files: [String: String] = [:]
        for (node, weight) in byNode {
            let steps = nodes[Int(node)].label == label ? 0 : Int(ranking.rollUp.steps[Int(node)])
            let outwards = table.functions(on: nodes[Int(node)].path).dropLast(steps + 1).reversed()
            let chain = outwards.prefix(Self.chainLimit).map { table.labels[table.label(ofFunction: $0)].title }
            chains[chain, default: .zero] += weight
            for (title, function) in zip(chain, outwards) {
                files[title] = ranking.functions[table.label(ofFunction: function)].flatMap { table.function($0).file }
            }
        }
        callerFiles = files
        callers = chains.portions(of: ledger.weight) { $0.joined(separator: "\n") }

        var inLibraries: [String?: Weight] = [:]
        for (evidence, weight) in ledger.weightsByEvidence(in: table) {
            inLibraries[evidence.library, default: .zero] += weight
        }
        libraries = inLibraries.portions(of: ledger.weight) { $0 ?? "" }
        lines = Self.lines(of: ledger, in: ranking)
        spreads = Dictionary(
            uniqueKeysWithValues: dimensions.concurrentMap {
                ($0, Self.spread(ledger, by: $0, in: ranking, order: order))
            })
    }

    private static func lines(of ledger: CauseLedger, in ranking: Ranking) -> [Portion<Line>] {
        var weights: [SourceLine: Weight] = [:]
        var places: [SourceLine: Set<Int>] = [:]
        for tally in ledger.talliesWithLines(in: ranking.profile) {
            let line = ranking.profile.table.lines[tally.line]
            weights[line, default: .zero] += tally.weight
            places[line, default: []].insert(ranking.releases.placesOfKeys[Int(tally.key)])
        }
        return weights.portions(of: ledger.weight, name: \.sortKey).map { portion in
            let releases = places[portion.item, default: []].sorted().map { ranking.releases.all[$0].release }
            return Portion(item: Line(line: portion.item, releases: releases), share: portion.share)
        }
    }

    private static func spread(
        _ ledger: CauseLedger, by dimension: ReportDimension, in ranking: Ranking, order: ReleaseOrder
    ) -> [Spread] {
        let (values, places) = ranking.profile.sliceValues(by: dimension)
        var spreads = values.map { Spread(value: $0) }
        for cluster in ranking.clusters { spreads[places[Int(cluster.key)]].groupEvents += cluster.sightings.events }
        for tally in ranking.tallies { spreads[places[Int(tally.key)]].groupWeight += tally.weight }
        for (key, events) in ledger.events { spreads[places[Int(key)]].events += events }
        for tally in ledger.tallies { spreads[places[Int(tally.key)]].exactWeight += tally.weight }
        return spreads.filter { $0.events > 0 }.sorted {
            SliceValue.precedes(($0.value, $0.events), ($1.value, $1.events), order: order)
        }
    }
}
