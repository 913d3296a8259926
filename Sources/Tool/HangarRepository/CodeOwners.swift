/// A `CODEOWNERS` file, read by GitHub's rules.
package struct CodeOwners {
    /// Where GitHub looks, in its order.
    static let places: [String] = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"]

    private let rules: [(pattern: String, owners: [String])]

    /// GitHub passes over a line with a negation, a range of characters, or an owner that is no name or address.
    package init(_ text: String) {
        rules = text.trimmingPrefix("\u{feff}").split(whereSeparator: \.isNewline).compactMap { line in
            let words = line.replacing("\\ ", with: "\0").split(whereSeparator: \.isWhitespace).prefix {
                !$0.hasPrefix("#")
            }
            guard let pattern = words.first, !pattern.hasPrefix("!"), !pattern.contains("["),
                words.dropFirst().allSatisfy({ $0.contains("@") })
            else { return nil }
            return (String(pattern.replacing("\0", with: " ")), words.dropFirst().map(String.init))
        }
    }

    /// The last rule that matches decides, even if it names nobody.
    package func owners(of path: String) -> [String] {
        let names = path.split(separator: "/")
        return rules.last { Self.matches($0.pattern, names) }?.owners ?? []
    }

    private static func matches(_ pattern: String, _ names: [Substring]) -> Bool {
        var parts = pattern.split(separator: "/")
        // A slash before its end ties it to the root.
        if !pattern.dropLast().contains("/") { parts.insert("**", at: 0) }
        // What matches a folder takes in all below it, except that `docs/*` stops at the folder's own files.
        let isFolder = pattern.hasSuffix("/") || parts.last == "**"
        let below: [[Substring]] = isFolder ? [["*", "**"]] : pattern.hasSuffix("/*") ? [[]] : [["**"]]
        return below.contains { ending in
            fits(parts + ending, names, isRun: { $0 == "**" }) { part, name in
                fits(Array(part), Array(name), isRun: { $0 == "*" }) { $0 == "?" || $0 == $1 }
            }
        }
    }

    /// Matching with wildcards, which only ever goes back to the last one, and so takes no more than quadratic time.
    private static func fits<Item>(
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
