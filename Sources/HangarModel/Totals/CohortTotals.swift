/// The sums that a comparison needs, for each context and day. They come out the same in any order of payloads.
package struct CohortTotals: Equatable, Sendable {
    package struct Key: Hashable, Sendable {
        package let context: Context
        /// Days since 1970, or nil for payloads with no date.
        package let day: Int64?

        package init(context: Context, day: Int64?) {
            self.context = context
            self.day = day
        }
    }

    package private(set) var cells: [Key: Cell] = [:]

    package init() {}

    package static func day(of date: Timestamp) -> Int64 { date / 86_400 - (date % 86_400 < 0 ? 1 : 0) }

    package mutating func add(_ metrics: Metrics) {
        guard metrics.showsUse else { return }
        cells[Key(context: metrics.context, day: metrics.date.map(Self.day)), default: Cell()].add(metrics)
    }

    package mutating func add(_ part: Cell.Part, to key: Key) { cells[key, default: Cell()].add(part) }
}
