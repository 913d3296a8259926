import HangarModel

/// Gathers the tallies and events of one cause. Most of the work waits until the cause is asked for.
struct CauseLedger {
    /// A message often has an address or an index in it, so that each report's is different.
    private static let mostMessages: Int = 5

    let label: Int32
    private(set) var weight: Weight = .zero
    private(set) var tallies: [Profile.Tally] = []
    /// A key may come several times.
    private(set) var events: [(key: Int32, events: Int)] = []
    private var sightings = Sightings()
    private var installs: [Int64] = []

    init(label: Int32) {
        self.label = label
    }

    mutating func add(_ tally: Profile.Tally) {
        weight += tally.weight
        tallies.append(tally)
    }

    mutating func add(_ cluster: Profile.Cluster, installs all: [Int64]) {
        if events.last?.key == cluster.key {
            events[events.count - 1].events += cluster.sightings.events
        } else {
            events.append((cluster.key, cluster.sightings.events))
        }
        sightings.add(cluster.sightings)
        for index in cluster.installs { installs.append(all[Int(index)]) }
    }

    /// By weight, then by events, and then by name, so that the order never depends on the input's.
    func isRanked(before other: CauseLedger, in table: BlameTable) -> Bool {
        guard weight == other.weight else { return weight > other.weight }
        guard sightings.events == other.sightings.events else { return sightings.events > other.sightings.events }
        let own = table.labels[label]
        let others = table.labels[other.label]
        return own.title == others.title ? own.causeID < others.causeID : own.title < others.title
    }

    func weightsByEvidence(in table: BlameTable) -> [(evidence: Evidence, weight: Weight)] {
        tallies.weights(by: \.evidence).map { (table.evidence[$0], $1) }
    }

    func cause(in ranking: Ranking) -> Cause {
        let table = ranking.profile.table
        var diagnosis = DiagnosisLedger()
        var endings: [String: Weight] = [:]
        var messages: [String: Weight] = [:]
        var cycles: [[String]: Weight] = [:]
        var dependencies: [Dependency: Weight] = [:]
        for (evidence, part) in weightsByEvidence(in: table) {
            diagnosis.add(part, with: evidence)
            if let ending = evidence.circumstance.ending { endings[ending, default: .zero] += part }
            if let message = evidence.circumstance.message { messages[message, default: .zero] += part }
            if let cycle = evidence.circumstance.cycle { cycles[cycle, default: .zero] += part }
            if let dependency = evidence.dependency { dependencies[dependency, default: .zero] += part }
        }
        let function = ranking.functions[label].map { table.function($0) }
        let (parts, isConfined) = ranking.releases.parts(of: tallies, events: events)

        let id = table.labels[label].causeID
        return Cause(
            id: id, group: ranking.profile.group, label: table.labels[label], state: table.states[id] ?? .open,
            line: mainLine(in: ranking) ?? function?.file.map { SourceLine(file: $0, line: nil) },
            events: sightings.events, weight: weight.double, share: weight.share(of: ranking.releases.total),
            days: sightings.days, installs: installs.isEmpty ? nil : Set(installs).count,
            eventsWithoutInstall: sightings.events - sightings.eventsWithInstall,
            releases: parts, recent: parts.filled(to: ranking.releases.recent), isConfined: isConfined,
            diagnosis: diagnosis.diagnosis, endings: endings.portions(of: weight) { $0 },
            messages: Array(messages.portions(of: weight) { $0 }.prefix(Self.mostMessages)),
            dependencies: dependencies.portions(of: weight) { "\($0.name) \($0.isPackage)" },
            dependency: function?.dependency,
            cycle: cycles.portions(of: weight) { $0.joined() }.first?.item,
            rolledUp: rolledUpCallees(in: ranking))
    }

    private func rolledUpCallees(in ranking: Ranking) -> [Portion<Label>] {
        let table = ranking.profile.table
        let nodes = ranking.profile.nodes
        let callees = tallies.weights { nodes[Int($0.node)].label }.filter { $0.key != label }
        let weights = Dictionary(uniqueKeysWithValues: callees.map { ($0.key, $0.weight) })
        let portions = weights.portions(of: ranking.releases.total) { table.labels[$0].causeID }
        return portions.map { Portion(item: table.labels[$0.item], share: $0.share) }
    }

    /// Those that are in the function itself, and not in a callee, and whose file is known.
    func talliesWithLines(in profile: Profile) -> [Profile.Tally] {
        let nodes = profile.nodes
        let lines = profile.table.lines
        return tallies.filter { nodes[Int($0.node)].label == label && lines[$0.line].file != nil }
    }

    private func mainLine(in ranking: Ranking) -> SourceLine? {
        let lines = ranking.profile.table.lines
        let places = ranking.releases.placesOfKeys
        let all = talliesWithLines(in: ranking.profile)
        let exact = all.filter { lines[$0.line].line != nil }
        let known = exact.isEmpty ? all : exact
        let newest = known.lazy.map { places[Int($0.key)] }.max()
        let weights = known.filter { places[Int($0.key)] == newest }.weights(by: \.line)
        let heaviest = weights.min {
            $0.weight == $1.weight ? lines[$0.key].sortKey < lines[$1.key].sortKey : $0.weight > $1.weight
        }
        return heaviest.map { lines[$0.key] }
    }
}

extension [Profile.Tally] {
    /// Sorting a few numbers is quicker than hashing them, and a report does this for thousands of causes.
    func weights(by key: (Profile.Tally) -> Int32) -> [(key: Int32, weight: Weight)] {
        var sums: [(key: Int32, weight: Weight)] = []
        for item in map({ (key: key($0), weight: $0.weight) }).sorted(by: { $0.key < $1.key }) {
            if sums.last?.key == item.key { sums[sums.count - 1].weight += item.weight } else { sums.append(item) }
        }
        return sums
    }
}
