/// What turns one snapshot into another: a batch of structural changes, then items to reconfigure.
///
/// A section that is removed or inserted takes its items with it, so they are not listed. An item that leaves a removed
/// section is an insertion, and one that joins an inserted section is a removal.
///
/// ```swift
/// let before = ListSnapshot([.init("Near", items: [1, 2])])
/// let after = ListSnapshot([.init("Near", items: [2]), .init("Far", items: [1])])
/// let changes = SnapshotChanges(from: before, to: after)
/// ```
public struct SnapshotChanges<SectionID: Hashable>: Equatable {
    /// An item that changes its section, or its place among the others there.
    public struct Move: Hashable, Sendable {
        /// Its position in the old snapshot.
        public let from: ListPosition
        /// Its position in the new one.
        public let to: ListPosition
    }

    /// The changes among the sections themselves.
    public let sections: ListChanges<SectionID>
    /// Positions in the old snapshot, ascending.
    public let removals: [ListPosition]
    /// Positions in the new snapshot, ascending.
    public let insertions: [ListPosition]
    /// In the order of the new snapshot.
    public let moves: [Move]
    /// Positions in the new snapshot, ascending. Update these cells in place after the batch, never within it.
    public let reconfigured: [ListPosition]

    /// `changed` names the items whose content is new. Any that is not in both snapshots is passed over.
    public init<ItemID>(
        from old: ListSnapshot<SectionID, ItemID>, to new: ListSnapshot<SectionID, ItemID>,
        reconfiguring changed: [ItemID] = []
    ) {
        sections = ListChanges(from: old.sections.map(\.id), to: new.sections.map(\.id))
        let gone = Set<Int>(sections.removals)
        let added = Set<Int>(sections.insertions)
        let oldIndexes = Dictionary(uniqueKeysWithValues: zip(old.sections.map(\.id), 0...))
        var removals: [ListPosition] = []
        var insertions: [ListPosition] = []
        var moves: [Move] = []
        for (after, section) in new.sections.enumerated() {
            guard let before = oldIndexes[section.id] else { continue }
            let items = ListChanges<ItemID>(from: old.sections[before].items, to: section.items)
            moves += items.moves.map {
                Move(from: ListPosition(section: before, item: $0.from), to: ListPosition(section: after, item: $0.to))
            }
            removals += items.removals.map { ListPosition(section: before, item: $0) }.filter {
                new.position(of: old[$0]).map { added.contains($0.section) } ?? true
            }
            for target in items.insertions.map({ ListPosition(section: after, item: $0) }) {
                if let source = old.position(of: new[target]), !gone.contains(source.section) {
                    moves.append(Move(from: source, to: target))
                } else {
                    insertions.append(target)
                }
            }
        }
        self.removals = removals.sorted()
        self.insertions = insertions
        self.moves = moves.sorted { $0.to < $1.to }
        self.reconfigured = Set(changed).filter { old.position(of: $0) != nil }.compactMap(new.position).sorted()
    }
}

extension SnapshotChanges: Sendable where SectionID: Sendable {}
