import HangarModel

/// Chooses one copy of each report and of each diagnostic, and the same one in whatever order they come.
///
/// Reports are folded as they are read, and a fold cannot take one back. So the first copy is used, and where a better
/// one comes later, the pass is stale. A second pass then knows the best copy of everything from the start.
struct Copies {
    /// Whether this pass has used a copy that turned out not to be the best.
    private(set) var isStale: Bool = false
    /// How many copies this pass has dropped.
    private(set) var dropped: Int = 0
    /// How many of those were diagnostics saved alone, each of which is a report too.
    private(set) var droppedAlone: Int = 0

    private var usedReports: Set<Report.Fingerprint> = []
    /// Only of the reports whose copies can differ. It outlasts a pass.
    private var bestRanks: [Report.Fingerprint: Report.Rank] = [:]
    /// A diagnostic's fingerprint, mixed with its date.
    private var usedEvents: Set<UInt64> = []
    private var usedUndated: Set<UInt64> = []
    /// The fingerprints of the diagnostics that have come with a date. It outlasts a pass.
    private var dated: Set<UInt64> = []

    /// The distinct reports in this pass.
    var reports: Int { usedReports.count }

    mutating func startAgain() {
        self = Copies(bestRanks: bestRanks, dated: dated)
    }

    init() {}

    private init(bestRanks: [Report.Fingerprint: Report.Rank], dated: Set<UInt64>) {
        self.bestRanks = bestRanks
        self.dated = dated
    }

    mutating func takes(_ report: Report) -> Bool {
        var isPoorer = false
        if report.rank > .only {
            let best = bestRanks[report.fingerprint] ?? .only
            isPoorer = report.rank < best
            if report.rank > best {
                bestRanks[report.fingerprint] = report.rank
                isStale = isStale || usedReports.contains(report.fingerprint)
            }
        }
        let isTaken = !isPoorer && usedReports.insert(report.fingerprint).inserted
        if !isTaken { dropped += 1 }
        return isTaken
    }

    /// One diagnostic can be in two payloads, or be saved alone as well, and then it has no date.
    /// The same content on two dates is two events.
    mutating func takes(_ event: Event) -> Bool {
        guard let fingerprint = event.fingerprint else { return true }
        let isTaken: Bool
        if let date = event.date {
            if dated.insert(fingerprint).inserted, usedUndated.contains(fingerprint) { isStale = true }
            let period = UInt64(bitPattern: date) &* 0x9e37_79b9_7f4a_7c15 &+ UInt64(bitPattern: event.lastDate ?? 0)
            isTaken = usedEvents.insert(fingerprint ^ period).inserted
        } else {
            isTaken = !dated.contains(fingerprint) && usedUndated.insert(fingerprint).inserted
            if !isTaken { droppedAlone += 1 }
        }
        if !isTaken { dropped += 1 }
        return isTaken
    }
}
