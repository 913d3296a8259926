/// What the name of a version or a build says about its place among the others.
///
/// `2.1.0-beta.3` has the numbers 2.1 and a stage before the release. A commit's hash or a branch's name says nothing.
struct VersionName {
    /// The dotted numbers at its start, without zeros at the end. Nil for a name that gives no order.
    let numbers: [UInt64]?
    /// Its place among the names with the same numbers. Nil for an ending that gives no order, such as a hash.
    let stage: [UInt64]?

    /// The words for a pre-release, earliest first.
    private static let preReleases: [Set<Substring>] = [
        ["dev", "development", "snapshot", "nightly", "canary", "next", "internal", "test"], ["a", "alpha"],
        ["b", "beta"], ["pre", "preview", "prerelease"], ["rc"],
    ]

    /// The words for what follows a release. By semantic versioning, any other word marks a pre-release.
    private static let postReleases: Set<Substring> = ["hotfix", "hf", "fix", "patch", "p", "post", "r", "rev", "sp"]

    /// `hashLengths` are the lengths of the hashes among the other names. A hash can be all digits by chance.
    init(_ name: String, hashLengths: Set<Int>) {
        // What follows a plus is build metadata, which semantic versioning leaves out of the order.
        var text = name.lowercased().prefix { $0 != "+" }
        if text.first == "v" { text = text.dropFirst() }
        let start = text.prefix { $0.isASCIIDigit || $0 == "." }
        let ending = text[start.endIndex...]
        let isHash = Self.isHash(name) || hashLengths.contains(name.count) && name.allSatisfy(\.isHexDigit)
        let runsIntoLetters = !start.contains(".") && ending.first?.isLetter == true
        guard !isHash, !runsIntoLetters, start.first?.isASCIIDigit == true else {
            numbers = nil
            stage = nil
            return
        }
        var found = start.split(separator: ".").map { UInt64($0) ?? .max }
        while found.last == 0 { found.removeLast() }
        numbers = found
        stage = Self.stage(of: ending)
    }

    /// Whether a name looks like the start of a commit's hash.
    static func isHash(_ name: String) -> Bool {
        name.count >= 6 && name.allSatisfy(\.isHexDigit) && name.contains(where: \.isLetter)
    }

    private static func stage(of ending: Substring) -> [UInt64]? {
        let release = UInt64(preReleases.count)
        if ending.isEmpty { return [release] }
        // `git describe` counts the commits since a tag, which come after it: 2.1.0-5-g3fa9c1e.
        let described = ending.split(separator: "-")
        if described.count >= 2, let commits = UInt64(described[0]), described[1].first == "g" {
            return [release, commits]
        }
        let rest = ending.drop { !$0.isLetter && !$0.isNumber }
        let word = rest.prefix(while: \.isLetter)
        guard !word.isEmpty, !isHash(String(rest)) else { return nil }
        let parts = rest[word.endIndex...].split { !$0.isLetter && !$0.isNumber }
        let counters = parts.prefix { $0.allSatisfy(\.isASCIIDigit) }.map { UInt64($0) ?? .max }
        if postReleases.contains(word) { return [release, 0] + counters }
        return [UInt64(preReleases.firstIndex { $0.contains(word) } ?? 0)] + counters
    }
}

extension Character {
    fileprivate var isASCIIDigit: Bool { isASCII && isNumber }
}
