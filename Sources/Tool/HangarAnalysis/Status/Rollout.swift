import HangarModel

/// Which of one app's releases were in use on which days, and so which are to be judged.
package struct Rollout: Sendable {
    /// Status looks this many days back.
    package static let daysInView: Day = 42
    /// A release before the latest is judged too while it is this young, since most people may still have it.
    private static let daysOfYouth: Day = 28
    private static let longestGap: Day = 3

    /// The app in its channel.
    package let owner: Release
    /// Oldest first.
    package let series: [ReleaseTrend]
    /// The day of the newest reports, apart from those that a wrong clock has put later. Nil where none has a date.
    package let lastDay: Day?
    /// The last three days that have a fair part of the usual metric payloads.
    private let recentDays: [Day]
    private let payloadsByDay: [Day: Int]

    package init(_ series: [ReleaseTrend], of owner: Release) {
        let points = series.flatMap(\.days)
        let lastDay = Self.lastDay(among: Dictionary(points.map { ($0.day, $0.figures.reports) }, uniquingKeysWith: +))
        let payloads = Dictionary(points.map { ($0.day, $0.figures.payloads) }, uniquingKeysWith: +)
        let inView = payloads.filter { $0.key <= lastDay ?? 0 && $0.key > (lastDay ?? 0) - Self.daysInView }
        let most = inView.values.max() ?? 0
        self.owner = owner
        self.series = series
        self.lastDay = lastDay
        payloadsByDay = inView.filter { $0.value > 0 && $0.value * 5 >= most }
        recentDays = payloadsByDay.keys.sorted().suffix(3)
    }

    /// Days that follow a gap are a wrong clock's if they have far fewer reports than the days before it.
    package static func lastDay(among reports: [Day: Int]) -> Day? {
        var days = reports.keys.sorted()[...]
        while let start = days.indices.dropFirst().last(where: { days[$0] - days[$0 - 1] > longestGap }) {
            let busiestBefore = days[..<start].compactMap { reports[$0] }.max() ?? 0
            let busiestAfter = days[start...].compactMap { reports[$0] }.max() ?? 0
            guard busiestAfter * 5 < busiestBefore, busiestAfter < 20 else { break }
            days = days[..<start]
        }
        return days.last
    }

    package var daysInView: ClosedRange<Day>? { lastDay.map { $0 - Self.daysInView + 1...$0 } }

    /// Metric payloads and diagnostics together.
    package var reports: Int { series.reduce(0) { $0 + $1.reports } }

    /// The fleet's foreground hours on an average recent day.
    var hoursADay: Double {
        let hours = series.flatMap(\.days).filter { recentDays.contains($0.day) }.reduce(0) {
            $0 + ($1.figures.foregroundHours ?? 0)
        }
        return hours / Double(max(recentDays.count, 1))
    }

    // MARK: Releases

    /// Those newer than the latest, which were in use and no longer are.
    package var withdrawn: [Release] { named.reversed().prefix(while: isWithdrawn).map(\.release) }

    /// The newest release that is in use.
    package var latest: Release? { named.dropLast(withdrawn.count).last?.release }

    /// The latest release against the one before, and then that one against its own, while it is young.
    package var comparisons: [Pair<Release>] {
        guard let latest, let base = base(of: latest) else { return [] }
        let isYoung = firstDay(of: base).map { $0 > (lastDay ?? 0) - Self.daysOfYouth } ?? false
        guard isYoung, let earlier = self.base(of: base) else { return [Pair(base, latest)] }
        return [Pair(base, latest), Pair(earlier, base)]
    }

    /// Its first day that is followed by more, so that a stray report does not date it.
    package func firstDay(of release: Release) -> Day? {
        let points = series.first { $0.release == release }?.days ?? []
        let most = points.map(\.figures.reports).max() ?? 0
        let sinceMost = points.prefix { $0.figures.reports * 5 < most }.count
        guard sinceMost < points.count else { return nil }
        let start = points.indices.dropFirst().last {
            $0 <= sinceMost && points[$0].day - points[$0 - 1].day > Self.longestGap
        }
        return points[start ?? 0].day
    }

    /// Its share of the use on the last day that has a fair part of its metric payloads. Nil where it has sent none by then.
    package func useShare(of release: Release) -> Double? {
        let points = series.first { $0.release == release }?.days ?? []
        guard let day = recentDays.last, points.contains(where: { $0.day <= day && $0.figures.payloads > 0 }) else {
            return nil
        }
        return points.first { $0.day == day }?.useShare ?? 0
    }

    /// The releases that have payloads on the days in view, in batches of a size that memory holds well.
    package var batchesInView: [[Release]] {
        let mostInBatch = 60_000
        var batches: [(releases: [Release], payloads: Int)] = []
        for trend in series {
            let payloads = trend.days.reduce(0) {
                $0 + (daysInView?.contains($1.day) == true ? $1.figures.payloads : 0)
            }
            guard payloads > 0 else { continue }
            if batches.last.map({ $0.payloads + payloads > mostInBatch }) ?? true { batches.append(([], 0)) }
            batches[batches.count - 1].releases.append(trend.release)
            batches[batches.count - 1].payloads += payloads
        }
        return batches.map(\.releases)
    }

    private var named: [ReleaseTrend] { series.filter { $0.release.version != nil || $0.release.build != nil } }

    /// The newest earlier release that had real use, and not a build that a few people tried.
    private func base(of release: Release) -> Release? {
        let earlier = named.prefix { $0.release != release }.suffix(5)
        let most = earlier.map(\.reports).max() ?? 0
        return earlier.last { $0.reports * 50 >= most }?.release
    }

    private func isWithdrawn(_ trend: ReleaseTrend) -> Bool {
        let shares = trend.days.filter { payloadsByDay[$0.day] != nil }.map { (day: $0.day, share: $0.useShare ?? 0) }
        guard let peak = shares.max(by: { $0.share < $1.share }), let since = recentDays.first, peak.day < since else {
            return false
        }
        let recentShare = shares.filter { $0.day >= since }.map(\.share).max() ?? 0
        // A release that crashes as it launches sends no metric payloads, but is still out there.
        let events = trend.days.map { (day: $0.day, count: $0.figures.reports - $0.figures.payloads) }
        let recentEvents = events.filter { $0.day >= since }.map(\.count).max() ?? 0
        return recentShare * 5 < peak.share && recentEvents * 5 <= events.map(\.count).max() ?? 0
    }
}

extension ReleaseTrend {
    fileprivate var reports: Int { days.reduce(undated) { $0 + $1.figures.reports } }
}
