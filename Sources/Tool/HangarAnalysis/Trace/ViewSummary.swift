import HangarModel

/// How often one view updated in one way, and because of what.
package struct ViewSummary: Sendable {
    package let name: String
    /// Both nil for a view that only edges or checks name.
    package let kind: Recording.Update.Kind?
    package let total: UpdateTotal?
    /// Commonest first.
    package fileprivate(set) var reasons: [UpdateReason] = []
    /// The checks of this view that ended without an update.
    package fileprivate(set) var checks = UpdateTotal()
    /// The functions that were sampled during its long updates.
    package fileprivate(set) var inside: [FunctionShare] = []

    /// Samples are looked at for this many views. Updates nest, so doing so for all could take the square of the time.
    private static let viewsLookedInto: Int = 100

    /// Most time first.
    static func all(in recording: Recording, names: StackNames) -> [ViewSummary] {
        let kinds: [Recording.Update.Kind] = Recording.Update.Kind.allCases
        var keys = RowInterner<SIMD2<Int32>>()
        var totals: [UpdateTotal] = []
        var long: [Int32: [Recording.Update]] = [:]
        // By the view's place and the cause.
        var rootCauses: [SIMD2<Int32>: Int] = [:]
        for update in recording.updates {
            let place: Int32 = keys.number(for: SIMD2(update.view, Int32(kinds.firstIndex(of: update.kind) ?? 0)))
            if place == totals.count { totals.append(UpdateTotal()) }
            totals[Int(place)].add(update)
            if update.severity != nil { long[place, default: []].append(update) }
            if update.rootCause >= 0 { rootCauses[SIMD2(place, update.rootCause), default: 0] += 1 }
        }
        var views: [ViewSummary] = zip(keys.rows, totals).map {
            ViewSummary(name: recording[$0.x] ?? "unnamed", kind: kinds[Int($0.y)], total: $1)
        }
        // An edge leads to a name, which stands for that view's body if it has one.
        var places: [Recording.Text: Int32] = [:]
        for (place, key) in keys.rows.enumerated().sorted(by: { $0.element.y > $1.element.y }) {
            places[key.x] = Int32(place)
        }
        for (view, reasons) in UpdateReason.byView(in: recording) {
            let place: Int32 = places[view] ?? Int32(views.count)
            if place == views.count { views.append(ViewSummary(name: recording.texts[view], kind: nil, total: nil)) }
            places[view] = place
            views[Int(place)].reasons = reasons
        }
        let explained: [Bool] = views.map { !$0.reasons.isEmpty }
        for (key, count) in rootCauses where !explained[Int(key.x)] {
            views[Int(key.x)].reasons.append(UpdateReason(property: recording.texts[key.y], updates: count))
        }
        for place in views.indices { views[place].reasons.sort() }
        for check in recording.checks { if let place = places[check.view] { views[Int(place)].checks.add(check) } }
        let byNeed: [Int32] = long.keys.sorted {
            (keys[$0].y, views[Int($0)].rank.0, $0) < (keys[$1].y, views[Int($1)].rank.0, $1)
        }
        for place in byNeed.prefix(viewsLookedInto) {
            var coverage = Coverage()
            views[Int(place)].inside = names.blame(
                long[place, default: []].flatMap { update in
                    let span: Span = coverage.add(update.span, on: update.thread)
                    return recording.pieces(in: span, on: update.thread)
                })
        }
        return views.sorted { $0.rank < $1.rank }
    }

    private var rank: (Double, Int, String, String) {
        (-(total?.seconds ?? -1), -(total?.count ?? reasons.reduce(0) { $0 + $1.updates }), name, kind?.rawValue ?? "")
    }
}

/// Some updates, added up.
package struct UpdateTotal: Sendable {
    package private(set) var count: Int = 0
    package private(set) var orange: Int = 0
    package private(set) var red: Int = 0
    /// Still running when the recording stopped. They add no time.
    package private(set) var unfinished: Int = 0
    /// Seen to give the same result as the run before.
    package private(set) var unnecessary: Int = 0
    package private(set) var longest: Span?
    private var coverage = Coverage()

    /// Elapsed: an update inside another adds nothing.
    package var seconds: Double { coverage.seconds }
    package var long: Int { orange + red }

    /// Updates must come by thread and start.
    mutating func add(_ update: Recording.Update) {
        count += 1
        if update.isUnnecessary { unnecessary += 1 }
        guard update.isFinished else {
            unfinished += 1
            return
        }
        coverage.add(update.span, on: update.thread)
        if update.span.duration > longest?.duration ?? -1 { longest = update.span }
        if let severity = update.severity { if severity == .red { red += 1 } else { orange += 1 } }
    }
}

/// One cause of one view's updates. The commonest sorts first.
package struct UpdateReason: Comparable, Sendable {
    /// What changed; or the parent or action that the view ran inside.
    package let property: String
    /// The app function that changed it.
    package var writer: String?
    package var kind: Recording.Edge.Kind = .unknown
    package var updates: Int = 0
    package var checks: Int = 0
    /// The named actions that it was written in.
    package var actions: Set<String> = []

    /// Several writes before one update are one reason for it. The changes must have been named.
    static func byView(in recording: Recording) -> [(view: Recording.Text, reasons: [UpdateReason])] {
        var changes: [UInt32: Recording.Change] = [:]
        for change in recording.changes {
            if let id = change.id { changes[id] = change }
        }
        var seen = RowInterner<SIMD4<Int32>>()
        var keys = RowInterner<SIMD4<Int32>>()
        var reasons: [UpdateReason] = []
        for edge in recording.edges where edge.source >= 0 && edge.target >= 0 {
            let change: Recording.Change? = edge.sourceID.flatMap { changes[$0] }
            let key = SIMD3<Int32>(edge.target, edge.source, change?.writer ?? -1)
            let next: Int = seen.rows.count
            if let id = edge.targetID, seen.number(for: SIMD4(key, Int32(bitPattern: id))) < next { continue }
            let place = Int(keys.number(for: SIMD4(key, edge.kind == .action ? 1 : 0)))
            if place == reasons.count {
                reasons.append(
                    UpdateReason(property: recording.texts[key.y], writer: recording[key.z], kind: edge.kind))
            }
            if edge.outcome == .check { reasons[place].checks += 1 } else { reasons[place].updates += 1 }
            if let action = recording[change?.action ?? -1] { reasons[place].actions.insert(action) }
        }
        return Dictionary(grouping: reasons.indices) { keys[Int32($0)].x }.map { ($0, $1.map { reasons[$0] }) }
    }

    package static func < (left: UpdateReason, right: UpdateReason) -> Bool {
        (right.updates, right.checks, left.property, left.writer ?? "", left.kind.rawValue)
            < (left.updates, left.checks, right.property, right.writer ?? "", right.kind.rawValue)
    }
}
