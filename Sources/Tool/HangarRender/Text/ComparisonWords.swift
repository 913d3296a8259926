import HangarAnalysis
import HangarModel

extension Comparison {
    /// The verdict as a sentence with no full stop. `name` may shorten what came from outside.
    func headline(name: (String) -> String = { $0 }) -> String {
        let new = name(candidate.name)
        let old = name(base.name)
        let sentence: String =
            switch verdict {
            case .worse: "Worse: \(new) is worse than \(old)"
            case .better: "Better: \(new) is better than \(old)"
            case .same: "Same: \(new) hangs as much as \(old)"
            case .inconclusive where gap != nil: "Inconclusive: \(new) could not be checked against \(old)"
            case .inconclusive: "Inconclusive: the data cannot yet tell \(new) from \(old)"
            }
        return sentence + (isSimulated ? " (simulated data)" : "")
    }

    /// Why the verdict is what it is.
    var grounds: String {
        if let gap { return gap.sentence }
        switch verdict {
        case .worse, .better:
            let moved = metrics.filter { $0.verdict == verdict }.map(\.movement)
            let open = metrics[0].verdict == .inconclusive ? metrics[0].ratio : nil
            let doubt = open.flatMap {
                verdict == .better && $0.value > 1 + tolerance
                    ? " But the hang rate may be worse (\($0.title), interval \($0.intervalTitle))." : nil
            }
            let measured =
                moved.isEmpty ? [] : ["On the same mix of devices, \(Format.list(moved, limit: 3)).\(doubt ?? "")"]
            return (storms.map(\.sentence) + measured).joined(separator: " ")
        case .same:
            return "The hang rate is within \(toleranceTitle), and no other metric was shown to change."
        case .inconclusive:
            return "For the hang rate, \(metrics[0].doubtTitle ?? ""). No other metric was shown to change."
        }
    }

    var toleranceTitle: String { "\(((tolerance * 1e4).rounded() / 100).json.text())%" }

    /// New and grown causes of every kind, then shrunk and gone ones.
    var changedCauses: [CauseComparison] {
        causes.filter(\.isBlamed) + causes.filter { !$0.isBlamed && $0.change != .same }
    }

    /// What has changed that no cause accounts for.
    var otherChanges: [String] {
        kinds.flatMap { kind -> [String] in
            var sentences = [kind.unjudgedStormCause].compactMap(\.self)
            guard let measure = kind.measure else { return sentences }
            let move: (Pair<Double>) -> String = { measure.move($0, toFloor: kind.isFloor) }
            if let change = kind.unattributed.change, change != .same, let rates = kind.unattributed.rates {
                sentences.append(
                    "\(kind.group.kind.plural.sentenceCased) with no function of the app's to blame went \(move(rates))."
                )
            }
            if kind.measure == .longHangs, let rates = kind.rates {
                sentences.append(
                    "Hangs of 1 s or more went \(move(rates)), unlike the shorter ones. Only they have stacks, so the causes "
                        + "and their rates are of those alone.")
            }
            return sentences
        }
    }

    /// What makes a figure misleading, with what the verdict rests on first.
    func warnings(name: (String) -> String = { $0 }) -> [String] {
        var warnings = (metrics.filter(\.hasMoved) + metrics.filter { !$0.hasMoved }).compactMap(\.extremesWarning)
        warnings += (candidate.summaries + base.summaries).flatMap { $0.caveatSentences(name: name) }
        if anonymousEvents > 0 {
            let count = Format.count(anonymousEvents, "diagnostic")
            warnings.append("Warning: left out \(count) with the candidate's version and no bundle id.")
        }
        return warnings
    }

    /// How the hang rate was compared, or else the first figure that could be, and which figures were compared otherwise.
    var designSentences: [String] {
        let compared = metrics.filter { $0.ratio != nil }
        guard let first = compared.first else { return [] }
        let others = compared.filter { !$0.design.isLike(first.design) }
        var sentences = [first.design.sentence]
        if first.design.days == .all {
            sentences.append("So what came on the same date as the release looks like the release.")
        }
        if let other = others.first {
            let titles = others.filter { $0.design.isLike(other.design) }.map(\.measure.title)
            let how = other.design.sentence
            sentences.append(
                "For the \(Format.list(titles, limit: 2)): \(how.prefix(1).lowercased())\(how.dropFirst())")
        }
        return sentences
    }

    /// The hang rate's coverage or, where that is unknown, the first metric's that has any.
    var coverage: MetricComparison? { metrics.first { $0.rates != nil } }

    /// For when the verdict speaks for only part of the fleet.
    var coverageWarning: String? {
        guard gap == nil, let leftOut = coverage?.leftOut.candidate, leftOut >= 0.2 else { return nil }
        return "Note that \(Format.percent(leftOut)) of the candidate's use is left out, being on device models or OS "
            + "versions that the base lacks."
    }
}

extension Design {
    fileprivate func isLike(_ other: Design) -> Bool { linking == other.linking && days == other.days }
}

