import HangarAnalysis
import HangarModel

extension Page {
    /// Adds nothing where there are no budgets.
    mutating func budgets(_ results: [Budget.Result]) {
        if !results.isEmpty { add(.budgets(results)) }
    }

    mutating func budgetList(_ results: [Budget.Result]) {
        heading("Budgets")
        entries(
            zip(results, results.findings).map {
                Entry(lead: $0.outcome.rawValue, title: $1, isStressed: $0.outcome == .broken, isSentence: true)
            })
        paragraph(Budget.caveat)
    }
}

extension Budget.Result {
    func sentence(name: (String) -> String = { $0 }) -> String {
        "Budget \(outcome.rawValue): \(finding(in: release.map { name($0.name) }))."
    }

    fileprivate func finding(in release: String?) -> String {
        let limit = "against a limit of \(amount(budget.limit))"
        guard let release else { return "\(budget.name) has no real release to check \(limit)" }
        guard let value else { return "\(budget.name) has no figure in \(release), \(limit)" }
        let doubt = outcome == .unknown ? ", too few to tell" : ""
        return
            "\(budget.name) is \(amount(value)) in \(release), \(limit) (\(Format.count(payloads, "payload"))\(doubt))"
    }

    private func amount(_ value: Double) -> String {
        switch budget.figure {
        case .metric(let metric, _): Format.amount(value, metric.unit)
        case .exit(let visibility, let reason): CohortTotals.Measure.exit(visibility, reason).amount(value)
        }
    }
}

extension Budget {
    static let caveat: String = "These are a build's own figures, on its own mix of devices."
}

extension [Budget.Result] {
    var findings: [String] {
        let showsApp = Set(map(\.release?.app)).count > 1
        return map { result in
            result.finding(in: result.release.map { showsApp ? $0.title : $0.name + $0.channel.note })
        }
    }

    /// Such as `Budgets: 1 broken and 2 kept.`
    var tally: String? {
        let parts = [.broken, .unknown, .kept].compactMap { (outcome: Budget.Outcome) in
            let number = count { $0.outcome == outcome }
            return number > 0 ? "\(Format.count(number)) \(outcome.rawValue)" : nil
        }
        return isEmpty ? nil : "Budgets: \(Format.list(parts))."
    }
}
