import HangarModel

// Naming a large fleet's addresses takes seconds, so a store keeps each event's blame beside its stacks. That is only a
// cache. Each event has a stamp of all that its blame depended on, and a reader works out the stamp that it would give.
// Where the two differ, because of a late dSYM or another --not-mine, the reader takes the stacks and names them itself.

/// All that decides an event's blame, beside the event.
package struct Naming: Sendable {
    /// For the rules and the ownership. It is never 0, which is the stamp of an event that has no blame yet.
    let base: Int64
    /// For each build that has symbols, a number that changes when they do.
    private(set) var versions: [Int64: Int64] = [:]

    package init(rules: String) {
        base = Int64(rules.stableHash >> 8) + 1
    }

    package mutating func note(symbols description: String, for build: BuildID) {
        versions[Self.number(of: build), default: 0] += Int64("\(build) \(description)".stableHash >> 26) + 1
    }

    static func number(of build: BuildID) -> Int64 {
        Int64((build.high ^ build.low &* 0x9e37_79b9_7f4a_7c15) >> 2 | 1 << 62)
    }

    func stamp(for builds: some Sequence<Int64>) -> Int64 { builds.reduce(base) { $0 &+ (versions[$1] ?? 0) } }

    /// Changes whenever any event's stamp would.
    var digest: [UInt8] { Packer.pack { $0.word(stamp(for: versions.keys)) } }
}

/// One event's blame, as ids of dictionary entries.
package struct StoredBlame: Sendable {
    /// Each share of the event's weight has this many ids.
    package static let idsInShare: Int = 3

    package var ids: [Int64] = []
    package var weights: [Weight] = []
    /// The binaries on its stack that lack symbols.
    package var missing: [Int64] = []

    package init() {}

    var weightWords: [Int64] { weights.flatMap { [Int64(bitPattern: $0.bits.high), Int64(bitPattern: $0.bits.low)] } }
}

/// The blame for each of some events, with the entries that it refers to.
package struct BlameBatch: Sendable {
    /// Events are named in batches of about this many bytes, as they are packed.
    static let bytes: Int = 1 << 22

    /// Nil for an event whose symbols could not be read. It keeps its old stamp.
    package var blames: [StoredBlame?] = []
    package var entries: [DictionaryEntry] = []

    package init() {}
}

/// Events that have their blame already, in clusters of those with one group, kind and list of shares.
/// The lists of all the clusters lie end to end, since there can be very many.
package struct StoredClusters {
    package struct Cluster {
        /// An index into the reader's `groups`.
        package let group: Int
        /// An index into `Kind.stored`.
        package let kind: Int
        package let events: Int
        package let days: ClosedRange<Day>?
        package let eventsWithInstall: Int
        package let shares: Range<Int>
        package let missing: Range<Int>
        package let installs: Range<Int>
    }

    static let batchLimit: Int = 200_000

    package private(set) var clusters: [Cluster] = []
    /// `StoredBlame.idsInShare` for each weight.
    package private(set) var ids: [Int64] = []
    package private(set) var weights: [Weight] = []
    package private(set) var missing: [Int64] = []
    package private(set) var installs: [Int64] = []

    mutating func add(
        group: Int, kind: Int64, events: Int, days: ClosedRange<Day>?, eventsWithInstall: Int, ids moreIDs: Words,
        weights moreWeights: some Sequence<Weight>, missing moreMissing: Words,
        installs moreInstalls: some Sequence<Int64>
    ) throws {
        let starts = (weights: weights.count, missing: missing.count, installs: installs.count)
        ids += moreIDs
        weights += moreWeights
        missing += moreMissing
        for install in moreInstalls where install != 0 { installs.append(install) }
        guard Kind.stored.indices.contains(Int(kind)), ids.count == weights.count * StoredBlame.idsInShare else {
            throw Unpacker.Damage()
        }
        clusters.append(
            Cluster(
                group: group, kind: Int(kind), events: events, days: days,
                eventsWithInstall: eventsWithInstall,
                shares: starts.weights..<weights.count, missing: starts.missing..<missing.count,
                installs: starts.installs..<installs.count))
    }
}
