import HangarAnalysis

extension RunFigure {
    var title: String {
        switch self {
        case .hangs, .updates, .time: rawValue
        case .hangTime: "hang time"
        case .longestHang: "longest hang"
        case .hitchRate: "hitch rate"
        case .wastedUpdates: "wasted updates"
        }
    }

    func amount(_ value: Double) -> String {
        switch self {
        case .hangs, .updates, .wastedUpdates:
            value == value.rounded() && value < 1e15 ? Format.count(Int(value)) : Format.number(value)
        case .hangTime, .longestHang, .time: Format.time(value)
        case .hitchRate: "\(Format.number(value)) ms/s"
        }
    }
}

extension Page {
    mutating func runBudgets(_ results: [RunBudget.Result]) {
        guard !results.isEmpty else { return }
        heading("Budgets")
        entries(
            results.map {
                Entry(lead: $0.outcome.rawValue, title: $0.finding, isStressed: $0.outcome == .broken, isSentence: true)
            })
    }
}

extension RunBudget.Result: JSONConvertible {
    var json: JSON {
        JSON(["name": budget.figure.rawValue, "limit": budget.limit, "value": value, "outcome": outcome.rawValue])
    }

    fileprivate var finding: String {
        let limit = "against a limit of \(budget.figure.amount(budget.limit))"
        guard let value else { return "\(budget.figure.rawValue) was not recorded, \(limit)" }
        return "\(budget.figure.rawValue) is \(budget.figure.amount(value)), \(limit)"
            + (outcome == .unknown ? ", in only a part of what ran" : "")
    }
}
