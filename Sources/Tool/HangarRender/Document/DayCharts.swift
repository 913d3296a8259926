import HangarAnalysis
import HangarModel

/// One app's figures by day, with a line for each release, its rollout on the same axis, and the findings marked.
struct DayCharts {
    struct Line {
        let release: Release
        /// Which of the page's colours it has. The newest release has 0.
        let colour: Int
        let points: [Day: ReleaseTrend.Point]
    }

    static let colours: Int = 6
    private static let mostDays: Day = 100
    private static let mostReleases: Int = 60
    /// A point with fewer payloads than this is drawn only if it has a tenth of its day's use. Its noise would set the axis.
    private static let leastPayloads: Int = 50

    let days: ClosedRange<Day>
    /// Oldest first.
    let lines: [Line]
    let measures: [CohortTotals.Measure]
    let findings: [Finding]

    /// The hang rate, the crash rate, and then the other metrics of this prominence.
    static func measures(from prominence: Metric.Prominence) -> [CohortTotals.Measure] {
        let exits: [CohortTotals.Measure] =
            prominence == .headline ? [] : [.exits(.watchdog), .exit(.foreground, .memoryLimit)]
        let others = Metric.all(from: prominence).filter { $0 != .hangRate }.map(CohortTotals.Measure.metric)
        return [.metric(.hangRate), .exits(.crash)] + others + exits
    }

    /// Nil where no day has any of the figures.
    init?(_ rollout: Rollout, measures: [CohortTotals.Measure], findings: [Finding]) {
        guard let last = rollout.lastDay else { return nil }
        let inView = rollout.series.map { trend in
            (
                release: trend.release,
                points: trend.days.filter {
                    $0.figures.payloads > 0 && (last - Self.mostDays + 1...last).contains($0.day)
                }
            )
        }
        let shown = inView.filter { !$0.points.isEmpty }.suffix(Self.mostReleases)
        let points = shown.flatMap(\.points)
        self.measures = measures.filter { measure in points.contains { $0.figures.rate(of: measure) != nil } }
        guard let first = points.map(\.day).min(), !self.measures.isEmpty else { return nil }
        days = first...last
        lines = shown.enumerated().map { place, line in
            Line(
                release: line.release, colour: (shown.count - 1 - place) % Self.colours,
                points: Dictionary(uniqueKeysWithValues: line.points.map { ($0.day, $0) }))
        }
        self.findings = findings.filter { $0.owner == rollout.owner }
    }

    /// Nil where the release has too few payloads that day.
    func value(of measure: CohortTotals.Measure, in line: Line, on day: Day) -> Double? {
        guard let point = line.points[day], point.figures.payloads >= Self.leastPayloads || point.useShare ?? 1 >= 0.1
        else { return nil }
        return point.figures.rate(of: measure)
    }

    func findings(about measure: CohortTotals.Measure) -> [Finding] {
        let own = findings.filter {
            $0.measure == measure || $0.measure?.metric == nil && $0.measure?.kind != nil && $0.kind == measure.kind
        }
        // A cause that is new in a release would put a second flag on that release's first day.
        return own.filter { finding in
            finding.incident != nil || finding.ratio != nil
                || !own.contains { $0.ratio != nil && $0.releases == finding.releases }
        }
    }
}
