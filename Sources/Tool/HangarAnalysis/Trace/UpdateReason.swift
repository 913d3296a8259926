import HangarModel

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
