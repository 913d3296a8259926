/// A calendar day with no time zone, as in MetricKit's dates.
package struct Day: Sendable {
    /// 6 October 2025, when both system versions were in use.
    package static let start = Day(sinceEpoch: 20_367)

    package let sinceEpoch: Int

    package init(sinceEpoch: Int) {
        self.sinceEpoch = sinceEpoch
    }

    package func advanced(by days: Int) -> Day { Day(sinceEpoch: sinceEpoch + days) }

    /// Such as `2025-10-06 23:59:00`.
    func timestamp(minute: Int) -> String {
        // Howard Hinnant's civil-from-days, with years that begin in March. `Calendar` is too slow for a million.
        let shifted = sinceEpoch + 719_468
        let dayOfEra = shifted % 146_097
        let yearOfEra = (dayOfEra - dayOfEra / 1460 + dayOfEra / 36_524 - dayOfEra / 146_096) / 365
        let dayOfYear = dayOfEra - (365 * yearOfEra + yearOfEra / 4 - yearOfEra / 100)
        let monthFromMarch = (5 * dayOfYear + 2) / 153
        let day = dayOfYear - (153 * monthFromMarch + 2) / 5 + 1
        let month = (monthFromMarch + 2) % 12 + 1
        let year = shifted / 146_097 * 400 + yearOfEra + (month <= 2 ? 1 : 0)
        return "\(year)-\(padded(month))-\(padded(day)) \(padded(minute / 60)):\(padded(minute % 60)):00"
    }

    private func padded(_ value: Int) -> String { value < 10 ? "0\(value)" : "\(value)" }
}
