import HangarAnalysis
import HangarModel
import HangarPipeline

/// Every stack with its weight, for other viewers.
package struct StacksRequest: Request {
    package static let parameters: [Parameter] = Parameter.filters

    package let filter: Filter

    package init(_ given: Parameters, extent: Extent) throws(RequestError) {
        filter = try given.filter()
    }

    package func answer(from source: any ReportSource) throws -> StacksAnswer {
        var scope = Scope(filter: filter)
        let aggregate = try scope.aggregate(from: source) { _ in
            var groupings = Groupings()
            groupings.events = .causesAndStacks
            return groupings
        }
        return StacksAnswer(tables: aggregate.fold.stackTables.map(\.table), inputs: aggregate.inputs)
    }
}

package struct StacksAnswer: Answer {
    package let tables: [StackTable]
    package var inputs: Inputs
}
