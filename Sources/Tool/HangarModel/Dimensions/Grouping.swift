/// The dimensions by which figures are kept apart. They are kept apart by app, channel and source in any case.
package struct Grouping: Sendable {
    /// A dimension from the field can have any number of values. Past this many, the rarer ones are added together.
    package static let valueLimit: Int = 200
    /// The value under which those are added.
    package static let otherValues: String = "(other)"

    package let dimensions: [ReportDimension]
    /// For a dimension with too many values, those that stay apart.
    package var keptValues: [ReportDimension: Set<String>] = [:]

    package let attributes: [ReportDimension]
    package let isByRelease: Bool
    package let isByDay: Bool

    package init(_ given: [ReportDimension]) {
        var seen: Set<ReportDimension> = []
        dimensions = given.filter { seen.insert($0).inserted }
        attributes = dimensions.filter { $0.scope == .attribute }
        isByRelease = dimensions.contains(.release)
        isByDay = dimensions.contains(.day)
    }

    package func key(for context: Context, date: Timestamp?) -> GroupKey {
        var kept = Context(source: context.source, release: isByRelease ? context.release : context.release.owner)
        for dimension in attributes {
            guard let value = dimension.value(context) else { continue }
            let isFolded = !keptValues.isEmpty && keptValues[dimension]?.contains(value) == false
            dimension.assign(&kept, isFolded ? Self.otherValues : value)
        }
        return GroupKey(context: kept, day: isByDay ? date?.day : nil)
    }

    /// The commonest values, with ties settled by name. Nil where all can stay.
    package static func valuesToKeep(of counts: [String: Int]) -> Set<String>? {
        guard counts.count > valueLimit else { return nil }
        let ranked = counts.sorted { ($1.value, $0.key) < ($0.value, $1.key) }
        return Set(ranked.prefix(valueLimit).map(\.key))
    }
}

/// One group of a grouping. Its context has only the values that the grouping asks for.
package struct GroupKey: Hashable, Sendable {
    package var context: Context
    /// Nil for what has no date, and where the grouping is not by day.
    package var day: Day?
    /// Metric payloads from a day on which the app was updated are kept apart, since a comparison leaves them out.
    package var spansVersions: Bool

    package init(context: Context, day: Day?, spansVersions: Bool = false) {
        self.context = context
        self.day = day
        self.spansVersions = spansVersions
    }
}
