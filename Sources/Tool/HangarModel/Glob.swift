/// A pattern in which `*` stands for any run of characters and `?` for one.
/// Brackets stand for themselves, unlike in `fnmatch`, because Objective-C names are full of them.
package struct Glob: Hashable, Sendable {
    package let pattern: String

    package init(_ pattern: String) {
        self.pattern = pattern
    }

    /// Ignores letter case.
    package func matches(_ name: String) -> Bool {
        let wanted: [Character] = Array(pattern.lowercased())
        let text: [Character] = Array(name.lowercased())
        var at: (pattern: Int, text: Int) = (0, 0)
        var retry: (pattern: Int, text: Int)?
        while at.text < text.count {
            let next: Character? = at.pattern < wanted.count ? wanted[at.pattern] : nil
            if next == "*" {
                at.pattern += 1
                retry = at
            } else if next == "?" || next == text[at.text] {
                at = (at.pattern + 1, at.text + 1)
            } else if let last = retry {
                at = (last.pattern, last.text + 1)
                retry = at
            } else {
                return false
            }
        }
        return wanted[at.pattern...].allSatisfy { $0 == "*" }
    }
}
