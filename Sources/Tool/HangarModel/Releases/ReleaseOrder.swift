/// Says which of an app's releases is the newer.
///
/// Versions go by their numbers, a pre-release comes before its release, and builds go by their own numbers. A name that
/// gives no order, such as a commit's hash, takes its place by the date on which it was first seen.
package struct ReleaseOrder: Sendable {
    /// Owners come in their listing order.
    package let oldestFirst: [Release]
    private let places: [Release: Int]

    /// Releases that stay together at one level of the sorting, such as all the builds of a version.
    private struct Group {
        /// What its name says of its place, if anything.
        let key: [UInt64]?
        let name: String?
        let firstSeen: Timestamp
        let releases: [Release]

        /// Holds these groups, which are in order.
        init(key: [UInt64]?, joining parts: [Group]) {
            self.init(
                key: key, name: parts[0].name, firstSeen: parts.map(\.firstSeen).min() ?? .max,
                releases: parts.flatMap(\.releases))
        }

        init(key: [UInt64]?, name: String?, firstSeen: Timestamp, releases: [Release]) {
            self.key = key
            self.name = name
            self.firstSeen = firstSeen
            self.releases = releases
        }

        func wasSeen(before other: Group) -> Bool {
            firstSeen == other.firstSeen ? Release.isName(name, before: other.name) : firstSeen < other.firstSeen
        }
    }

    package init(_ history: ReleaseHistory) {
        let firstSeen = history.firstSeen
        let owners = Dictionary(grouping: firstSeen.keys, by: \.owner).sorted { $0.key < $1.key }
        oldestFirst = owners.flatMap { _, releases in
            let versions = Dictionary(grouping: releases, by: \.version).map { version, builds in
                let groups = builds.map {
                    Group(key: nil, name: $0.build, firstSeen: firstSeen[$0] ?? .max, releases: [$0])
                }
                let all = Group(key: nil, joining: Self.sortedByName(groups))
                return Group(key: nil, name: version, firstSeen: all.firstSeen, releases: all.releases)
            }
            return Self.sortedByName(versions).flatMap(\.releases)
        }
        places = Dictionary(uniqueKeysWithValues: oldestFirst.enumerated().map { ($1, $0) })
    }

    package func isOlder(_ left: Release, than right: Release) -> Bool {
        guard let leftPlace = places[left], let rightPlace = places[right] else { return left < right }
        return leftPlace < rightPlace
    }

    /// Oldest first.
    package func sorted(_ releases: some Sequence<Release>) -> [Release] { releases.sorted(by: isOlder) }

    /// Sorts the versions of an app, or the builds of a version: by their numbers, and within those by their stages.
    private static func sortedByName(_ groups: [Group]) -> [Group] {
        let hashLengths = Set(groups.compactMap(\.name).filter(VersionName.isHash).map(\.count))
        var numbered: [[UInt64]: [Group]] = [:]
        var others: [Group] = []
        for group in groups {
            let parsed = group.name.map { VersionName($0, hashLengths: hashLengths) }
            if let numbers = parsed?.numbers {
                numbered[numbers, default: []].append(Group(key: parsed?.stage, joining: [group]))
            } else {
                others.append(group)
            }
        }
        return merged(numbered.map { Group(key: $0.key, joining: merged($0.value)) } + others)
    }

    /// Groups with keys go by those. Each of the others follows the last that was seen before it. One with no name or
    /// no date comes first, so that it never passes for the latest.
    private static func merged(_ groups: [Group]) -> [Group] {
        let keyed = groups.filter { $0.key != nil }.sorted { left, right in
            left.key == right.key
                ? left.wasSeen(before: right) : (left.key ?? []).lexicographicallyPrecedes(right.key ?? [])
        }
        // The earliest date from each keyed group on. It only rises, so it can be searched.
        var earliest = keyed.map(\.firstSeen)
        for index in earliest.indices.dropLast().reversed() {
            earliest[index] = min(earliest[index], earliest[index + 1])
        }
        let loose = groups.filter { $0.key == nil }.sorted { $0.wasSeen(before: $1) }
        let isUnplaced: (Group) -> Bool = { $0.name == nil || $0.firstSeen == .max }
        let gaps = Dictionary(grouping: loose.filter { !isUnplaced($0) }) { group in
            earliest.countOfLeading { $0 <= group.firstSeen }
        }
        var result = loose.filter(isUnplaced).sorted { Release.isName($0.name, before: $1.name) }
        for index in 0...keyed.count {
            result += gaps[index] ?? []
            if index < keyed.count { result.append(keyed[index]) }
        }
        return result
    }
}
