/// The sections of a list and the ids of their items, at one moment.
///
/// Every id in it is unique. A repeated section or item is left out after its first place, and reported.
///
/// ```swift
/// let snapshot = ListSnapshot([.init("Near", items: [1, 2]), .init("Far", items: [3])])
/// ```
public struct ListSnapshot<SectionID: Hashable, ItemID: Hashable> {
    /// A section's id, and its items in order.
    public struct Section: Equatable {
        public let id: SectionID
        public let items: [ItemID]

        public init(_ id: SectionID, items: [ItemID]) {
            self.id = id
            self.items = items
        }
    }

    public let sections: [Section]
    /// The id of each section that was left out, with its items.
    public let duplicateSections: [SectionID]
    /// The id of each item that was left out because an earlier one had it.
    public let duplicateItems: [ItemID]
    private let positions: [ItemID: ListPosition]

    /// Takes time in proportion to the number of items.
    public init(_ sections: [Section] = []) {
        var kept: [Section] = []
        var seen: Set<SectionID> = []
        var duplicateSections: [SectionID] = []
        var duplicateItems: [ItemID] = []
        var positions: [ItemID: ListPosition] = [:]
        for section in sections {
            guard seen.insert(section.id).inserted else {
                duplicateSections.append(section.id)
                continue
            }
            var items: [ItemID] = []
            for item in section.items {
                guard positions[item] == nil else {
                    duplicateItems.append(item)
                    continue
                }
                positions[item] = ListPosition(section: kept.count, item: items.count)
                items.append(item)
            }
            kept.append(Section(section.id, items: items))
        }
        self.sections = kept
        self.duplicateSections = duplicateSections
        self.duplicateItems = duplicateItems
        self.positions = positions
    }

    /// Where the item is, or nil if it is not in the list. It takes constant time.
    public func position(of item: ItemID) -> ListPosition? { positions[item] }

    subscript(position: ListPosition) -> ItemID { sections[position.section].items[position.item] }
}

extension ListSnapshot: Sendable where SectionID: Sendable, ItemID: Sendable {}
extension ListSnapshot.Section: Sendable where SectionID: Sendable, ItemID: Sendable {}

/// An item's place in a snapshot. Positions compare in the list's order.
///
/// ```swift
/// let position = ListSnapshot([.init("Near", items: [1, 2])]).position(of: 2)  // Section 0, item 1.
/// ```
public struct ListPosition: Hashable, Comparable, Sendable {
    public let section: Int
    public let item: Int

    package init(section: Int, item: Int) {
        self.section = section
        self.item = item
    }

    public static func < (left: ListPosition, right: ListPosition) -> Bool {
        (left.section, left.item) < (right.section, right.item)
    }
}
