import Foundation
import HangarAnalysis
import HangarModel

/// A column a release, oldest first: the median inside the 90th percentile, on an axis that starts at zero.
struct MetricChart {
    let metric: Metric
    let releases: [ReleaseSummary]

    /// With more columns than this there is no room for a label on each.
    private static let labelledColumns: Int = 3

    var markup: Markup {
        let top = Self.axisTop(releases.compactMap { $0.metrics[metric]?.p90 }.max() ?? 0)
        let isLabelled = releases.count <= Self.labelledColumns
        let named = isLabelled ? releases : [releases[0], releases[releases.count - 1]]
        let names: [Markup] = named.map { "<span>\(text: $0.release.name)</span>" }
        let columns: [Markup] = releases.map { column($0, top: top) }
        return """
            <figure class="chart\(" dense", if: !isLabelled)">\
            <figcaption><b>\(text: metric.title)</b>\(headline)</figcaption>
            <div aria-hidden="true"><div class="top">\(text: amount(top))</div><div class="plot">\(columns)</div>
            <div class="axis">\(names)</div></div>
            \(Markup.disclosure("Figures", figures))</figure>

            """
    }

    private var headline: Markup? {
        releases.representative.last.map { newest in
            guard let value = newest.metrics[metric] else {
                return "<span class=\"figures\">Unknown in \(text: newest.release.name)</span>"
            }
            return """
                <span class="figures"><span><strong>\(text: amount(value.p50))</strong> median</span> \
                <span><strong>\(text: amount(value.p90))</strong> 90th</span></span>
                """
        }
    }

    private func column(_ entry: ReleaseSummary, top: Double) -> Markup {
        guard let value = entry.metrics[metric] else {
            return "<div class=\"unknown\" title=\"\(text: entry.release.name): unknown\">?</div>"
        }
        return """
            <div title="\(text: entry.release.name): median \(text: amount(value.p50)), \
            90th \(text: amount(value.p90))">\
            <i class="p90" style="height:\(percent: value.p90 / top)"></i>\
            <i class="p50" style="height:\(percent: value.p50 / top)"></i></div>
            """
    }

    private var figures: Markup {
        .table(
            ["Release", "Median", "90th"],
            releases.reversed().map { entry in
                [entry.release.name] + (entry.metrics[metric].map { [$0.p50, $0.p90].map(amount) } ?? ["unknown", ""])
            })
    }

    private func amount(_ value: Double) -> String { Format.amount(value, metric.unit) }

    /// A round number at or above the value.
    static func axisTop(_ value: Double) -> Double {
        guard value > 0, value.isFinite else { return 1 }
        let decade = pow(10, log10(value).rounded(.down))
        return decade * ([1, 1.5, 2, 3, 4, 5, 6, 8].first { $0 * decade >= value } ?? 10)
    }
}

extension Markup {
    /// The four metrics that matter most, and the others folded away.
    static func charts(_ releases: [ReleaseSummary]) -> Markup {
        guard let newest = releases.representative.last else { return "" }
        let first = Metric.all(from: .headline)
        let others = Metric.all(from: .charted).filter { !first.contains($0) }
        let charts: [Markup] = (first + others)
            .filter { metric in metric == .hangRate || releases.contains { $0.metrics[metric] != nil } }
            .map { MetricChart(metric: $0, releases: releases).markup }
        let rest: [Markup] = Array(charts.dropFirst(first.count))
        let more: Markup = .disclosure(Format.count(rest.count, "more chart"), "<div class=\"charts\">\(rest)</div>")
        return """
            <p class="note legend"><span><i class="p50"></i>Median</span> \
            <span><i class="p90"></i>90th percentile</span> \
            <span>Measured by metric payloads. The large figures are of \(text: newest.release.name).</span></p>
            <div class="charts">\(Array(charts.prefix(first.count)))</div>\(more, if: !rest.isEmpty)
            """
    }
}
