import HangarModel

/// An item with its share of some total, from 0 to 1.
package struct Portion<Item: Sendable>: Sendable {
    package let item: Item
    package let share: Double
}

extension Dictionary where Value == Weight, Key: Sendable {
    /// Heaviest first. `name` settles ties, so that the order never depends on the input's.
    func portions<Name: Comparable>(of total: Weight, name: (Key) -> Name) -> [Portion<Key>] {
        guard count > 1 else { return map { Portion(item: $0.key, share: $0.value.share(of: total)) } }
        return map { (item: $0.key, weight: $0.value, name: name($0.key)) }
            .sorted { ($1.weight, $0.name) < ($0.weight, $1.name) }
            .map { Portion(item: $0.item, share: $0.weight.share(of: total)) }
    }
}
