import HangarModel

/// One of the app's signposts, over a release's metric payloads.
package struct SignpostSummary: Sendable {
    package let category: String
    package let name: String
    package let count: UInt64
    package let duration: Statistic?
    /// These four are a payload's totals or averages, not an interval's.
    package let cpuTime: Statistic?
    package let diskWrites: Statistic?
    package let averageMemory: Statistic?
    package let hitchRate: Statistic?
    private let timedCount: UInt64

    init(_ key: SignpostName, _ sums: SeriesSums) {
        category = key.category
        name = key.name
        timedCount = sums[.timedCount]?.count ?? 0
        count = timedCount.saturating(plus: sums[.untimedCount]?.count ?? 0)
        duration = Statistic(sums[.durations])
        cpuTime = Statistic(sums[.metric(.cpuTime)])
        diskWrites = Statistic(sums[.metric(.diskWrites)])
        averageMemory = Statistic(sums[.averageMemory])
        hitchRate = Statistic(sums[.metric(.hitchRate)])
    }

    /// Handlers that were entered more often than left: a pair of signposts such as `Entered` and `Exited` in one
    /// category, or an interval that was logged more often than it has durations.
    static func warnings(_ signposts: [SignpostSummary]) -> [String] {
        let keyed: [([String], SignpostSummary)] = signposts.map { ([$0.category] + words($0.name), $0) }
        let byName = Dictionary(keyed) { first, _ in first }
        return signposts.compactMap { entry in
            let title: String = "\(entry.category): \(entry.name)"
            let finished: UInt64 = entry.duration?.count ?? 0
            if entry.timedCount > finished {
                let ended = finished == 0 ? "never ended" : "only \(finished) of those ended"
                return "\(title) was logged \(times(entry.timedCount)), but \(ended)."
            }
            let words: [String] = words(entry.name)
            guard entry.duration == nil, let place = words.lastIndex(where: { closers[$0] != nil }) else { return nil }
            let partners: [SignpostSummary] = (closers[words[place]] ?? []).compactMap {
                byName[[entry.category] + words[..<place] + [$0] + words[(place + 1)...]]
            }
            let left: UInt64 = partners.reduce(into: 0) { $0.add(saturating: $1.count) }
            // A lone "Entered" is a handler that was never left; a lone "Checkout started" is just an event.
            guard entry.count > left, !partners.isEmpty || words.last == "entered" else { return nil }
            let partner: String =
                partners.isEmpty ? "a matching Exited" : partners.map(\.name).joined(separator: " or ")
            let shortfall = left == 0 ? "never" : "only \(times(left))"
            return
                "\(title) was logged \(times(entry.count)), but \(partner) \(shortfall): the handler was entered more "
                + "often than left, so it may hang, crash or be killed before it returns."
        }
    }

    private static func times(_ count: UInt64) -> String { count == 1 ? "once" : "\(count) times" }

    /// For each word that opens a pair, those that may close it.
    private static let closers: [String: [String]] = [
        "entered": ["exited", "left"], "enter": ["exit", "leave"], "entering": ["exiting", "leaving"],
        "begin": ["end"], "began": ["ended"], "start": ["end", "finish", "stop"],
        "started": ["ended", "finished", "stopped", "completed"],
    ]

    /// Splits at punctuation and where camel case rises.
    private static func words(_ name: String) -> [String] {
        var spaced: String = ""
        for character in name {
            if character.isUppercase, spaced.last?.isLowercase == true { spaced.append(" ") }
            spaced.append(character)
        }
        return spaced.lowercased().split { !$0.isLetter && !$0.isNumber }.map(String.init)
    }
}
