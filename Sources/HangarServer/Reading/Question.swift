import Foundation
import HangarAnalysis
import HangarModel
import HangarPipeline
import HangarRender

/// What an address asks for, whether it is then shown as JSON or as a page.
struct Question {
    /// Only the form that is wanted is made.
    struct Answer {
        let inputs: Inputs
        let json: () -> JSON
        let page: (Site) throws -> String
    }

    let view: Site.View
    let items: [String: [String]]

    init(_ view: Site.View, items given: [String: [String]]) {
        var items: [String: [String]] = given
        // The plus of `2.1.0+210` arrives as a space, unless it was encoded.
        for name in ["release", "base", "candidate"] {
            items[name] = given[name]?.map { text in
                guard !text.contains("+"), let space = text.lastIndex(of: " ") else { return text }
                return text.replacingCharacters(in: space...space, with: "+")
            }
        }
        // So does that of a time zone.
        for name in ["since", "until"] {
            items[name] = given[name]?.map {
                $0.replacing(/(:\d\d(?:\.\d+)?) (\d\d(?::?\d\d)?)$/) { "\($0.1)+\($0.2)" }
            }
        }
        (self.view, self.items) = (view, items)
    }

    private var parameters: Parameters { Parameters(prefix: "") { items[$0] ?? [] } }

    func filter() throws -> Filter {
        // A misspelt filter would otherwise give the answer for everything.
        if let name = items.keys.sorted().first(where: { !view.parameters.contains($0) }) {
            throw Refusal(
                400, "\"\(name)\" is not one of this address's items: \(view.parameters.joined(separator: ", ")).")
        }
        return try asked { try parameters.filter(now: Date()) }
    }

    func answer(from library: Library, show: (Answer) throws -> Response) throws -> Response {
        var query: Query = Query()
        query.filter = try filter()
        query.ownership = parameters.ownership
        let budgets: [Budget] = try asked { try items["budget", default: []].map(Budget.init) }
        switch view {
        case .report:
            return try library.run(query) { fold, inputs in
                let summary: Summary = fold.summary
                let results: [Budget.Result] = budgets.check(newestOf: summary.releases)
                if results.contains(where: { $0.release == nil }) {
                    throw Refusal(404, "no real release passes the filters, so no budget can be checked.")
                }
                return try show(
                    Answer(
                        inputs: inputs, json: { .report(summary, inputs: inputs).adding(budgets: results) }
                    ) {
                        $0.frame { HTML.report(fold, inputs: inputs, budgets: results) }
                    })
            }
        case .symbols:
            return try library.run(query) { fold, inputs in
                let summary: Summary = fold.summary
                return try show(
                    Answer(inputs: inputs, json: { .missingSymbols(summary.missingSymbols) }) {
                        $0.symbols(missing: summary.missingSymbols, stored: try library.symbolFiles())
                    })
            }
        case .cause(let text):
            guard let id = CauseChoice(text) else { throw Refusal(400, "a cause's id is 6 to 16 hex digits.") }
            return try library.run(query) { fold, inputs in
                let details: [CauseDetail] = try asked { try id.details(in: fold) }
                guard !details.isEmpty else {
                    throw Refusal(
                        404,
                        "no report that passes the filters has the cause \(id.digits). A cause's id changes when its symbols arrive."
                    )
                }
                return try show(
                    Answer(inputs: inputs, json: { .cause(details, inputs: inputs) }) {
                        $0.frame { HTML.cause(details, fold: fold, inputs: inputs) }
                    })
            }
        case .comparison:
            guard let base = items["base"]?.last, let candidate = items["candidate"]?.last else {
                throw Refusal(400, "name two releases, as in ?base=2.0.0&candidate=2.1.0")
            }
            let tolerance: Double = try asked(parameters.tolerance)
            return try library.run(query) {
                try $0.compare(base, candidate, tolerance: tolerance)
            } use: { comparison, fold, inputs in
                let results: [Budget.Result] = budgets.check(candidateOf: comparison)
                return try show(
                    Answer(
                        inputs: inputs, json: { .comparison(comparison, budgets: results, inputs: inputs) }
                    ) {
                        $0.frame { HTML.comparison(comparison, fold: fold, inputs: inputs, budgets: results) }
                    })
            }
        }
    }

    /// For steps that fail only on what was asked.
    private func asked<Value>(_ step: () throws -> Value) throws -> Value {
        do {
            return try step()
        } catch {
            throw Refusal(asking: error)
        }
    }
}

extension Refusal {
    /// For an error in what was asked.
    init(asking error: any Error) {
        if case ComparisonError.noData(let release) = error {
            self.init(404, "no report that passes the filters is from release \(release).")
        } else {
            self.init(400, "\(error)".replacing("pass --app", with: "set app"))
        }
    }
}
