import Foundation
import HangarModel

/// Turns a finished profile into ranked causes.
final class Ranking {
    let profile: Profile
    let rollUp: RollUp
    let order: ReleaseOrder
    /// Those that have events, oldest first, and the weight in each.
    let releases: [Release]
    let weights: [Release: Weight]
    /// The newest two that have enough events for a share to mean something.
    let recentReleases: [Release]
    /// For each release, the events in those before it and in itself.
    private let counts: [Release: (before: Int, own: Int)]

    /// A share of fewer events than this says little, unless no release has many more.
    private static let fewEvents: Int = 10
    /// With fewer events than this, a cause is in some releases and not in others by chance.
    private static let leastEventsToConfine: Int = 5

    init(_ profile: Profile, order: ReleaseOrder) {
        self.profile = profile
        self.order = order
        var byCircumstance = [Weight](repeating: .zero, count: profile.circumstances.values.count)
        for tally in profile.tallies { byCircumstance[Int(tally.circumstance)] += tally.weight }
        var weights: [Release: Weight] = [:]
        for (circumstance, weight) in zip(profile.circumstances.values, byCircumstance) {
            weights[circumstance.release, default: .zero] += weight
        }
        var byContext = [Int](repeating: 0, count: profile.contexts.values.count)
        for event in profile.events { byContext[Int(event.context)] += 1 }
        let events = Dictionary(zip(profile.contexts.values.map(\.release), byContext), uniquingKeysWith: +)
        self.weights = weights
        releases = order.sorted(weights.keys)
        var counts: [Release: (before: Int, own: Int)] = [:]
        var before = 0
        for release in releases {
            counts[release] = (before, events[release] ?? 0)
            before += events[release] ?? 0
        }
        self.counts = counts
        let enough = min(Self.fewEvents, ((events.values.max() ?? 0) + 1) / 2)
        recentReleases = releases.filter { events[$0] ?? 0 >= enough }.suffix(2)
        rollUp = RollUp(profile, weights: weights, events: events)
    }

    private(set) lazy var summary: GroupSummary = summarize()

    /// Whether a cause's events would have fallen between its first and its last release by chance under 1% of the time.
    func isConfined(_ parts: [Cause.InRelease]) -> Bool {
        guard let first = parts.first.flatMap({ counts[$0.release] }),
            let last = parts.last.flatMap({ counts[$0.release] })
        else { return false }
        let events = parts.reduce(0) { $0 + $1.events }
        let inside = Double(last.before + last.own - first.before) / Double(profile.events.count)
        return events >= Self.leastEventsToConfine && pow(inside, Double(events)) < 0.01
    }

    private func summarize() -> GroupSummary {
        var unattributed: Weight = .zero
        var parts: [String: Weight] = [:]
        var byRelease: [Release: Weight] = [:]
        var evidence = DiagnosisLedger()
        var matcher = PatternMatcher(profile)
        for tally in profile.tallies where tally.blamed < 0 {
            let circumstance = profile.circumstances[tally.circumstance]
            let part = reasonForNoCause(circumstance) ?? library(at: tally.leaf, below: -1) ?? "no stack"
            unattributed += tally.weight
            byRelease[circumstance.release, default: .zero] += tally.weight
            parts[part, default: .zero] += tally.weight
            evidence.add(tally.weight, seen: matcher.match(tally), in: circumstance)
        }
        let causes = ledgers { ownerLabel(of: $0) }.map { $0.cause(in: self) }
        var allEvents: [Int32: Int] = [:]
        var unattributedEvents: [Int32: Int] = [:]
        var days = [Days](repeating: Days(), count: profile.contexts.values.count)
        var start = 0
        for event in profile.events {
            allEvents[event.context, default: 0] += 1
            days[Int(event.context)].add(event.day.map(Int64.init), payloads: 1)
            if profile.blamedNodes[start..<Int(event.end)].contains(-1) {
                unattributedEvents[event.context, default: 0] += 1
            }
            start = Int(event.end)
        }
        return GroupSummary(
            group: profile.group, events: profile.events.count, weight: profile.total.double,
            releases: Array(weights: weights, events: allEvents, in: self),
            days: Dictionary(zip(profile.contexts.values.map(\.release), days)) { $0.joined(with: $1) },
            exitReasons: Set(profile.circumstances.values.compactMap(\.reason)),
            causes: causes.sorted {
                ($1.weight, $1.events, $0.label.title, $0.id) < ($0.weight, $0.events, $1.label.title, $1.id)
            },
            unattributed: unattributed.share(of: profile.total),
            unattributedReleases: Array(weights: byRelease, events: unattributedEvents, in: self),
            unattributedParts: parts.portions(of: profile.total) { $0 }, unattributedDiagnosis: evidence.diagnosis)
    }

    private func reasonForNoCause(_ circumstance: Profile.Circumstance) -> String? {
        if circumstance.isUnplaced { return "other processes or unlisted stacks" }
        if circumstance.sign == .idleMainThread { return "an idle main thread" }
        return circumstance.showsBystander ? circumstance.ending : nil
    }

    func ownerLabel(of node: Int32) -> Int32 { profile.trie.label(of: rollUp.owners[Int(node)]) }

    /// A ledger for each label to which `listing` sends blamed nodes.
    func ledgers(_ listing: (_ node: Int32) -> Int32?) -> [CauseLedger] {
        var places: [Int32: Int] = [:]
        var ledgers: [CauseLedger] = []
        var matcher: PatternMatcher = PatternMatcher(profile)
        for tally in profile.tallies where tally.blamed >= 0 {
            guard let label = listing(tally.blamed) else { continue }
            let place: Int = places[label] ?? ledgers.count
            if place == ledgers.count {
                places[label] = place
                ledgers.append(CauseLedger(label: label))
            }
            ledgers[place].add(tally, seen: matcher.match(tally), in: profile)
        }
        var lastEvent: [Int] = [Int](repeating: -1, count: ledgers.count)
        var start: Int = 0
        for (number, event) in profile.events.enumerated() {
            for node in profile.blamedNodes[start..<Int(event.end)] where node >= 0 {
                guard let place = listing(node).flatMap({ places[$0] }), lastEvent[place] != number else { continue }
                lastEvent[place] = number
                ledgers[place].eventsByContext[event.context, default: 0] += 1
            }
            start = Int(event.end)
        }
        return ledgers
    }

    /// The innermost library or package between a leaf and a node above it, looking past the language runtimes if it can.
    func library(at leaf: Int32, below top: Int32) -> String? {
        var innermost: String?
        for node in profile.trie.path(from: leaf, below: top) {
            let label: Label = profile.table.labels[profile.trie.label(of: node)]
            // Above the event loop's own frames, every stack is the same.
            if profile.trie.startsEventLoop(node) || label.binary == "GraphicsServices" {
                return innermost ?? label.binary
            }
            if label.role == .dependency { return profile.table.dependencies[profile.trie.label(of: node)]?.name }
            guard label.role == .library else { continue }
            if !SystemBinaries.isRuntime(label.binary) { return label.binary }
            innermost = innermost ?? label.binary
        }
        return innermost ?? (top < 0 && leaf >= 0 ? "passed-over code" : nil)
    }
}
