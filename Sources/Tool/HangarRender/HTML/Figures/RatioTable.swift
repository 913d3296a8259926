import Foundation
import HangarAnalysis
import HangarModel

/// Each metric's ratio and interval, drawn against the tolerance on one logarithmic axis.
struct RatioTable {
    let comparison: Comparison

    /// The axis runs from the inverse of this to this.
    private static let reach: Double = 3

    var markup: Markup {
        let ticks: [Markup] = [0.5, 1, 2].map {
            "<span style=\"left:\(percent: Self.position($0))\">\(text: Format.change($0))</span>"
        }
        let band: Markup = """
            --from:\(percent: Self.position(1 - comparison.tolerance));\
            --to:\(percent: Self.position(1 + comparison.tolerance))
            """
        return """
            <p class="note legend"><span><i class="band"></i>Tolerance of \(text: comparison.toleranceTitle)</span> \
            <span>Means, adjusted for the mix of devices. All the intervals hold at once with \
            \(text: Format.percent(Comparison.confidence)) confidence. Lower is better.</span></p>
            <table class="ratios" style="\(band)"><thead><tr><th>Metric</th><th>Verdict</th>\
            <th>\(text: comparison.base.name)</th><th>\(text: comparison.candidate.name)</th>\
            <th>Change and interval</th>\
            <th><div class="ticks" aria-hidden="true">\(ticks)</div></th></tr></thead><tbody>
            \(comparison.metrics.map(row))</tbody></table>

            """
    }

    private func row(_ metric: MetricComparison) -> Markup {
        let rates: [Markup] = (metric.rates?.both.map(Optional.some) ?? metric.unadjusted.both).map { rate in
            "<td>\(text: rate.map(metric.measure.amount) ?? "unknown")</td>"
        }
        let doubt: Markup? = metric.doubtTitle.map { "<small>\(text: $0.sentenceCased)</small>" }
        let ratio: Markup? = metric.ratio.map {
            "\(text: $0.title) <small>\(text: $0.intervalTitle)</small>"
        }
        return """
            <tr class="\(text: metric.verdict.rawValue)">\
            <th scope="row">\(text: metric.measure.title.sentenceCased)\(doubt)</th>\
            <td>\(Markup.badge(metric.verdict))</td>\(rates)<td>\(ratio ?? "<small>none</small>")</td>\
            <td>\(metric.ratio.map(Self.plot))</td></tr>

            """
    }

    /// An arrow marks an end that is off the axis, and a ratio that is off it gets no dot.
    private static func plot(_ ratio: Ratio) -> Markup {
        let (low, value, high) = (
            position(ratio.low), position(ratio.value), position(ratio.high)
        )
        return """
            <div class="interval" aria-hidden="true"><i class="\("under", if: low < 0) \("over", if: high > 1)" \
            style="left:\(percent: low);right:\(percent: 1 - high)"></i>\
            \("<b style=\"left:\(percent: value)\"></b>", if: (0...1).contains(value))</div>
            """
    }

    private static func position(_ ratio: Double) -> Double { 0.5 + log(ratio) / log(reach) / 2 }
}
