import HangarModel

/// How many events there are of each kind, where several sources may have reported the same ones.
///
/// Nothing ties a crash in one source to the same crash in another. So the count is that of the source with the most,
/// which is the least that there can have been.
struct EventCounts {
    private var counts: [Kind: [Source: Int]] = [:]

    var byKind: [Kind: Int] { counts.compactMapValues { $0.values.max() } }

    mutating func add(_ count: Int, of kind: Kind, from source: Source) {
        if source.counts(kind) { counts[kind, default: [:]][source, default: 0] += count }
    }
}
