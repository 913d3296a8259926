import HangarAnalysis
import HangarModel
import HangarPipeline

/// Rates, exits and ranked causes.
package struct ReportRequest: Request {
    package static let parameters: [Parameter] = Parameter.filters + [.by, .budget]

    private let scope: Scope
    private let budgets: [Budget]
    private let extent: Extent

    package init(_ given: Parameters, extent: Extent) throws(RequestError) {
        budgets = try given.budgets()
        scope = Scope(filter: try given.filter(), slicing: try given.slicing())
        self.extent = extent
    }

    package func answer(from source: any ReportSource) throws -> ReportAnswer {
        try MarkReader(source, until: scope.filter.until).standings()
        var scope = scope
        let aggregate = try scope.aggregate(from: source) { slicing in
            let slices = [slicing].compactMap(\.self)
            var groupings = Groupings()
            groupings.metrics = [MetricQuery(.report, by: [.release])] + slices.map { MetricQuery(.report, by: [$0]) }
            groupings.events = extent == .page ? .causesAndGraphs : .causes
            groupings.eventGrouping = Grouping((extent == .page ? Graphs.dimensions : [.release]) + slices)
            return groupings
        }
        let fold = aggregate.fold
        fold.metrics = aggregate.metrics[0]
        let summary = fold.summary
        var answer = ReportAnswer(
            summary: summary, budgets: budgets.check(newestOf: summary.releases), precision: aggregate.precision,
            inputs: aggregate.inputs)
        answer.published = try source.publishedFigures().newest(matching: scope.filter)
        if let dimension = scope.slicing {
            answer.slicing = Slicing(dimension: dimension, foldedValues: aggregate.foldedValues)
            answer.slices = fold.slices(
                by: dimension, metrics: aggregate.metrics[1], listsAllCauses: extent == .everything)
        }
        if extent == .page {
            try source.addStacks(to: fold, matching: scope.filter, of: nil)
            answer.graphs = Graphs(of: summary.groups.map(\.causes), in: fold)
        }
        return answer
    }
}

package struct ReportAnswer: Answer {
    package let summary: Summary
    package let budgets: [Budget.Result]
    package let precision: Precision
    package var inputs: Inputs
    package var published: [PublishedFigures] = []
    package var slicing: Slicing?
    package var slices: [ReportSlice] = []
    package var graphs = Graphs()

    package var gate: GateOutcome { GateOutcome(budgets: budgets) }
}

/// Each release's figures and nothing of its events, which is quick. A collector's `/metrics` has them.
package struct ReleasesRequest: Request {
    package static let parameters: [Parameter] = Parameter.filters

    private let scope: Scope

    package init(_ given: Parameters, extent: Extent) throws(RequestError) {
        scope = Scope(filter: try given.filter())
    }

    package func answer(from source: any ReportSource) throws -> ReportAnswer {
        var scope = scope
        let aggregate = try scope.aggregate(from: source) { _ in
            var groupings = Groupings()
            groupings.metrics = [MetricQuery(.only(Metric.allCases.filter { $0.traits.gauge != nil }), by: [.release])]
            return groupings
        }
        aggregate.fold.metrics = aggregate.metrics[0]
        return ReportAnswer(
            summary: aggregate.fold.summary, budgets: [], precision: aggregate.precision, inputs: aggregate.inputs)
    }
}

/// The builds whose symbols would name the most.
package struct MissingSymbolsRequest: Request {
    package static let parameters: [Parameter] = Parameter.filters

    private let scope: Scope

    package init(_ given: Parameters, extent: Extent) throws(RequestError) {
        scope = Scope(filter: try given.filter())
    }

    package func answer(from source: any ReportSource) throws -> MissingSymbolsAnswer {
        var scope = scope
        let aggregate = try scope.aggregate(from: source) { _ in
            var groupings = Groupings()
            groupings.events = .causes
            return groupings
        }
        return MissingSymbolsAnswer(
            missing: aggregate.fold.summary.missingSymbols, stored: source.storedSymbols, inputs: aggregate.inputs)
    }
}

package struct MissingSymbolsAnswer: Answer {
    package let missing: [Summary.MissingSymbols]
    package let stored: [StoredSymbols]
    package var inputs: Inputs
}
