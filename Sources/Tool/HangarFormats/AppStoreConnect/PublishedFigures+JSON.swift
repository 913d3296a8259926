import HangarModel

extension PublishedFigures {
    /// From an answer of `perfPowerMetrics`. Where a metric has figures for whole classes of device, single models are left out.
    init(_ response: JSONValue, app: String?, revision: UInt64) {
        let metrics = response["productData"].list.flatMap { $0["metricCategories"].list }.flatMap {
            $0["metrics"].list
        }
        let series = metrics.flatMap { metric in
            let all = metric["datasets"].list
            let classes = all.filter { $0["filterCriteria"]?["device"]?.string?.hasPrefix("all") ?? true }
            return (classes.isEmpty ? all : classes).map { Self.series($0, of: metric) }
        }
        let regressions = (response["insights"]?["regressions"]).list.compactMap { insight in
            insight["summaryString"]?.string.map { Regression(version: insight["latestVersion"]?.string, summary: $0) }
        }
        self.init(app: app, revision: revision, series: series.filter { !$0.points.isEmpty }, regressions: regressions)
    }

    private static func series(_ dataset: JSONValue, of metric: JSONValue) -> Series {
        let criteria = dataset["filterCriteria"]
        let percentile = criteria?["percentile"]?.string
        let points = dataset["points"].list.compactMap { point -> Point? in
            guard let version = point["version"]?.string, let value = point["value"]?.number, value >= 0 else {
                return nil
            }
            return Point(
                version: version, value: value, errorMargin: point["errorMargin"]?.number.map(abs),
                goal: point["goal"]?.string)
        }
        return Series(
            metric: metric["identifier"]?.string ?? "",
            unit: (metric["unit"]?["identifier"] ?? metric["unit"]?["displayName"])?.string,
            percentile: ["percentile.fifty": "p50", "percentile.ninety": "p90"][percentile] ?? percentile,
            devices: (criteria?["deviceMarketingName"] ?? criteria?["device"])?.string, points: points)
    }
}
