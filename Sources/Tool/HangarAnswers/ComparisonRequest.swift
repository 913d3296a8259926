import HangarAnalysis
import HangarModel
import HangarPipeline

/// Whether the candidate release is worse than the base, and why.
package struct ComparisonRequest: Request {
    package static let operands: [String] = ["base", "candidate"]
    package static let parameters: [Parameter] =
        Parameter.filters.filter { $0.name != ReportDimension.release.name } + [tolerance, .budget]
    static let tolerance = Parameter(
        name: "tolerance", placeholder: "PERCENT", help: "The change that does not matter: 10% unless set.")

    private let names: Pair<String>
    private let filter: Filter
    private let tolerance: Double
    private let budgets: [Budget]
    private let extent: Extent
    private let prefix: String

    package init(_ given: Parameters, extent: Extent) throws(RequestError) {
        guard let base = given["base"].last, let candidate = given["candidate"].last else {
            throw RequestError(.mistake, "name two releases: the base, and then the candidate.")
        }
        names = Pair(base, candidate)
        tolerance = try Self.tolerance(in: given)
        budgets = try given.budgets()
        filter = try given.filter()
        self.extent = extent
        prefix = given.prefix
    }

    package func answer(from source: any ReportSource) throws -> ComparisonAnswer {
        var both = filter
        both[.release] = names.both
        var scope = Scope(filter: both)
        let aggregate = try scope.aggregate(from: source) { _ in ComparisonReader.groupings(extent: extent) }
        let fold = ComparisonReader.fold(of: aggregate)
        if extent == .page { try source.addStacks(to: fold, matching: scope.filter, of: nil) }

        var fleet = scope.filter
        fleet[.release] = []
        let reader = ComparisonReader(source: source, fleet: fleet)
        var comparison: Comparison
        do {
            comparison = try Comparison(
                base: names.base, candidate: names.candidate, fold: fold, filter: fleet, tolerance: tolerance,
                installs: reader.installDays, fleet: reader.useOfAllReleases)
        } catch let error as ComparisonError {
            throw RequestError(
                error.isForWantOfData ? .nothingToCheck : .mistake, error.description(namingFlagsWith: prefix),
                inputs: aggregate.inputs)
        }
        let newCauses = comparison.causes.filter { $0.change == .new }.map(\.cause)
        comparison.markReturned(
            lastSeenIn: try reader.lastSightings(of: newCauses, before: comparison))

        var answer = ComparisonAnswer(
            comparison: comparison, budgets: budgets.check(candidateOf: comparison), inputs: aggregate.inputs)
        let versions = (comparison.base.releases + comparison.candidate.releases).map(\.version)
        answer.published = try source.publishedFigures().newest(matching: fleet)
            .filter { $0.app == nil || $0.app == comparison.app }.map { $0.keeping(versions: versions.contains) }
        if extent == .page { answer.graphs = Graphs(of: comparison.kinds.map { $0.causes.map(\.cause) }, in: fold) }
        return answer
    }

    /// `10%` or `0.1`. A bare 10 could mean either tenfold or a tenth.
    static func tolerance(in given: Parameters) throws(RequestError) -> Double {
        guard let text = given[tolerance].last else { return Comparison.usualTolerance }
        let number = Double(text.filter { $0 != "%" && $0 != " " }.replacing(",", with: "."))
        guard let fraction = number.map({ text.hasSuffix("%") ? $0 / 100 : $0 }), (0..<1).contains(fraction) else {
            throw given.mistake(
                tolerance.name, takes: "a percentage under 100, such as 10%, or a fraction, such as 0.1;", not: text)
        }
        return fraction
    }
}

package struct ComparisonAnswer: Answer {
    package let comparison: Comparison
    package let budgets: [Budget.Result]
    package var inputs: Inputs
    package var published: [PublishedFigures] = []
    package var graphs = Graphs()

    package var gate: GateOutcome { GateOutcome(budgets: budgets, comparison: comparison) }
}
