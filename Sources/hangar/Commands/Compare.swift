import HangarAnalysis
import HangarModel
import HangarPipeline
import HangarRender

extension Command {
    static let compare: Command = Command(
        name: "compare", operands: "BASE CANDIDATE [PATH...]", summary: "Is the candidate release worse, and why.",
        details:
            "A release is 2.1.0 (all its builds), 2.1.0+210, latest or previous. Rates are compared for the same mix "
            + "of devices and systems. It exits with 1 if the verdict is worse or a budget is broken, and with 3 if "
            + "either could not be checked. With no path, it reads the store.",
        options: [.tolerance, .budget] + Option.readingWithPages.filter { $0 != .release },
        examples: [
            "hangar compare 2.0.0 2.1.0 payloads/ --symbols dSYMs/",
            "hangar compare previous latest --budget hangRate.p90=20 --format markdown",
            "hangar compare 2.0.0 2.1.0 --tolerance 5% --format html -o comparison.html",
        ]
    ) { arguments in
        guard arguments.operands.count >= 2 else {
            throw Failure("name two releases first, as in: hangar compare 2.0.0 2.1.0")
        }
        let tolerance: Double = try arguments.parameters.tolerance()
        let budgets: [Budget] = try arguments[.budget].map(Budget.init)
        let reading = try Reading(arguments, paths: arguments.operands.dropFirst(2))
        let comparison: Comparison
        let fold: Fold
        let inputs: Inputs
        do {
            (comparison, fold, inputs) = try reading.compare(
                arguments.operands[0], arguments.operands[1], tolerance: tolerance)
        } catch let error as NoComparison {
            Console.say("hangar: \(error.reason)")
            return error.reason.isForWantOfData ? reading.status(error.inputs, gate: .unchecked) : .failure
        }
        let results: [Budget.Result] = budgets.check(candidateOf: comparison)
        if reading.presenter.format == .markdown, !reading.showsAll {
            try reading.output.finish(MarkdownText().comment(comparison, budgets: results, inputs: inputs))
        } else {
            try reading.presenter.finish(
                page: .comparison(comparison, budgets: results, inputs: inputs, showsAll: reading.showsAll),
                json: .comparison(comparison, budgets: results, inputs: inputs),
                html: HTML.comparison(comparison, fold: fold, inputs: inputs, budgets: results))
        }
        return reading.status(inputs, gate: GateOutcome(budgets: results, comparison: comparison))
    }
}

extension Option {
    fileprivate static let tolerance: Option = Option(
        name: "tolerance", value: "PERCENT", help: "The change that does not matter: 10% unless set.")
}
