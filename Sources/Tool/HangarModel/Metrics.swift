/// A range of values and how many fell into it. A histogram is a list of these, in rising order.
package struct Bucket: Equatable, Sendable {
    package var start: Double
    package var end: Double
    package var count: UInt64

    package init(start: Double, end: Double, count: UInt64) {
        self.start = start
        self.end = end
        self.count = count
    }

    package var midpoint: Double { (start + end) / 2 }
}

package enum Visibility: String, CaseIterable, Sendable {
    case foreground, background
}

package struct Signpost: Equatable, Sendable {
    package var category: String
    package var name: String
    package var count: UInt64
    /// Nil for a signpost that marks a moment and not an interval.
    package var durations: [Bucket]?
    package var cpuTime: Double?
    package var diskWrites: Double?
    package var averageMemory: Double?
    package var hitchRate: Double?

    package init(category: String, name: String, count: UInt64) {
        self.category = category
        self.name = name
        self.count = count
    }
}

/// One device's totals over a stretch of time, usually a day. What is absent is unknown, not zero.
package struct Metrics: Equatable, Sendable {
    package var context: Context
    /// When the stretch began.
    package var date: Timestamp?
    /// Its last second, where that is known and later than `date`.
    package var lastDate: Timestamp?
    /// Whether the app was updated during it. The context then names the newer release.
    package var spansVersions: Bool = false
    /// Whether it is one of a day's states, and not the whole day.
    package var isState: Bool = false
    package var install: Install?
    package var values: [Metric: Double] = [:]
    package var histograms: [Metric: [Bucket]] = [:]
    package var exits: [Visibility: [ExitReason: UInt64]] = [:]
    package var signposts: [Signpost] = []
    /// OS 27 repeats parts of the day for each state that the app reported, such as a screen.
    package var states: [State] = []

    /// The part of a payload's figures that fell in one state. Its context has the state as a label.
    package struct State: Equatable, Sendable {
        package let key: String
        package var metrics: Metrics

        package init(key: String, metrics: Metrics) {
            self.key = key
            self.metrics = metrics
        }
    }

    package init(context: Context, date: Timestamp? = nil) {
        self.context = context
        self.date = date
    }

    /// What stands for it in a question about these labels: its states for those, if it has any, and otherwise itself.
    package func parts(forLabels keys: [String]) -> [Metrics] {
        let parts = states.filter { keys.contains($0.key) }
        return parts.isEmpty ? [self] : parts.map(\.metrics)
    }

    mutating func assign(to install: Install?) {
        self.install = install
        for index in states.indices { states[index].metrics.install = install }
    }

    mutating func add(labels: [String: String]) {
        context.add(labels: labels)
        for index in states.indices { states[index].metrics.context.add(labels: labels) }
    }

    package static let shortestHang: Double = 0.25
    /// In a comparison, a hang or launch counts as this long at most. Devices do report ones of many minutes, and one of
    /// those would widen an interval until it said nothing.
    package static let longestCounted: Double = 60

    /// Whether it tells of any use of the app. One that only reads the disk is no day of use.
    package var showsUse: Bool {
        !histograms.isEmpty || !exits.isEmpty || !signposts.isEmpty || values.keys.contains { !$0.traits.isOfStorage }
    }

    /// Seconds spent in stalls of 250 ms or more, estimated from the buckets' midpoints.
    package var hangTime: Double? { hangTime(from: Self.shortestHang, each: .infinity) }

    /// The same for stalls from some length, each counted as `longest` at most.
    func hangTime(from shortest: Double, each longest: Double) -> Double? {
        // The margin keeps a midpoint that is right at the limit from being lost to binary fractions.
        histograms[.hangDuration]?.reduce(0) {
            $1.midpoint < shortest - 1e-9 ? $0 : $0 + min($1.midpoint, longest) * Double($1.count)
        }
    }

    /// Nil where the app was never in the foreground, since no rate follows from that.
    package var foregroundHours: Double? { values[.foregroundTime].flatMap { $0 >= 0.001 ? $0 / 3600 : nil } }
}
