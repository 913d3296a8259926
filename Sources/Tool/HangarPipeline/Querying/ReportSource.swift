import HangarAnalysis
import HangarModel

/// Files or a store. Both answer the same questions with the same values, and all analysis comes after that.
package protocol ReportSource: AnyObject {
    /// The symbol files that its store keeps, if it is one.
    var storedSymbols: [StoredSymbols] { get }

    var annotations: Annotations { get }

    /// Every release, whatever the filter.
    func history() throws -> ReleaseHistory
    /// The keys of the labels that any report has, or the first thousand of them.
    func labelKeys() throws -> [String]

    /// Apple's figures for every app, in any order, and perhaps in several revisions.
    func publishedFigures() throws -> [PublishedFigures]

    /// Adds up all that passes a filter, in every way that is asked for.
    func aggregate(_ filter: Filter, groupBy groupings: Groupings) throws -> Aggregate
    /// The metric payloads of the installs in these lots, in no order.
    func installDays(matching filter: Filter, in lots: InstallLots) throws -> [InstallDay]

    /// Gives an aggregate's fold the stacks for flame graphs, where it lacks them: of all its events, or of these causes'.
    /// `aggregate` must have been told that they would be wanted.
    func addStacks(to fold: Fold, matching filter: Filter, of causes: [CauseDetail]?) throws
    /// It comes after `aggregate` with the same filter, whose fold this is.
    func forEachEvent(
        matching filter: Filter, _ search: EventSearch, in fold: Fold, _ body: @escaping (Event, _ path: String) -> Void
    ) throws
}

/// All the ways in which one question needs reports added up. Files are read once for all of them.
package struct Groupings {
    package enum Events {
        case none
        /// Only how many there are of each kind, which needs no symbols.
        case counts
        case causes
        /// Causes, and then stacks for flame graphs, which may rest on a sample.
        case causesAndGraphs
        /// Causes, and every stack.
        case causesAndStacks
    }

    package var metrics: [MetricQuery] = []
    package var events: Events = .none
    package var eventGrouping = Grouping([.release])
    /// Test builds share their groups of causes with the fleet, as a comparison of the two needs.
    package var joinsChannels: Bool = false
    /// A dimension whose rarer values are added together if it has too many.
    package var capped: ReportDimension?

    package init() {}

    /// The keys of the labels that it or the filter has.
    func labelKeys(of grouping: Grouping, filter: Filter) -> [String] {
        (filter.attributes + grouping.attributes).compactMap(\.labelKey)
    }

    func keeping(_ values: Set<String>?) -> Groupings {
        guard let capped else { return self }
        var groupings = self
        groupings.eventGrouping.keptValues[capped] = values
        for index in metrics.indices { groupings.metrics[index].grouping.keptValues[capped] = values }
        return groupings
    }
}

package struct Aggregate {
    /// One for each of the groupings' `metrics`.
    package let metrics: [[GroupKey: MetricSums]]
    /// It has its history, and any causes that were asked for.
    package let fold: Fold
    /// How many events each group has. It is filled only where counts, and not causes, were asked for.
    package let eventCounts: [GroupKey: [Kind: Int]]
    /// How many values of the capped dimension were added together.
    package let foldedValues: Int
    package let precision: Precision
    package var inputs: Inputs

    package init(
        metrics: [[GroupKey: MetricSums]], fold: Fold, eventCounts: [GroupKey: [Kind: Int]], foldedValues: Int,
        precision: Precision, inputs: Inputs
    ) {
        self.metrics = metrics
        self.fold = fold
        self.eventCounts = eventCounts
        self.foldedValues = foldedValues
        self.precision = precision
        self.inputs = inputs
    }
}

/// Which events `show` is after. With none of these it takes all, as the files have them, and otherwise the newest first.
package struct EventSearch {
    package var causes: [CauseDetail]?
    package var install: Install?
    package var serial: Int64?
    package var limit: Int?

    package init() {}

    package var isNewestFirst: Bool { causes != nil || install != nil || serial != nil || limit != nil }

    func hasCause(_ event: Event, in fold: Fold) -> Bool {
        guard let causes else { return true }
        let group = Group(event.kind, in: event.context)
        let own = causes.filter { $0.cause.group == group }
        return !own.isEmpty
            && fold.table.blamer.blame(event).shares.contains { share in own.contains { $0.paths.contains(share.path) }
            }
    }
}
