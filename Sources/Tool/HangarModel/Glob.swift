/// A pattern in which `*` stands for any run of characters and `?` for one.
/// Brackets stand for themselves, unlike in `fnmatch`, because Objective-C names are full of them.
package struct Glob: Hashable, Sendable {
    package let pattern: String

    package init(_ pattern: String) {
        self.pattern = pattern
    }

    /// Ignores letter case.
    package func matches(_ name: String) -> Bool {
        Self.fits(Array(pattern.lowercased()), Array(name.lowercased()))
    }

    /// Whether a text matches a pattern, letter case included.
    package static func fits(_ pattern: [Character], _ text: [Character]) -> Bool {
        fits(pattern, text, isRun: { $0 == "*" }, isSame: { $0 == "?" || $0 == $1 })
    }

    /// The same for any items, such as the names in a path. It only ever goes back to the last wildcard for a run, and so
    /// takes no more than quadratic time.
    package static func fits<Item>(
        _ pattern: [Item], _ items: [Item], isRun: (Item) -> Bool, isSame: (Item, Item) -> Bool
    ) -> Bool {
        var place = (pattern: 0, item: 0)
        var lastRun: (pattern: Int, item: Int)?
        while place.item < items.count {
            if place.pattern < pattern.count, isRun(pattern[place.pattern]) {
                place.pattern += 1
                lastRun = place
            } else if place.pattern < pattern.count, isSame(pattern[place.pattern], items[place.item]) {
                place = (place.pattern + 1, place.item + 1)
            } else if let run = lastRun {
                place = (run.pattern, run.item + 1)
                lastRun = place
            } else {
                return false
            }
        }
        return pattern[place.pattern...].allSatisfy(isRun)
    }
}
