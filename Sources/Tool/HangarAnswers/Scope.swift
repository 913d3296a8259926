import HangarAnalysis
import HangarModel
import HangarPipeline

/// Which reports a request is about, and how it slices them, once the names in it have been looked up.
struct Scope {
    private(set) var filter: Filter
    private(set) var slicing: ReportDimension?
    private var warnings: [Inputs.Note] = []

    init(filter: Filter, slicing: ReportDimension? = nil) {
        self.filter = filter
        self.slicing = slicing
    }

    /// Aggregates, with `latest` and `previous` found first. `groupings` is given the dimension to slice by.
    mutating func aggregate(from source: any ReportSource, _ groupings: (ReportDimension?) -> Groupings) throws
        -> Aggregate
    {
        if filter.hasAliases { filter.resolveAliases(in: try source.history()) }
        func run(_ scope: Scope) throws -> Aggregate {
            var groupings = groupings(scope.slicing)
            groupings.capped = scope.slicing?.scope == .attribute ? scope.slicing : nil
            return try source.aggregate(scope.filter, groupBy: groupings)
        }
        // Files show their labels only by being read, so the keys are looked at afterwards.
        var aggregate = try run(self)
        if try resolveLabels(in: source) { aggregate = try run(self) }
        aggregate.inputs.warnings += warnings
        return aggregate
    }

    /// A key may be given in another letter case or, as OS 27's domains are long, by its last part.
    /// Returns whether that changed anything.
    private mutating func resolveLabels(in source: any ReportSource) throws -> Bool {
        let asked = Set((filter.attributes + [slicing].compactMap(\.self)).compactMap(\.labelKey))
        guard !asked.isEmpty else { return false }
        let known = try source.labelKeys()
        var hasChanged = false
        for key in asked.subtracting(known).sorted() {
            let fitting = known.filter { ".\($0.lowercased())".hasSuffix(".\(key.lowercased())") }
            guard fitting.count == 1 else {
                let others = (fitting.isEmpty ? known : fitting).prefix(20).joined(separator: ", ")
                let reason = fitting.isEmpty ? "no report has a label with this key" : "could be several labels"
                warnings.append(
                    Inputs.Note(path: key, reason: others.isEmpty ? reason : "\(reason). There are: \(others)"))
                continue
            }
            filter[.label(fitting[0])] += filter[.label(key)]
            filter[.label(key)] = []
            if slicing == .label(key) { slicing = .label(fitting[0]) }
            hasChanged = true
        }
        return hasChanged
    }
}

/// An answer cut by one dimension.
package struct Slicing: Sendable {
    package let dimension: ReportDimension
    /// How many of its values were too rare to be kept apart, and are added together as `Grouping.otherValues`.
    package let foldedValues: Int
}
