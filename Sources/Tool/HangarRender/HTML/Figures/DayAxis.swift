import HangarModel

/// A run of days across a chart, each an equal column.
struct DayAxis {
    private static let mostTicks: Int = 4

    let days: ClosedRange<Day>

    /// From 0 at the first day's start to 1 at the last day's end.
    func start(of day: Day) -> Double {
        Double(min(max(day, days.lowerBound), days.upperBound + 1) - days.lowerBound) / Double(days.count)
    }

    func middle(of day: Day) -> Double { start(of: day) + 0.5 / Double(days.count) }

    /// Dates that end at the last day, a whole number of weeks apart where there are weeks.
    var markup: Markup {
        let least = (days.count + Self.mostTicks - 1) / Self.mostTicks
        let step = least <= 4 ? least : (least + 6) / 7 * 7
        let ticks: [Markup] = stride(from: days.upperBound, through: days.lowerBound, by: -step).reversed().map { day in
            "<span style=\"left:\(percent: middle(of: day))\">\(text: String(Format.date(day).dropFirst(5)))</span>"
        }
        let period = "Day, in UTC, from \(Format.date(days.lowerBound)) to \(Format.date(days.upperBound))"
        return "<div class=\"dates\">\(ticks)</div><div class=\"period\">\(text: period)</div>"
    }

    /// The labels of an axis from zero to `top`.
    static func scale(to top: Double, label: (Double) -> String) -> Markup {
        let ticks: [Markup] = [1, 0.5, 0].map {
            "<span style=\"bottom:\(percent: $0)\">\(text: label(top * $0))</span>"
        }
        return "<div class=\"scale\">\(ticks)</div>"
    }
}
