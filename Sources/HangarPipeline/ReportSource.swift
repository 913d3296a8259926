import HangarModel
import HangarStore

/// Files or a store, which a query may go through more than once.
protocol ReportSource: AnyObject {
    /// Every release, whatever the filter. Files are read for it, unless a pass has gone through them already.
    func history() throws -> ReleaseHistory

    /// Hands out what the filter admits, leaving out the copies that `copies` drops.
    func pass(_ pass: Pass, copies: inout Copies) throws -> Pass.Result
}

/// What one pass through the reports is to gather.
struct Pass {
    struct Result {
        var inputs: Inputs = Inputs()
        /// By `Context.account`.
        var metrics: [Context: MetricTotals] = [:]
        var cohorts: CohortTotals = CohortTotals()
    }

    var filter: Filter
    var wantsTotals: Bool = false
    var wantsCohorts: Bool = false
    /// Whether events must come in the order of their files, and with their paths.
    var isInOrder: Bool = false
    var eachEvent: ((Event, _ path: String) -> Void)?
}

final class FileSource: ReportSource {
    private var intake: Intake
    private var known: ReleaseHistory?
    /// The passes deliver on other threads, one at a time, and so cannot hold an `inout` value.
    private var copies: Copies = Copies()

    init(_ intake: Intake) {
        self.intake = intake
        self.intake.keepPipes()
    }

    func history() throws -> ReleaseHistory {
        var copies = Copies()
        if known == nil { _ = try pass(Pass(filter: Filter()), copies: &copies) }
        return known ?? ReleaseHistory()
    }

    func pass(_ pass: Pass, copies given: inout Copies) throws -> Pass.Result {
        swap(&copies, &given)
        defer { swap(&copies, &given) }
        var selection = Selection(pass.filter)
        var history = ReleaseHistory()
        var result = Pass.Result()
        intake.inOrder = pass.isInOrder
        let notes = try intake.read { [self] document in
            for report in document.reports where copies.takes(report) {
                history.note(report)
                let kept = selection.apply(to: report)
                if let metrics = kept.metrics {
                    if pass.wantsTotals, pass.filter.countsInTotals(metrics) {
                        result.metrics[metrics.context.account, default: MetricTotals()].add(metrics)
                    }
                    if pass.wantsCohorts { result.cohorts.add(metrics) }
                }
                for event in kept.events where copies.takes(event) { pass.eachEvent?(event, document.path) }
            }
        }
        known = history
        result.inputs = notes
        result.inputs.read = copies.reports
        result.inputs.filtered = selection.filtered
        result.inputs.undated = selection.undated
        return result
    }
}

final class StoreSource: ReportSource {
    private let store: any Store
    private var known: ReleaseHistory?

    init(_ store: any Store) {
        self.store = store
    }

    func history() throws -> ReleaseHistory {
        let history = try known ?? store.releaseHistory()
        known = history
        return history
    }

    /// The store has one copy of each report already. Only diagnostics can still repeat.
    func pass(_ pass: Pass, copies: inout Copies) throws -> Pass.Result {
        var result = Pass.Result()
        result.inputs = try store.inputs(matching: pass.filter)
        if pass.wantsTotals { result.metrics = try store.metricTotals(matching: pass.filter) }
        if pass.wantsCohorts { result.cohorts = try store.cohortTotals(matching: pass.filter) }
        guard let eachEvent = pass.eachEvent else { return result }
        if pass.isInOrder {
            try store.forEachEventWithPath(matching: pass.filter) { if copies.takes($0) { eachEvent($0, $1) } }
        } else {
            try store.forEachEvent(matching: pass.filter) { if copies.takes($0) { eachEvent($0, "") } }
        }
        return result
    }
}
