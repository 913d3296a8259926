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
            views[Int(place)].inside = names.blame(recording.pieces(during: long[place, default: []]))
        }
        return views.sorted { $0.rank < $1.rank }
    }

    private var rank: (Double, Int, String, String) {
        (-(total?.seconds ?? -1), -(total?.count ?? reasons.reduce(0) { $0 + $1.updates }), name, kind?.rawValue ?? "")
    }
}
