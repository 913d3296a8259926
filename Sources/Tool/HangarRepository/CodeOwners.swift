import HangarModel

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
        if isFolder {
            parts += ["*", "**"]
        } else if !pattern.hasSuffix("/*") {
            parts.append("**")
        }
        return Glob.fits(parts, names, isRun: { $0 == "**" }, isSame: { Glob.fits(Array($0), Array($1)) })
    }
}