extension CohortTotals.Measure {
    /// The measure's name, for the middle of a sentence.
    var title: String {
        switch self {
        case .metric(let metric): metric.title.replacing(/^[A-Z](?=[a-z])/) { $0.output.lowercased() }
        case .exit(let visibility, let reason): "\(visibility.rawValue) \(reason.title) exit rate"
        case .exits(let kind): "\(kind.singular) rate"
        case .longHangs: "rate of hangs from 1 s"
        }
    }

    func amount(_ value: Double) -> String {
        metric.map { Format.amount(value, $0.unit) } ?? "\(Format.number(value))/h"
    }

    /// Such as `from 0 s/h to 2.90 s/h`.
    func move(_ rates: Pair<Double>, toFloor: Bool = false) -> String {
        "from \(amount(rates.base)) to \(toFloor ? "at least " : "")\(amount(rates.candidate))"
    }
}

extension Ratio {
    var title: String { value.isFinite ? Format.change(value) : "from 0" }

    var intervalTitle: String {
        guard high.isFinite else { return "\(Format.change(low)) or more" }
        // A rise that ends as a multiple starts as one too.
        let mixesForms = low > 1 && low < Format.leastMultiple && high >= Format.leastMultiple
        let start = mixesForms ? "\(Format.number(low))x" : Format.change(low)
        return "\(start) to \(Format.change(high))"
    }
}

extension MetricComparison {
    var hasMoved: Bool { verdict == .worse || verdict == .better }

    fileprivate var movement: String {
        guard let ratio, let rates else { return "the \(measure.title) changed" }
        let size = ratio.value.isFinite ? "\(ratio.title), interval " : ""
        return "the \(measure.title) \(ratio.value > 1 ? "rose" : "fell") \(measure.move(rates)) "
            + "(\(size)\(ratio.intervalTitle))"
    }

    fileprivate var extremesWarning: String? {
        guard let extremes else { return nil }
        let payloads = Format.list(
            zip(extremes.payloads.both, ["base", "candidate"]).filter { $0.0 > 0 }.map {
                "\(Format.count($0, "payload")) of the \($1)"
            })
        let move = measure.move(extremes.otherRates)
        return extremes.areLeftOut
            ? "The \(measure.title) leaves out \(payloads), which share a model, OS version and day with "
                + "extreme values that hid the rise. With them it went \(move)."
            : "Extreme values among \(payloads) make most of the noise in the \(measure.title). Without those "
                + "payloads it went \(move)."
    }

    /// Why it is inconclusive, and what would help.
    var doubtTitle: String? {
        let need =
            dataNeeded.map { "about \($0.json.text()) times as many devices" }
            ?? "over \(Format.count(Int(Self.mostDataNeeded))) times as many devices"
        return switch doubt {
        case nil: nil
        case .noData:
            unadjusted.base == unadjusted.candidate
                ? "neither release has a figure"
                : "the \(unadjusted.base == nil ? "base" : "candidate") has no metric payload that gives it, or none from the same source"
        case .noCommonDevices: "the releases have no device model and OS version in common"
        case .bothZero: "it is zero in both releases, so there is no ratio"
        case .noVariation: "the payloads do not vary, so their noise is unknown"
        case .adoptersDiffer:
            "the releases differ, but the fleet as a whole has not moved with them, so it may be who updated"
        case .tooFewPayloads: "there are too few devices for an interval, and a verdict needs \(need)"
        case .wideInterval:
            (dataNeeded == nil ? "the ratio is at the tolerance's edge or very uncertain, and " : "")
                + "a verdict needs \(need)"
        }
    }
}

extension KindComparison {
    /// A storm is never left without a name, though its causes cannot be matched with the base's.
    fileprivate var unjudgedStormCause: String? {
        let top = causes.max { $0.shares.candidate ?? 0 < $1.shares.candidate ?? 0 }
        guard isFloor, let top, top.change == nil, let share = top.shares.candidate else { return nil }
        return
            "The candidate's top cause of \(group.kind.plural) is \(top.cause.label.title), with \(Format.percent(share))."
    }

    /// Why its causes, or some of them, have no verdict.
    var obstacleTitle: String? {
        switch obstacle {
        case nil: nil
        case .kindHasNoRate: "not judged, since no metric gives their rate and shares alone mislead"
        case .rateUnknown: "not judged, since the metric payloads give no rate to compare them by"
        case .noDiagnostics: "not judged, since the \(weights.base == 0 ? "base" : "candidate") has no such diagnostics"
        case .missingSymbols:
            "\(causes.contains { $0.change != nil } ? "some causes are " : "")not judged, since functions cannot be "
                + "matched between builds without the symbols of both"
        }
    }
}

extension CauseComparison {
    var ratesTitle: String? {
        let measure = CohortTotals.Measure.rate(of: cause.group.kind)
        return self.rates.map { measure.move($0, toFloor: self.isFloor) }
    }

    func sentence(name: (String) -> String = { $0 }) -> String {
        let place = cause.line?.shortPlace
        return
            "\(self.change?.rawValue.sentenceCased ?? "A") cause of \(cause.group.kind.plural): \(name(cause.label.title))"
            + "\(place.map { " at \(name($0))" } ?? "")\(ratesTitle.map { ", \($0)" } ?? "")."
    }
}
