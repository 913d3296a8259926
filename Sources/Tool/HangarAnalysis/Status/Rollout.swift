import HangarModel

/// Which of one app's releases were in use on which days, and so which are to be judged.
///
/// A new release does not bury an earlier regression. The release before the latest is judged too while it is under 28
/// days old, and so is the one in the last 42 days with which the hang or crash rate made its steepest lasting rise, if
/// that was 25% or more. In a large fleet that is skipped where the plain figures are within 5% of the base's. Their
/// regressions are listed with how much of them is still in the latest. Such a one gives status 1 only where most
/// people get it with the latest, because that is another build of its version or it never had half of the use; or
/// where the latest cannot be checked yet.
package struct Rollout: Sendable {
    /// Status looks this many days back.
    package static let daysInView: Day = 42
    /// A release before the latest is judged too while it is this young, since most people may still have it.
    private static let daysOfYouth: Day = 28
    private static let mostStepsBack: Int = 30
    /// An older release is judged too if a plain rate rose by this much with it, and is still that much higher.
    private static let leastLastingRise: Double = 1.25

    /// The app in its channel.
    package let owner: Release
    /// Oldest first.
    package let series: [ReleaseTrend]
    /// The day of the newest reports, apart from those that a wrong clock has put later. Nil where none has a date.
    package let lastDay: Day?
    /// The last three days that have a fair part of the usual metric payloads.
    private let recentDays: [Day]
    private let payloadsByDay: [Day: Int]
    private let reportedDays: Set<Day>

    package init(_ series: [ReleaseTrend], of owner: Release) {
        let points = series.flatMap(\.days)
        let lastDay = LastDay.ofFleet(Dictionary(points.map { ($0.day, $0.figures.reports) }, uniquingKeysWith: +))
        let payloads = Dictionary(points.map { ($0.day, $0.figures.payloads) }, uniquingKeysWith: +)
        let inView = payloads.filter { $0.key <= lastDay ?? 0 && $0.key > (lastDay ?? 0) - Self.daysInView }
        let most = inView.values.max() ?? 0
        self.owner = owner
        self.series = series
        self.lastDay = lastDay
        reportedDays = Set(points.map(\.day))
        payloadsByDay = inView.filter { $0.value > 0 && $0.value * 5 >= most }
        recentDays = payloadsByDay.keys.sorted().suffix(3)
    }

    /// The last day with a fair part of the usual metric payloads, where the diagnostics have gone on well past it.
    package var endOfMetrics: Day? { recentDays.last.flatMap { $0 < (lastDay ?? 0) - LastDay.longestGap ? $0 : nil } }

    package var daysInView: ClosedRange<Day>? { lastDay.map { $0 - Self.daysInView + 1...$0 } }

    /// Metric payloads and diagnostics together.
    package var reports: Int { series.reduce(0) { $0 + $1.reports } }

    /// The fleet's foreground hours on an average recent day.
    var hoursADay: Double {
        let recent = series.flatMap(\.days).filter { recentDays.contains($0.day) }
        let hours = recent.reduce(0) { $0 + ($1.figures.foregroundHours ?? 0) }
        return hours / Double(max(recentDays.count, 1))
    }

    // MARK: Releases

    /// Those newer than the latest, which were in use and no longer are.
    package var withdrawn: [Release] { named.reversed().prefix(while: isWithdrawn).map(\.release) }

    /// The newest release that is in use.
    package var latest: Release? { named.dropLast(withdrawn.count).last?.release }

    /// The latest release and the one before.
    package var newestStep: Pair<Release>? { latest.flatMap(step) }

    /// Earlier releases, each with its own base, whose regressions the latest may still have: the one before it while that
    /// is young, and the one in view with which a plain rate made its steepest lasting rise.
    package var earlierSteps: [Pair<Release>] {
        guard let newestStep else { return [] }
        let steps = sequence(first: newestStep) { step(to: $0.base) }.dropFirst()
        let age: (Pair<Release>) -> Day = { step in firstDay(of: step.candidate).map { (lastDay ?? 0) - $0 } ?? .max }
        let young = steps.prefix(1).filter { age($0) < Self.daysOfYouth }
        let lasting = steps.prefix(Self.mostStepsBack).filter { age($0) < Self.daysInView && !young.contains($0) }
            .map { (step: $0, rise: lastingRise(with: $0, upTo: newestStep)) }
            .filter { $0.rise >= Self.leastLastingRise }
        return young + [lasting.max { $0.rise < $1.rise }?.step].compactMap(\.self)
    }

    /// Its first day that is followed by more, so that a stray report does not date it.
    package func firstDay(of release: Release) -> Day? {
        let points = days(of: release)
        let most = points.map(\.figures.reports).max() ?? 0
        let firstBusy = points.prefix { $0.figures.reports * 5 < most }.count
        guard firstBusy < points.count else { return nil }
        let start = points.indices.dropFirst().last { index in
            let between = points[index - 1].day + 1..<points[index].day
            guard index <= firstBusy, between.count >= LastDay.longestGap else { return false }
            // Days on which the whole fleet's reports were lost are no gap in this release's.
            return reportedDays.count(where: between.contains) >= LastDay.longestGap
                || points[..<index].reduce(0) { $0 + $1.figures.reports } < 5
        }
        return points[start ?? 0].day
    }

    /// The share of the use that it and all later releases have now.
    func useShare(from release: Release) -> Double? {
        let shares = named.drop { $0.release != release }.compactMap { useShare(of: $0.release) }
        return shares.isEmpty ? nil : min(1, shares.reduce(0, +))
    }

    /// Whether most people get what a release brought only with the latest: it is another build of that version, or never
    /// had half of the use.
    func isDeliveredByLatest(_ release: Release) -> Bool {
        release.version == latest?.version
            || !days(of: release).contains { payloadsByDay[$0.day] != nil && $0.useShare ?? 0 >= 0.5 }
    }

    /// Its share of the use on the last day that has a fair part of its metric payloads. Nil where it has sent none by then.
    package func useShare(of release: Release) -> Double? {
        let points = days(of: release)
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

    private func days(of release: Release) -> [ReleaseTrend.Point] {
        series.first { $0.release == release }?.days ?? []
    }

    /// Its base is the newest earlier release that had real use as it came out: not one that had been withdrawn, nor a build
    /// that a few people tried.
    private func step(to release: Release) -> Pair<Release>? {
        let earlier = named.prefix { $0.release != release }.suffix(10)
        let arrival = firstDay(of: release).map { $0 - 3...$0 + 3 }
        let atArrival = earlier.map { trend in
            trend.days.reduce(0) { $0 + (arrival?.contains($1.day) == true ? $1.figures.reports : 0) }
        }
        let reports = atArrival.contains { $0 >= 20 } ? atArrival : earlier.map(\.reports)
        let most = reports.max() ?? 0
        return Array(zip(earlier, reports)).last { $1 * 50 >= most }.map { Pair($0.0.release, release) }
    }

    /// For the hang rate or the crash rate: how much of its rise with a step is still there.
    private func lastingRise(with step: Pair<Release>, upTo newestStep: Pair<Release>) -> Double {
        let rises = CohortTotals.Measure.headlines.compactMap { measure -> Double? in
            guard let before = plainRate(of: measure, in: step.base),
                let after = plainRate(of: measure, in: step.candidate),
                let now = newestStep.both.compactMap({ plainRate(of: measure, in: $0) }).last, after > 0, now > 0
            else { return nil }
            return min(after, now) / before
        }
        return rises.max() ?? 0
    }

    func plainRate(of measure: CohortTotals.Measure, in release: Release) -> Double? {
        let rated = days(of: release).compactMap { point in
            point.figures.rate(of: measure).map { (rate: $0, hours: point.figures.foregroundHours ?? 0) }
        }
        let hours = rated.reduce(0) { $0 + $1.hours }
        return hours > 0 ? rated.reduce(0) { $0 + $1.rate * $1.hours } / hours : nil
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
