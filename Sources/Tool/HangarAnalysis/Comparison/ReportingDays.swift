/// The days on which something was seen, and so how often one device can have been counted.
struct ReportingDays: Sendable {
    /// Undated payloads are taken to be from different days, up to this many.
    static let assumed: Int = 28

    private var dated: Set<Int64> = []
    private var undated: Int = 0

    mutating func add(_ day: Int64?, payloads: Int) {
        if let day { dated.insert(day) } else { undated += payloads }
    }

    func joined(with other: ReportingDays) -> ReportingDays {
        ReportingDays(dated: dated.union(other.dated), undated: undated + other.undated)
    }

    /// At least 1.
    var count: Int { max(dated.count, min(dated.count + undated, Self.assumed), 1) }

    /// Payloads carry no device id. This is the design effect if a device reports on each of the days, and two of
    /// its payloads have a correlation of one half.
    var inflation: Double { 1 + Double(count - 1) / 2 }
}
