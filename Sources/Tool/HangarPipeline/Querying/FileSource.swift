import HangarAnalysis
import HangarModel
import HangarStore

/// Answers from files, by reading them through once or, where that was not enough, again.
final class FileSource: ReportSource {
    private static let mostLabelKeys: Int = 1000
    /// Two passes settle the copies of reports, a third those of diagnostics, and a fourth which values to keep.
    /// More would only mean that the files are changing.
    private static let mostPasses: Int = 4

    private var intake: Intake
    private let table: SiteTable
    private var copies = Copies()
    /// What the last pass saw, whatever its filter.
    private var known: (history: ReleaseHistory, labelKeys: Set<String>, hasInstalls: Bool)?
    private var published: [PublishedFigures] = []

    init(_ intake: Intake, table: SiteTable) {
        self.intake = intake
        self.intake.keepPipes()
        self.table = table
    }

    var storedSymbols: [StoredSymbols] { [] }

    var annotations = Annotations()

    func history() throws -> ReleaseHistory {
        if known == nil { _ = try aggregate(Filter(), groupBy: Groupings()) }
        return known?.history ?? ReleaseHistory()
    }

    func labelKeys() throws -> [String] {
        _ = try history()
        return known?.labelKeys.sorted() ?? []
    }

    func publishedFigures() throws -> [PublishedFigures] {
        _ = try history()
        return published
    }

    func aggregate(_ filter: Filter, groupBy groupings: Groupings) throws -> Aggregate {
        copies.forgetDiagnostics()
        var kept: Set<String>?
        var passes = 0
        while true {
            passes += 1
            let isLast = passes == Self.mostPasses
            let pass = FilePass(filter, groupings.keeping(kept), table: table)
            let notes = try read(inOrder: false) { [unowned self] found in
                // Once it is certain that the pass will be made again, only the copies and the values are still noted.
                if !isLast, copies.isStale || kept == nil && pass.valueCounts.count > Grouping.valueLimit {
                    pass.addsUp = false
                }
                try pass.add(found.report) { copies.takes($0) }
            }
            let toKeep = Grouping.valuesToKeep(of: pass.valueCounts)
            guard isLast || !copies.isStale && toKeep == kept else {
                kept = toKeep
                continue
            }
            var aggregate = try pass.finish(notes: notes, history: known?.history ?? ReleaseHistory())
            aggregate.inputs.read = copies.reports - copies.droppedAlone
            aggregate.inputs.duplicates = copies.dropped
            return aggregate
        }
    }

    func installDays(matching filter: Filter, in lots: InstallLots) throws -> [InstallDay] {
        _ = try history()
        guard known?.hasInstalls == true else { return [] }
        let grouping = Grouping(CohortTotals.dimensions)
        let labelKeys = filter.attributes.compactMap(\.labelKey)
        var days: [InstallDay] = []
        _ = try read(inOrder: false) { found in
            guard let metrics = found.report.metrics, let install = metrics.install, lots.contains(install.lot),
                filter.admits(date: metrics.date, lastDate: metrics.lastDate)
            else { return }
            days += metrics.parts(forLabels: labelKeys).filter { filter.admits($0.context) }.compactMap { part in
                InstallDay(
                    part, install: install.number, lot: install.lot,
                    key: grouping.key(for: part.context, date: part.date))
            }
        }
        return days
    }

    /// The fold has had all its stacks from the start.
    func addStacks(to fold: Fold, matching filter: Filter, of causes: [CauseDetail]?) {}

    func forEachEvent(
        matching filter: Filter, _ search: EventSearch, in fold: Fold, _ body: @escaping (Event, _ path: String) -> Void
    ) throws {
        var newest: [(order: (Int, Int64, Int64, Int64), event: [UInt8], path: String)] = []
        func keepNewest() {
            newest.sort { $0.order < $1.order }
            newest.removeLast(max(0, newest.count - (search.limit ?? .max)))
        }
        let withoutLabels = filter.withoutLabels
        _ = try read(inOrder: !search.isNewestFirst) { [unowned self] found in
            for (index, event) in found.report.events.enumerated()
            where withoutLabels.admits(event) && copies.takes(event) && filter.admits(event) {
                var event = event
                let serial = found.report.serial(ofEvent: index)
                event.serial = serial
                guard search.install == nil || event.install?.number == search.install?.number,
                    serial == search.serial ?? serial,
                    search.hasCause(event, in: fold)
                else { continue }
                guard search.isNewestFirst else {
                    body(event, found.path)
                    continue
                }
                let order = (
                    event.date == nil ? 1 : 0, -(event.date ?? 0), DiagnosticCopy(event)?.content ?? 0,
                    serial
                )
                newest.append((order, Packer.pack { $0.event(event) }, found.path))
                if let limit = search.limit, newest.count / 2 > max(limit, 1000) { keepNewest() }
            }
        }
        keepNewest()
        for found in newest {
            var event = try Event(packed: found.event)
            event.serial = found.order.3
            body(event, found.path)
        }
    }

    /// Hands out the best copy of each report.
    private func read(inOrder: Bool, _ body: @escaping (FoundReport) throws -> Void) throws -> Inputs {
        copies.startAgain()
        intake.inOrder = inOrder
        var history = ReleaseHistory()
        var names: Set<String> = []
        var hasInstalls = false
        published = []
        let notes = try intake.read { [unowned self] found in
            guard copies.takes(found.report) else { return }
            history.note(found.report)
            if let figures = found.report.published { published.append(figures) }
            if found.report.metrics?.install != nil { hasInstalls = true }
            if names.count < Self.mostLabelKeys {
                found.report.forEachContext { names.formUnion($0.attributes.lazy.map(\.name)) }
            }
            try body(found)
        }
        known = (history, Set(names.compactMap { ReportDimension.named($0)?.labelKey }), hasInstalls)
        return notes
    }
}

extension Filter {
    func admits(_ event: Event) -> Bool {
        admits(event.kind) && admits(date: event.date, lastDate: event.lastDate) && admits(event.context)
    }
}

extension Report {
    fileprivate func forEachContext(_ body: (Context) -> Void) {
        if let metrics { body(metrics.context) }
        for state in metrics?.states ?? [] { body(state.metrics.context) }
        for event in events { body(event.context) }
    }
}
