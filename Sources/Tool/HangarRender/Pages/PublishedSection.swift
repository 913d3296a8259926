import HangarModel

// Apple's own figures for each version. They have a section and a key of their own, so that none passes for Hangar's.

extension Document.Section {
    static func published(_ all: [PublishedFigures], for audience: Audience) -> Document.Section {
        Document.Section("Apple's figures", id: "apple") { page in
            for figures in all where !figures.series.isEmpty { page.published(figures, for: audience) }
        }
    }
}

extension Page {
    fileprivate mutating func published(_ figures: PublishedFigures, for audience: Audience) {
        let versions = figures.versions.suffix(audience.limit(brief: 3, page: 8))
        let shown = figures.rankedSeries.prefix(audience.limit(brief: 6, page: 200))
        heading("Apple's figures" + (figures.app.map { " for \($0)" } ?? ""))
        table(
            ["Metric"] + versions,
            shown.map { series in
                [series.title] + versions.map { version in series.points.first { $0.version == version }?.title ?? "" }
            })
        list(figures.regressions.map { "Apple reports: \($0.summary)" })
        let rest = figures.series.count - shown.count
        note(
            "These are percentiles over devices, from App Store Connect. Hangar does not judge them, or mix them with its own rates."
                + (rest > 0 ? " \(Format.count(rest)) more not shown." : ""))
    }
}

extension PublishedFigures {
    /// Oldest first.
    fileprivate var versions: [String] {
        var history = ReleaseHistory()
        for point in series.flatMap(\.points) { history.note(Release(version: point.version), at: nil) }
        return ReleaseOrder(history).oldestFirst.compactMap(\.version)
    }

    /// Hangs first, then launches, and the rest in Apple's order.
    fileprivate var rankedSeries: [Series] {
        let leading = ["hangRate", "launchTime"]
        return leading.flatMap { name in series.filter { $0.metric == name } }
            + series.filter { !leading.contains($0.metric) }
    }

    /// The first figure in the newest two versions, and whether Apple sees a regression.
    var headline: String {
        guard let first = rankedSeries.first else { return "Apple has no figures yet." }
        let points = versions.compactMap { version in first.points.first { $0.version == version } }.suffix(2)
        let values = points.reversed().map { "\(Format.number($0.value)) in \($0.version)" }
        let verdict = regressions.isEmpty ? "" : " Apple reports \(Format.count(regressions.count, "regression"))."
        return "By Apple's figures\(app.map { " for \($0)" } ?? ""), the \(first.name) is "
            + "\(values.joined(separator: ", against "))\(first.qualifiers).\(verdict)"
    }
}

extension PublishedFigures.Series {
    fileprivate var name: String {
        let words = ["p50": "median", "p90": "90th percentile"]
        return [percentile.map { words[$0] ?? $0 }, spaced(metric)].compactMap(\.self).joined(separator: " ")
    }

    fileprivate var qualifiers: String {
        let parts = [unit, devices].compactMap(\.self)
        return parts.isEmpty ? "" : " (\(parts.joined(separator: ", ")))"
    }

    fileprivate var title: String { name.sentenceCased + qualifiers }
}

extension PublishedFigures.Point {
    fileprivate var title: String {
        Format.number(value) + (errorMargin.map { " ±\(Format.number($0))" } ?? "") + (goal.map { ", \($0)" } ?? "")
    }
}

extension PublishedFigures: JSONConvertible {
    var json: JSON {
        JSON([
            "app": app,
            "series": series.map { series in
                JSON([
                    "metric": series.metric, "unit": series.unit, "percentile": series.percentile,
                    "devices": series.devices,
                    "points": series.points.map {
                        JSON(["version": $0.version, "value": $0.value, "errorMargin": $0.errorMargin, "goal": $0.goal])
                    },
                ])
            },
            "regressions": regressions.map { JSON(["version": $0.version, "summary": $0.summary]) },
        ])
    }
}
