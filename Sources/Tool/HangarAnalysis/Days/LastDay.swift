import HangarModel

/// Tells the newest day of reports from the later ones on which wrong clocks have put a few.
package enum LastDay {
    /// Reports that are more than this many days apart are not from one run of use.
    static let longestGap: Day = 3

    /// Days that follow a gap are a wrong clock's if they have far fewer reports than the days before it.
    package static func among(_ reports: [Day: Int]) -> Day? {
        var days = reports.keys.sorted()[...]
        while let start = days.indices.dropFirst().last(where: { days[$0] - days[$0 - 1] > longestGap }) {
            let busiestBefore = days[..<start].compactMap { reports[$0] }.max() ?? 0
            let busiestAfter = days[start...].compactMap { reports[$0] }.max() ?? 0
            guard busiestAfter * 5 < busiestBefore, busiestAfter < 20 else { break }
            days = days[..<start]
        }
        return days.last
    }

    /// The same for a whole fleet. There, a clock that is steadily ahead leaves no gap, only a trickle of reports past the
    /// others'. A trickle of a day or two is the start of that day's reports, and counts.
    static func ofFleet(_ reports: [Day: Int]) -> Day? {
        guard let last = among(reports) else { return nil }
        var busy: [(day: Day, reports: Int)] = []
        for (day, count) in reports.sorted(by: { $0.key < $1.key }) where day <= last {
            let usual = busy.suffix(7).map(\.reports).max() ?? 0
            let isTrickle = count * 200 < usual || count <= 5 && count * 10 < usual
            if !isTrickle { busy.append((day, count)) }
        }
        guard let lastBusy = busy.last?.day, last > lastBusy + 2 else { return last }
        let trickle = reports.filter { $0.key > lastBusy + 2 }.values.max() ?? 0
        return reports[lastBusy + 1] ?? 0 > 2 * trickle + 2 ? lastBusy + 1 : lastBusy
    }
}
