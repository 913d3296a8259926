import HangarModel

package struct BudgetError: Error, Equatable, CustomStringConvertible {
    package let text: String
    /// Worded to follow the budget's text in a sentence.
    package let reason: String

    package var description: String { "the budget '\(text)' \(reason)" }
}

extension Budget {
    /// Reads `hangRate.p90=20`, `launchTime.p50=500ms`, `peakMemory.mean=300MB` or `exits.foreground.watchdog=0.01`.
    package init(_ text: String) throws {
        let halves: [Substring] = text.split(separator: "=", omittingEmptySubsequences: false)
        guard halves.count == 2 else {
            throw BudgetError(text: text, reason: "should be a figure and its limit, such as hangRate.p90=20")
        }
        figure = try Self.figure(halves[0].filter { $0 != " " }, in: text)
        limit = try Self.limit(halves[1], suffixes: Self.suffixes(of: figure), in: text)
    }

    static func limit(_ amount: Substring, suffixes: [(name: String, factor: Double)], in text: String) throws -> Double
    {
        let written: String = amount.filter { $0 != " " }.lowercased()
        let limits: [Double] = ([("", 1)] + suffixes).compactMap { name, factor in
            written.hasSuffix(name.lowercased()) ? Self.number(written.dropLast(name.count)).map { $0 * factor } : nil
        }
        guard let limit = limits.first, limit.isFinite else {
            let units: String = suffixes.isEmpty ? "" : ", alone or with \(Self.choice(suffixes.map(\.name)))"
            throw BudgetError(text: text, reason: "needs a limit of 0 or more\(units)")
        }
        return limit
    }

    /// Decimal only: `Double` would read `0x1b` as a number too.
    private static func number(_ text: Substring) -> Double? {
        text.first != "-" && text.allSatisfy("0123456789.e+-".contains) ? Double(text) : nil
    }

    private static func figure(_ name: String, in text: String) throws -> Figure {
        let words: [String] = name.split(separator: ".", omittingEmptySubsequences: false).map(String.init)
        if words[0] == "exits" {
            guard words.count == 3, let visibility = Visibility(rawValue: words[1]) else {
                throw BudgetError(text: text, reason: "should name exits.foreground.REASON or exits.background.REASON")
            }
            guard let reason = ExitReason(rawValue: words[2]) else {
                let reasons: String = choice(ExitReason.allCases.map(\.rawValue))
                throw BudgetError(text: text, reason: "names no exit reason; use \(reasons)")
            }
            return .exit(visibility, reason)
        }
        guard let metric = Metric(rawValue: words[0]) else {
            let metrics: String = choice(
                CohortTotals.Measure.metrics.map(\.rawValue) + ["another of the JSON report's"])
            throw BudgetError(text: text, reason: "names no metric; use \(metrics)")
        }
        guard words.count == 2, let part = Part(rawValue: words[1]) else {
            let parts: String = choice(Part.allCases.map { "\(metric.rawValue).\($0.rawValue)" })
            throw BudgetError(text: text, reason: "should name \(parts)")
        }
        return .metric(metric, part)
    }

    private static func suffixes(of figure: Figure) -> [(name: String, factor: Double)] {
        guard case .metric(let metric, _) = figure else { return [("/h", 1)] }
        return switch metric.unit {
        case .seconds: [("ms", 0.001), ("s", 1), ("min", 60), ("h", 3600)]
        case .bytes:
            [("B", 1), ("kB", 1e3), ("MB", 1e6), ("GB", 1e9), ("KiB", 0x1p10), ("MiB", 0x1p20), ("GiB", 0x1p30)]
        case .secondsPerHour: [("s/h", 1)]
        case .millisecondsPerSecond: [("ms/s", 1)]
        case .percent: [("%", 1)]
        case .events, .samples, .count, .bars, .share: []
        }
    }

    static func choice(_ names: [String]) -> String {
        names.count < 2 ? names.joined() : names.dropLast().joined(separator: ", ") + " or " + names[names.count - 1]
    }
}
