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

package struct TraceAnswer: Answer {
    package let trace: TraceSummary
    /// The timeline's data. Nil unless the answer is for a page.
    package let chart: TraceChart?
    package var inputs: Inputs
}

package struct TimelineAnswer: Answer {
    package let timeline: Timeline
    package var inputs: Inputs
}

/// The questions about one recording, which the query's paths hold.
extension Query {
    package func trace(extent: Extent) throws -> TraceAnswer {
        let ((trace, chart), inputs) = try readRecording { recording, table in
            let fold = Fold(table: table, keepsStacks: false)
            fold.add(recording)
            let trace = TraceSummary(recording, fold: fold, table: table)
            return (trace, extent == .page ? TraceChart(trace, table: table) : nil)
        }
        return TraceAnswer(trace: trace, chart: chart, inputs: inputs)
    }

    package func stacksInRecording(_ request: StacksRequest) throws -> StacksAnswer {
        let (tables, inputs) = try readRecording { recording, table in
            let fold = Fold(table: table)
            fold.add(recording, filter: request.filter)
            return fold.stackTables.map(\.table)
        }
        return StacksAnswer(tables: tables, inputs: inputs)
    }

    package func timeline() throws -> TimelineAnswer {
        let (timeline, inputs) = try readRecording(Timeline.init)
        return TimelineAnswer(timeline: timeline, inputs: inputs)
    }
}
