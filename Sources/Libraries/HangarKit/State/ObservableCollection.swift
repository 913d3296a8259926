import Observation

/// Ordered items whose readers depend on one id each, so that changing one item redraws one row.
///
/// Let the list read `ids`, and each row read its own item. A write that changes nothing tells nobody.
///
/// ```swift
/// struct Stop: Identifiable, Equatable {
///     let id: Int
///     var isFavorite = false
/// }
/// let stops = ObservableCollection([Stop(id: 1), Stop(id: 2)])
/// print(stops[2]?.isFavorite ?? false)
/// ```
@MainActor public final class ObservableCollection<Item: Identifiable & Equatable>: Observable {
    private let registrar = ObservationRegistrar()
    private var order: [Item.ID] = []
    private var items: [Item.ID: Item] = [:]

    /// An item whose id has come before is left out.
    public init(_ items: [Item] = []) {
        replaceAll(with: items)
    }

    /// The ids in order. A reader depends on which items there are and on their order, not on their content.
    public var ids: [Item.ID] {
        registrar.access(self, keyPath: \.ids)
        return order
    }

    /// A reader depends on this id alone, even while no item has it. Setting a new id appends the item, and setting nil
    /// removes it, in O(n) time. It traps if the item's own id is another.
    public subscript(id: Item.ID) -> Item? {
        get {
            registrar.access(self, keyPath: \.[id])
            return items[id]
        }
        set {
            precondition(newValue?.id ?? id == id, "An item must be stored under its own id")
            guard newValue != items[id] else { return }
            let changesOrder = newValue == nil || items[id] == nil
            change([\.[id]], order: changesOrder) {
                if newValue == nil { order.removeAll { $0 == id } } else if changesOrder { order.append(id) }
                items[id] = newValue
            }
        }
    }

    /// Takes a whole new list, and tells only the readers of what differs. An item whose id has come before is left
    /// out; the result has the id of each.
    @discardableResult
    public func replaceAll(with newItems: some Sequence<Item>) -> [Item.ID] {
        var newOrder: [Item.ID] = []
        var duplicates: [Item.ID] = []
        var byID: [Item.ID: Item] = [:]
        for item in newItems {
            guard byID[item.id] == nil else {
                duplicates.append(item.id)
                continue
            }
            byID[item.id] = item
            newOrder.append(item.id)
        }
        let changed = newOrder.filter { byID[$0] != items[$0] } + order.filter { byID[$0] == nil }
        change(changed.map { \.[$0] }, order: newOrder != order) {
            order = newOrder
            items = byID
        }
        return duplicates
    }

    private func change(_ paths: [KeyPath<ObservableCollection, Item?>], order: Bool, _ edit: () -> Void) {
        if order { registrar.willSet(self, keyPath: \.ids) }
        for path in paths { registrar.willSet(self, keyPath: path) }
        edit()
        for path in paths { registrar.didSet(self, keyPath: path) }
        if order { registrar.didSet(self, keyPath: \.ids) }
    }
}
