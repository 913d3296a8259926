import HangarAnalysis
import HangarModel
import HangarPipeline

/// The questions about recorded runs, which a query's paths hold.
package struct TraceRequest {
    package static let parameters: [Parameter] = [against, ComparisonRequest.tolerance, budget, cause, run]
    package static let run = Parameter(
        name: "run", placeholder: "NUMBER",
        help: "Only this one of a bundle's runs. A timeline is of the last unless set.")

    private static let against = Parameter(
        name: "against", placeholder: "PATH", help: "Compare with these runs, and exit with 1 if it is worse. Repeats.")
    private static let budget = Parameter(
        name: "budget", placeholder: "LIMIT",
        help:
            "Exit with 1 above a limit: hangs=0, hangTime=500ms, longestHang=1s, hitchRate=5 or updates=2000. Repeats.")
    private static let cause = Parameter(
        name: "cause", placeholder: "ID", help: "Look for a cause from the field in this run.")

    /// The paths of the base's runs.
    package let basePaths: [String]
    private let tolerance: Double
    private let budgets: [RunBudget]
    private let causeID: String?
    private let run: Int?

    package init(_ given: Parameters) throws {
        basePaths = given[Self.against]
        tolerance = try ComparisonRequest.tolerance(in: given)
        budgets = try given[Self.budget].map(RunBudget.init)
        causeID = given[Self.cause].last?.lowercased()
        run = given[Self.run].last.flatMap { Int($0) }
        if let text = given[Self.run].last, run == nil {
            throw given.mistake(Self.run.name, takes: "a number;", not: text)
        }
        if let causeID, causeID.count < 6 || !causeID.allSatisfy(\.isHexDigit) {
            throw given.mistake(Self.cause.name, takes: "a cause's id, or its first 6 digits;", not: causeID)
        }
        if !basePaths.isEmpty, causeID != nil || run != nil {
            throw RequestError(.mistake, "--cause and --run are about one run, and do not go with --against.")
        }
    }

    package func trace(_ query: Query, extent: Extent) throws -> TraceAnswer {
        var (answer, inputs) = try query.readRuns { read, table in
            let runs = read(query.paths, false)
            let recording = try chosen(among: runs)
            let fold = Fold(table: table, keepsStacks: false)
            fold.add(recording)
            let trace = TraceSummary(recording, fold: fold, table: table)
            return TraceAnswer(
                trace: trace,
                chart: extent == .page && recording.setup.hasClock ? TraceChart(trace, table: table) : nil,
                runs: runs.compactMap(\.setup.run), budgets: budgets.map { $0.result(in: [RunFigures(recording)]) },
                sought: causeID.map { SoughtCause(id: $0, in: recording, table: table) }, inputs: Inputs())
        }
        answer.inputs = inputs
        return answer
    }

    package func comparison(_ query: Query) throws -> RunComparisonAnswer {
        let (comparison, inputs) = try query.readRuns { read, table in
            var times = RunTimes()
            let sides = Pair(basePaths, query.paths).map { paths in
                read(paths, true).map { times.add($0, table: table) }
            }
            return RunComparison(sides, times: times, tolerance: tolerance)
        }
        return RunComparisonAnswer(
            comparison: comparison, budgets: budgets.map { $0.result(in: comparison.figuresOfCandidate) },
            inputs: inputs)
    }

    /// Without `--run`, those of all a bundle's runs.
    package func stacks(_ query: Query, filter: Filter) throws -> StacksAnswer {
        let (tables, inputs) = try query.readRuns { read, table in
            let fold = Fold(table: table)
            let runs = read(query.paths, false)
            for recording in run == nil ? runs : [try chosen(among: runs)] { fold.add(recording, filter: filter) }
            return fold.stackTables.map(\.table)
        }
        return StacksAnswer(tables: tables, inputs: inputs)
    }

    package func timeline(_ query: Query) throws -> TimelineAnswer {
        let (timeline, inputs) = try query.readRuns { read, table in
            let recording = try chosen(among: read(query.paths, false))
            guard recording.setup.hasClock else {
                throw RequestError(.mistake, "this profile has no times, so it has no timeline.")
            }
            return Timeline(recording, table: table)
        }
        return TimelineAnswer(timeline: timeline, inputs: inputs)
    }

    /// Where nothing was read it is empty, and the inputs say why.
    private func chosen(among runs: [Recording]) throws -> Recording {
        guard let run, !runs.isEmpty else { return runs.last ?? Recording(source: .instruments) }
        if let chosen = runs.first(where: { $0.setup.run == run }) { return chosen }
        let numbers = runs.compactMap(\.setup.run).map(String.init).joined(separator: ", ")
        throw RequestError(
            .mistake,
            numbers.isEmpty
                ? "--run is for one of Instruments' bundles." : "the bundle has no run \(run), only \(numbers).")
    }
}

package struct TraceAnswer: Answer {
    package let trace: TraceSummary
    /// The timeline's data. Nil unless the answer is for a page.
    package let chart: TraceChart?
    /// The numbers of all its bundle's runs.
    package let runs: [Int]
    package let budgets: [RunBudget.Result]
    package let sought: SoughtCause?
    package var inputs: Inputs

    package var gate: GateOutcome { GateOutcome(budgets: budgets) }
}

package struct RunComparisonAnswer: Answer {
    package let comparison: RunComparison
    package let budgets: [RunBudget.Result]
    package var inputs: Inputs

    package var gate: GateOutcome { GateOutcome(budgets: budgets, comparison: comparison) }
}

package struct TimelineAnswer: Answer {
    package let timeline: Timeline
    package var inputs: Inputs
}
