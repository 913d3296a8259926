import HangarAnalysis
import HangarModel

extension Storm {
    var sentence: String {
        let use = "\(Format.number(fleetHours)) h a day for \(Format.count(days, "day"))"
        let basis =
            sessionHours.map { "Over its \(Format.number($0)) h of Sentry's sessions" }
            ?? "Even if it had all of the fleet's use (\(use))"
        return
            "The candidate\(build == nil ? "" : "'s newest build") has sent \(group.kind.counted(events.candidate)), and the base \(Format.count(events.base)). "
            + "\(basis), the \(measure.title) rose \(measure.move(rates, toFloor: true))."
    }
}

extension Comparison {
    /// The kinds in the order in which a page lists them.
    var kindsWithStormsFirst: [KindComparison] { kinds.filter(\.isFloor) + kinds.filter { !$0.isFloor } }
}

extension Gap {
    /// The gap's name in JSON.
    var name: String {
        switch self {
        case .notCompared: "notCompared"
        case .suspect: "suspect"
        case .mostlyUnmatched: "mostlyUnmatched"
        case .worseWhereUnmatched: "worseWhereUnmatched"
        }
    }

    var sentence: String {
        let unmatched = "device models or OS versions that the base lacks"
        switch self {
        case .notCompared(let metric):
            let plain = metric.plainMove.map { " With no allowance for devices or noise, it went \($0)." } ?? ""
            return "For the \(metric.measure.title), \(metric.doubtTitle ?? "there are too few devices").\(plain)"
        case .suspect(let metric):
            let move = metric.rates.map { metric.measure.move($0) } ?? "up"
            return "The \(metric.measure.title) went \(move), but there are too few devices to rule out chance."
        case .mostlyUnmatched(let share):
            return "\(Format.percent(share)) of the candidate's use is on \(unmatched), and so could not be compared."
        case .worseWhereUnmatched(let metric, let rates):
            return
                "On \(unmatched), the candidate's \(metric.measure.title) is \(metric.measure.amount(rates.candidate)), "
                + "against \(metric.measure.amount(rates.base)) in the base. The release may be at fault, or those devices."
        }
    }
}

extension MetricComparison {
    fileprivate var plainMove: String? {
        guard let base = unadjusted.base, let candidate = unadjusted.candidate, base != candidate else { return nil }
        return measure.move(Pair(base, candidate))
    }
}
