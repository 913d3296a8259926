/// A limit on a figure of a run, such as `hangs=0`.
package struct RunBudget: Sendable {
    package struct Result: Sendable {
        package let budget: RunBudget
        /// Of several runs, the median.
        package let value: Double?
        package let outcome: Budget.Outcome
    }

    private static let suffixes: [RunFigure: [(name: String, factor: Double)]] = [
        .hangs: [], .updates: [], .wastedUpdates: [], .hitchRate: [("ms/s", 1)], .hangTime: [("ms", 0.001), ("s", 1)],
        .longestHang: [("ms", 0.001), ("s", 1)],
    ]

    package let figure: RunFigure
    package let limit: Double

    package init(_ text: String) throws {
        let halves: [Substring] = text.filter { $0 != " " }.split(separator: "=", omittingEmptySubsequences: false)
        let limited: [RunFigure] = RunFigure.allCases.filter { Self.suffixes[$0] != nil }
        guard halves.count == 2,
            let figure = limited.first(where: { $0.rawValue.lowercased() == halves[0].lowercased() })
        else {
            throw BudgetError(
                text: text, reason: "should limit \(Budget.choice(limited.map(\.rawValue))), as in hangs=0")
        }
        self.figure = figure
        limit = try Budget.limit(halves[1], suffixes: Self.suffixes[figure] ?? [], in: text)
    }

    /// A run that ends early, or was watched in part, can break a budget, and cannot keep one.
    package func result(in runs: [RunFigures]) -> Result {
        let values: [Double] = runs.compactMap { $0.values[figure] }.sorted()
        guard !values.isEmpty else { return Result(budget: self, value: nil, outcome: .unknown) }
        let median: Double = values[values.count / 2]
        let mayLackHangs: Bool = figure.isOfHangs && runs.contains(where: \.isPartlyWatched)
        let isKnown: Bool = values.count == runs.count && runs.allSatisfy(\.isWhole) && !mayLackHangs
        return Result(
            budget: self, value: median, outcome: median > limit * (1 + 1e-12) ? .broken : isKnown ? .kept : .unknown)
    }
}

extension GateOutcome {
    package init(budgets: [RunBudget.Result], comparison: RunComparison? = nil) {
        let outcomes: [Budget.Outcome] = budgets.map(\.outcome)
        self =
            comparison?.verdict == .worse || outcomes.contains(.broken)
            ? .failed : comparison?.gap != nil || outcomes.contains(.unknown) ? .unchecked : .passed
    }
}
