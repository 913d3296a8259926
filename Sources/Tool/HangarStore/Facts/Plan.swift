import HangarModel

/// What the two engines spell differently. All the rest of their SQL is the same.
struct SQLDialect {
    /// The id of a fact's value for the dimension with this id, or 0.
    let tag: (_ key: Int64) -> String
    /// Whether a list column has any of these numbers.
    let hasAny: (_ column: String, _ numbers: [Int64]) -> String
    /// The stamp that this naming gives an event.
    let stamp: (Naming) -> String
}

/// A filter and a grouping in the store's own numbers, from which the SQL for either engine is built.
///
/// Patterns have been matched against the dictionary by now, so only numbers enter a query. The conditions fit the tables
/// `metric_facts` and `event_facts`, and SQLite's `rollups`, which has the same columns.
struct Plan {
    struct Column {
        let dimension: ReportDimension
        let key: Int64
        /// In a filter, the values that pass. In a grouping, those that stay apart, or nil for all.
        let values: [Int64]?
    }

    let dialect: SQLDialect
    /// The accounts that pass, and their apps.
    let accounts: [Int64]
    let apps: Set<Int64>
    let takesAllAccounts: Bool
    let filters: [Column]
    let filter: Filter
    var groups: [Column] = []
    var isByDay: Bool = false
    /// Where the grouping is not by release, one account stands for all those of its app, channel and source.
    var standIns: [Int64: Int64] = [:]
    /// Asks for the facts that fail only for want of a date.
    var takesUndated: Bool = false
    /// The serials of the events that are poorer copies of others.
    var copies: [Int64] = []

    var labelKeys: [Int64] { (filters + groups).filter { $0.dimension.labelKey != nil }.map(\.key) }
    var needsDays: Bool { isByDay || filter.hasDates }

    /// The account, whether there is a date, the day, and then a value for each attribute.
    var groupColumns: [String] {
        let tags = groups.map { column in
            let tag = dialect.tag(column.key)
            guard let kept = column.values else { return tag }
            return "CASE WHEN \((kept + [Tags.absent]).sql(holding: tag)) THEN \(tag) ELSE \(Tags.others) END"
        }
        return ["account"] + (isByDay ? ["dated", "day"] : []) + tags
    }

    var accountTerms: [String] { takesAllAccounts ? [] : [accounts.sql(holding: "account")] }

    /// A question about a label takes a payload's parts for that label in place of the whole.
    var metricTerms: [String] {
        let wholes = labelKeys.map { "\(dialect.tag($0)) != \(Tags.split)" }
        return [([0] + labelKeys).sql(holding: "part")] + wholes + tagTerms
            + dateTerms(first: "date", last: "last_date")
    }

    var eventTerms: [String] {
        let kinds = Kind.allCases.filter(filter.admits).map(\.code)
        var terms = accountTerms + tagTerms + dateTerms(first: "date", last: "last_date")
        if kinds.count < Kind.allCases.count { terms.append(kinds.sql(holding: "kind")) }
        if !copies.isEmpty { terms.append("NOT (\(copies.sql(holding: "serial")))") }
        return terms
    }

    /// Whether the period between these two columns overlaps the filter's.
    func dateTerms(first: String, last: String) -> [String] {
        guard filter.hasDates else { return [] }
        guard !takesUndated else { return ["dated = 0"] }
        let limits = [filter.since.map { "\(last) >= \($0)" }, filter.until.map { "\(first) < \($0)" }]
        return ["dated = 1"] + limits.compactMap(\.self)
    }

    private var tagTerms: [String] { filters.map { ($0.values ?? []).sql(holding: dialect.tag($0.key)) } }
}
