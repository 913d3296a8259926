/// Joins hangs that overlap, so that a second in which many executors hung counts once.
struct HangEpisodes {
    /// The episodes that a later hang may still join. No two of them overlap.
    private(set) var open: [Range<Double>] = []
    /// The lengths of those that were given up early.
    private var settled: [Double] = []

    mutating func add(_ hang: Range<Double>) {
        let joined = open.filter { $0.overlaps(hang) }.reduce(hang) {
            min($0.lowerBound, $1.lowerBound)..<max($0.upperBound, $1.upperBound)
        }
        open.removeAll { $0.overlaps(hang) }
        open.append(joined)
        // Behind a stall that never ends, they would pile up.
        if open.count > 1000 { settled.append(open.removeFirst().length) }
    }

    /// The lengths of those that no later hang can reach back to.
    mutating func take(endedBefore moment: Double) -> [Double] {
        defer {
            open.removeAll { $0.upperBound <= moment }
            settled = []
        }
        return settled + open.filter { $0.upperBound <= moment }.map(\.length)
    }
}
