import HangarModel

/// One function's part in one group of events. The members of its diagnosis read as its own.
@dynamicMemberLookup
package struct Cause: Sendable {
    /// The part of a cause, or of a whole group, that is in one release.
    package struct InRelease: Sendable {
        /// Some of its reports and weight. Several cells may have the same key, and they are in no order.
        struct Cell: Sendable {
            let key: CellKey
            let events: Int
            let weight: Weight
        }

        /// A class, since many causes' cells share each.
        final class CellKey: Sendable {
            let context: Context
            let day: Day?
            /// The device model and the major OS version.
            let family: String

            init(_ key: GroupKey) {
                context = key.context
                day = key.day
                family = (key.context.device ?? "") + " " + String(key.context.os?.major ?? 0)
            }
        }

        package let release: Release
        package let events: Int
        package let weight: Double
        /// The cause's share of the group's weight in that release.
        package let share: Double
        /// Empty unless the fold is grouped as a comparison's is.
        let cells: [Cell]
    }

    package let id: String
    package let group: Group
    package let label: Label
    package let state: CauseState
    /// The heaviest line in the newest release that shows one, since lines move between releases.
    package let line: SourceLine?
    package let events: Int
    package let weight: Double
    package let share: Double
    /// The days of its first and its last report, among those that have a date.
    package let days: ClosedRange<Day>?
    /// How many installs sent its reports. Nil where none came with an id.
    package let installs: Int?
    package let eventsWithoutInstall: Int

    /// The releases that have it, oldest first.
    package internal(set) var releases: [InRelease]
    /// Its part in the group's newest two releases that have enough reports for a share to mean something, be it none.
    package let recent: [InRelease]
    /// Whether the releases before and after those that have it have so many reports that they would have shown it.
    package let isConfined: Bool
    package let diagnosis: Diagnosis
    /// How its processes ended. The shares here, in `messages` and in `dependencies` are of the cause.
    package let endings: [Portion<String>]
    /// The commonest of what its reports themselves say.
    package let messages: [Portion<String>]
    /// The packages in which its time was spent, or in which it crashed.
    package let dependencies: [Portion<Dependency>]
    /// The package that the function itself belongs to, where its stacks have no function of the team's.
    package let dependency: Dependency?
    /// After a stack overflow, the functions that repeat.
    package let cycle: [String]?
    /// The thin callees whose time is counted here, with their shares of the group.
    package let rolledUp: [Portion<Label>]

    package subscript<Value>(dynamicMember member: KeyPath<Diagnosis, Value>) -> Value { diagnosis[keyPath: member] }
}

/// Finds a cause again in another fold of the same reports.
package struct CauseKey: Hashable, Sendable {
    private let id: String
    private let kind: Kind

    package init(_ cause: Cause) {
        id = cause.id
        kind = cause.group.kind
    }
}

extension [Cause.InRelease] {
    /// One for each of these releases, with zeros for those that it lacks.
    func filled(to releases: [Release]) -> [Cause.InRelease] {
        releases.map { release in
            last { $0.release == release }
                ?? Cause.InRelease(release: release, events: 0, weight: 0, share: 0, cells: [])
        }
    }
}
