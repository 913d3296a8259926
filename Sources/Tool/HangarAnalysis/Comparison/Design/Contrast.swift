import Foundation

/// What one design makes of a figure.
struct Contrast: Sendable {
    /// A standard error of 1.5% can show every change that the usual tolerance cares about.
    static let preciseVariance: Double = 0.015 * 0.015

    var design: Design
    var estimates: Pair<Estimate>
    var degreesOfFreedom: Double
    /// The payloads or installs on each side, and how many independent ones of equal use they are worth.
    var observations: Pair<Int>
    var effectiveObservations: Pair<Double>

    /// Half an event on each side keeps this and `variance` finite at zero.
    var logRatio: Double {
        log(
            (estimates.candidate.value + estimates.candidate.step / 2)
                / (estimates.base.value + estimates.base.step / 2))
    }

    var variance: Double { 1 / (estimates.base.events + 0.5) + 1 / (estimates.candidate.events + 0.5) }

    var isLarge: Bool { effectiveObservations.both.allSatisfy { $0 >= MetricComparison.leastPayloads } }

    /// The same ratio with this many times the variance.
    func widened(by factor: Double) -> Contrast {
        var contrast = self
        contrast.estimates = estimates.map { Estimate(value: $0.value, step: $0.step * factor) }
        return contrast
    }

    /// The days that the releases share are safe from whatever came on a date, but may be few. They are taken where they
    /// cost little precision, and where they show little or none of the change that all days show (Hausman's test).
    static func choosing(shared: Contrast?, orAllDays wide: Contrast?) -> Contrast? {
        guard let shared, let wide else { return wide ?? shared }
        guard shared.isLarge || !wide.isLarge else { return wide }
        if shared.variance <= max(preciseVariance, 1.25 * wide.variance) { return shared }
        let direction: Double = wide.logRatio > 0 ? 1 : -1
        let isNearerNoChange = shared.logRatio * direction < abs(wide.logRatio) / 3
        let isBeyondChance =
            (wide.logRatio - shared.logRatio) * direction > 2.3 * (shared.variance - wide.variance).squareRoot()
        return isNearerNoChange && isBeyondChance ? shared : wide
    }
}
