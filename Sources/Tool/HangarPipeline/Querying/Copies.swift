import HangarModel

/// Chooses one copy of each report and of each diagnostic in some files, and the same one in whatever order they come.
///
/// Reports are folded as they are read, and a fold cannot take one back. So the first copy is used, and where a better
/// one comes later, the pass is stale. A second pass then knows the best copy of everything from the start.
struct Copies {
    /// Whether this pass has used a copy that turned out not to be the best.
    var isStale: Bool { reportChoice.isStale || eventChoice.isStale || hasUsedUndatedCopy }
    /// The distinct reports in this pass.
    var reports: Int { reportChoice.used.count }
    /// How many copies this pass has dropped.
    private(set) var dropped: Int = 0
    /// How many of those were diagnostics saved alone, each of which is a report too.
    private(set) var droppedAlone: Int = 0

    private var reportChoice = Choice<Report.Fingerprint>()
    private var eventChoice = Choice<Int64>()
    /// The diagnostics that have come with a date. It outlasts a pass.
    private var dated: Set<Int64> = []
    private var hasUsedUndatedCopy: Bool = false

    /// The first copy that has the highest rank so far.
    private struct Choice<Key: Hashable> {
        var used: Set<Key> = []
        var isStale: Bool = false
        /// Only of the copies that have a rank. It outlasts a pass.
        var bestRanks: [Key: Report.Rank] = [:]

        mutating func takes(_ key: Key, rank: Report.Rank) -> Bool {
            let best = bestRanks.isEmpty ? .only : bestRanks[key] ?? .only
            guard rank >= best else { return false }
            let isFirst = used.insert(key).inserted
            if rank > best {
                bestRanks[key] = rank
                isStale = isStale || !isFirst
            }
            return isFirst
        }
    }

    /// For a pass with another filter, which may leave out the copy that was the best.
    mutating func forgetDiagnostics() {
        eventChoice.bestRanks = [:]
        dated = []
    }

    mutating func startAgain() {
        // The diagnostics of a poorer report may have been counted among the best, and will not come again.
        if reportChoice.isStale { forgetDiagnostics() }
        reportChoice = Choice(bestRanks: reportChoice.bestRanks)
        eventChoice = Choice(bestRanks: eventChoice.bestRanks)
        hasUsedUndatedCopy = false
        dropped = 0
        droppedAlone = 0
    }

    mutating func takes(_ report: Report) -> Bool {
        let isTaken = reportChoice.takes(report.fingerprint, rank: report.rank)
        if !isTaken { dropped += 1 }
        return isTaken
    }

    mutating func takes(_ event: Event) -> Bool {
        guard let copy = DiagnosticCopy(event) else { return true }
        let isTaken: Bool
        if let occurrence = copy.occurrence {
            if dated.insert(copy.content).inserted, eventChoice.used.contains(copy.content) {
                hasUsedUndatedCopy = true
            }
            isTaken = eventChoice.takes(occurrence, rank: copy.rank)
        } else {
            isTaken = !dated.contains(copy.content) && eventChoice.takes(copy.content, rank: copy.rank)
            if !isTaken { droppedAlone += 1 }
        }
        if !isTaken { dropped += 1 }
        return isTaken
    }
}
