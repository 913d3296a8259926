/// What Apple has worked out for each version of one app, as App Store Connect and Xcode's Organizer show it.
///
/// They are percentiles over devices, with no counts behind them. So they are shown as they are, and never pooled or judged.
/// Stores keep them as JSON under these names.
package struct PublishedFigures: Codable, Equatable, Sendable {
    package struct Point: Codable, Equatable, Sendable {
        package let version: String
        package let value: Double
        package let errorMargin: Double?
        /// Apple's word for the value, such as `good`.
        package let goal: String?

        package init(version: String, value: Double, errorMargin: Double?, goal: String?) {
            self.version = version
            self.value = value
            self.errorMargin = errorMargin
            self.goal = goal
        }
    }

    /// One percentile of one metric, on one class of devices.
    package struct Series: Codable, Equatable, Sendable {
        /// Apple's identifier, such as `hangRate`.
        package let metric: String
        package let unit: String?
        /// `p50` or `p90`, or Apple's own name for any other.
        package let percentile: String?
        package let devices: String?
        /// In Apple's order, which is oldest first.
        package var points: [Point]

        package init(metric: String, unit: String?, percentile: String?, devices: String?, points: [Point]) {
            self.metric = metric
            self.unit = unit
            self.percentile = percentile
            self.devices = devices
            self.points = points
        }
    }

    /// Apple's own verdict that a metric got worse in a version.
    package struct Regression: Codable, Equatable, Sendable {
        package let version: String?
        package let summary: String

        package init(version: String?, summary: String) {
            self.version = version
            self.summary = summary
        }
    }

    package let app: String?
    /// Higher in figures that were pulled later. 0 in a response that was saved by other means.
    package let revision: UInt64
    package var series: [Series]
    package var regressions: [Regression]

    package init(app: String?, revision: UInt64, series: [Series], regressions: [Regression]) {
        self.app = app
        self.revision = revision
        self.series = series
        self.regressions = regressions
    }
}

extension [PublishedFigures] {
    /// Each app's newest, with the versions that pass a filter. They have no dates, models or labels to pass one by.
    package func newest(matching filter: Filter) -> [PublishedFigures] {
        guard !filter.hasDates, filter.attributes.isEmpty, filter[.kind].isEmpty else { return [] }
        var chosen: [PublishedFigures] = []
        for figures in self where !chosen.contains(figures) {
            if !contains(where: { $0.app == figures.app && $0.revision > figures.revision }) { chosen.append(figures) }
        }
        let kept = chosen.map { figures in
            figures.keeping { version in
                filter.admits(
                    account: Context(source: .appStoreConnect, release: Release(app: figures.app, version: version)))
            }
        }
        return kept.filter { !$0.series.isEmpty }.sorted { ($0.app ?? "", "\($0)") < ($1.app ?? "", "\($1)") }
    }
}

extension PublishedFigures {
    package func keeping(versions isKept: (String?) -> Bool) -> PublishedFigures {
        var figures = self
        for index in series.indices { figures.series[index].points.removeAll { !isKept($0.version) } }
        figures.series.removeAll(where: \.points.isEmpty)
        figures.regressions.removeAll { !isKept($0.version) }
        return figures
    }
}
