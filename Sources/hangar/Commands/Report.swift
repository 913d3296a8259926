import HangarAnalysis
import HangarModel
import HangarRender

extension Command {
    static let report: Command = Command(
        name: "report", operands: "[PATH...]", summary: "Rates, exits and ranked causes.",
        details:
            "A path is a report from MetricKit or the monitor, JSON Lines, a gzip, zip or tar file, a folder of those, or - for "
            + "standard input. With none, it reads the store. Filters repeat, and --app, --release and --device take * and ?. "
            + "A budget is held against the newest release that the filters leave. It exits with 1 if one is broken, "
            + "and with 3 if one cannot be checked.",
        options: Option.readingWithPages + [.budget],
        examples: [
            "hangar report payloads/ --symbols dSYMs/",
            "hangar report payloads.zip --release 2.1.0 --kind hang --format json",
            "hangar report payloads/ --symbols Shop.xcarchive --not-mine 'Firebase*'",
            "hangar report --since 30d --format html -o report.html",
        ]
    ) { arguments in
        let budgets: [Budget] = try arguments[.budget].map(Budget.init)
        let reading: Reading = try Reading(arguments, paths: arguments.operands)
        let (fold, inputs): (Fold, Inputs) = try reading.fold()
        let summary: Summary = fold.summary
        let results: [Budget.Result] = budgets.check(newestOf: summary.releases)
        try reading.presenter.finish(
            page: .report(summary, inputs: inputs, budgets: results, showsAll: reading.showsAll),
            json: .report(summary, inputs: inputs).adding(budgets: results),
            html: HTML.report(fold, inputs: inputs, budgets: results))
        return reading.status(inputs, gate: GateOutcome(budgets: results))
    }
}
