/// A query that adds up the events whose stored blame serves, and lists the others.
///
/// ClickHouse has no snapshots, and a collector blames events at any time. A second query for the events that lack a blame
/// would miss those that got one in between. So the one query that leaves an event out also gives its serial.
struct EventGrouping {
    private struct Address {
        let account: Int64
        let day: Int64
        let serial: Int64
    }

    /// So many serials make a query of about 2 MB.
    private static let eventsInBatch: Int = 100_000

    let source: String
    let terms: [String]
    let keys: [String]
    /// A condition on one event.
    let isLeftOut: String
    /// The columns of each group's row.
    let integers: [String]
    let lists: [String]

    func forEachGroup(in cluster: Cluster, _ body: (Row) throws -> Void) throws -> LeftOutEvents {
        // No account is 0, so these keep the events that are left out in groups of their own.
        let places = ["account", "day"].map { "\($0) * (\(isLeftOut))" }
        let select = Select(
            integers: integers + places, lists: lists + ["groupArrayIf(serial, \(isLeftOut))"],
            from: "\(source) WHERE \(terms.conjunction) GROUP BY \((keys + places).joined(separator: ", "))")
        var leftOut: [Address] = []
        try cluster.forEach(select) { row in
            let account = row.integers[integers.count]
            let day = row.integers[integers.count + 1]
            if account == 0 {
                try body(Row(integers: row.integers.dropLast(places.count), blobs: row.blobs.dropLast()))
            } else {
                leftOut += row.list(lists.count).map { Address(account: account, day: day, serial: $0) }
            }
        }
        leftOut.sort { ($0.account, $0.day) < ($1.account, $1.day) }
        return LeftOutEvents(batches: leftOut.chunks(of: Self.eventsInBatch).map(terms(for:)))
    }

    /// The table is ordered by day and account, so those spare the server most of it.
    private func terms(for events: ArraySlice<Address>) -> [String] {
        [
            Set(events.map(\.account)).sql(holding: "account"),
            Set(events.map(\.day)).sql(holding: "day"),
            events.map(\.serial).sql(holding: "serial"),
        ]
    }
}
