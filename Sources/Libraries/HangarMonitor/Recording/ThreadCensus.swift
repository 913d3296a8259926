import CHangarSystem

/// Keeps a list of the app's threads, and picks those that are worth sampling.
struct ThreadCensus {
    private struct Entry {
        var name: String = ""
        var rounds: Int = 0
        var used: Double = 0
        var wasChosen: Bool = false
    }

    private var entries: [HangarThread: Entry] = [:]

    /// Those that have used the most CPU since the last call. `named` is told of each new name.
    mutating func busiest(_ limit: Int, first: HangarThread, named: (HangarThread, String) -> Void) -> Set<HangarThread>
    {
        let listed = listThreads()
        let before = entries
        var ranks: [(thread: HangarThread, gain: Double)] = []
        entries = [:]
        for thread in listed {
            var entry = before[thread] ?? Entry()
            defer { entries[thread] = entry }
            entry.rounds += 1
            // A thread often names itself just after it starts.
            let name = entry.rounds <= 2 ? Self.name(of: thread) : entry.name
            let isNew = name != entry.name
            entry.name = name
            guard !name.hasPrefix("hangar.") else { continue }
            if isNew { named(thread, name) }
            let used = listed.count > limit ? HangarThreadTimes(of: thread)?.running ?? entry.used : entry.used
            // A tie goes to a thread that is being sampled already.
            let gain = used - entry.used + (entry.wasChosen ? 1e-6 : 0)
            ranks.append((thread, thread == first ? .infinity : gain))
            entry.used = used
        }
        let chosen = Set<HangarThread>(ranks.sorted { $0.gain > $1.gain }.prefix(limit).map(\.thread))
        for thread in entries.keys { entries[thread]?.wasChosen = chosen.contains(thread) }
        return chosen
    }

    private static func name(of thread: HangarThread) -> String {
        String(writtenBy: { hangar_thread_name(thread, $0, $1) })
    }
}
