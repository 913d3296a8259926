import HangarModel

/// How many events have the same shares, on which days they happened, and how many of them came with an install id.
package struct Sightings: Sendable {
    package var events: Int = 0
    /// The first and the last day of those that have a date.
    package var days: ClosedRange<Day>?
    package var eventsWithInstall: Int = 0

    package init(events: Int = 0, days: ClosedRange<Day>? = nil, eventsWithInstall: Int = 0) {
        self.events = events
        self.days = days
        self.eventsWithInstall = eventsWithInstall
    }

    init(_ event: Event) {
        self.init(events: 1, days: event.date.map { $0.day...$0.day }, eventsWithInstall: event.install == nil ? 0 : 1)
    }

    mutating func add(_ more: Sightings) {
        events += more.events
        eventsWithInstall += more.eventsWithInstall
        guard let moreDays = more.days else { return }
        let known = days ?? moreDays
        days = min(known.lowerBound, moreDays.lowerBound)...max(known.upperBound, moreDays.upperBound)
    }
}
