/// What a pipeline learns from a comparison and its budgets.
package enum GateOutcome: String, Codable, Sendable {
    case passed
    /// Something was asked for and could not be checked. That is never a pass.
    case unchecked
    case failed

    package init(budgets: [Budget.Result], comparison: Comparison? = nil) {
        if comparison?.verdict == .worse || budgets.contains(where: { $0.outcome == .broken }) {
            self = .failed
        } else if comparison?.gap != nil || budgets.contains(where: { $0.outcome == .unknown }) {
            self = .unchecked
        } else {
            self = .passed
        }
    }
}
