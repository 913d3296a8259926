/// What turns one list of ids into another with the fewest moves, as a collection view's batch update takes it.
///
/// It takes O(n log n) time. A repeated id is bad data but never traps: its first place in each list is the item, and
/// its other places are removed and inserted, so that the changes still give the new list.
///
/// ```swift
/// let changes = ListChanges(from: [1, 2, 3], to: [3, 1, 4])
/// print(changes.removals, changes.insertions, changes.moves.count)  // [1] [2] 1
/// ```
public struct ListChanges<ID: Hashable>: Equatable {
    /// An item that changes its place among the others.
    public struct Move: Hashable, Sendable {
        /// Its index in the old list.
        public let from: Int
        /// Its index in the new list.
        public let to: Int

        @inlinable package init(from: Int, to: Int) {
            self.from = from
            self.to = to
        }
    }

    /// Indexes in the old list, ascending.
    public let removals: [Int]
    /// Indexes in the new list, ascending.
    public let insertions: [Int]
    /// In the order of the new list.
    public let moves: [Move]
    /// Each id that either list repeats, once.
    public let duplicates: [ID]

    /// Each list must have fewer than 2³⁰ ids.
    @inlinable public init(from old: some Sequence<ID>, to new: some Sequence<ID>) {
        let matching = Matching<ID>(old: Array(old), new: Array(new))
        let sources = matching.sources
        let stays = longestIncreasingSubsequence(in: sources)
        var insertions: [Int] = []
        var moves: [Move] = []
        moves.reserveCapacity(stays.count { !$0 })
        for index: Int in sources.indices where !stays[index] {
            if sources[index] < 0 {
                insertions.append(index)
            } else {
                moves.append(Move(from: Int(sources[index]), to: index))
            }
        }
        self.removals = matching.removals
        self.insertions = insertions
        self.moves = moves
        self.duplicates = matching.duplicates
    }

    /// Whether there is nothing to remove, insert or move.
    public var isEmpty: Bool { removals.isEmpty && insertions.isEmpty && moves.isEmpty }
}

extension ListChanges: Sendable where ID: Sendable {}
