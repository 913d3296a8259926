import HangarModel

// A recording says which write or update set off which update, one step at a time. Following those steps from a view,
// backwards and forwards, gives the graph that answers why it updated and what that cost.

/// Every single action, write and update of a recording, joined to those that it caused.
///
/// Graphs are cut from this and not from totals by name, which would join a tap to a view that only a timer's writes of
/// the same property reached.
package struct CauseChains {
    enum Effect { case update, unnecessary, creation, check, write }

    struct Event {
        /// An index into `subjects`.
        let subject: Int32
        var stack: Int32 = -1
        /// The heads of two linked lists in `steps`: those that lead to this event, and those that leave it. -1 is none.
        var lastStepIn: Int32 = -1
        var lastStepOut: Int32 = -1
    }

    struct Step {
        /// Indices into `events`: the cause, and the event that it led to.
        let source: Int32
        let target: Int32
        let effect: Effect
        /// The previous step with the same target, and the previous one with the same source. -1 is none.
        let previousIn: Int32
        let previousOut: Int32
    }

    private static let kinds: [CauseGraph.Kind] = CauseGraph.Kind.allCases

    private let texts: Interner<String>
    private(set) var events: [Event] = []
    private(set) var steps: [Step] = []
    private(set) var eventsOfViews: [String: [Int32]] = [:]
    /// A kind, a name and a writer.
    private var subjects = RowInterner<SIMD3<Int32>>()
    private var keys = RowInterner<SIMD2<Int32>>()

    /// Call `Recording.nameChanges(table:)` first.
    package init(_ recording: Recording) {
        texts = recording.texts
        // An id keeps the kind and name that it is first given, so the rows that say the most about it go first.
        let writes: [Int32] = recording.changes.map { event($0.id, .property, $0.property, writer: $0.writer) }
        let targets: [Int32] = recording.edges.map { event($0.targetID, .view, $0.target) }
        let explained = Set<Recording.Text>(recording.edges.lazy.map(\.target))
        for update in recording.updates {
            let target: Int32 = event(update.id, .view, update.view)
            guard update.rootCause >= 0, !explained.contains(update.view) else { continue }
            join(event(nil, .other, update.rootCause), to: target, .update)
        }
        for (change, write) in zip(recording.changes, writes) {
            events[Int(write)].stack = change.stack
            guard let id = change.enclosingID else { continue }
            join(event(id, change.action >= 0 ? .action : .view, max(change.action, change.update)), to: write, .write)
        }
        for isCreation in [false, true] {
            for (edge, target) in zip(recording.edges, targets) where (edge.kind == .creation) == isCreation {
                let effect: Effect =
                    switch edge.outcome {
                    case .check: .check
                    case .unnecessary: .unnecessary
                    case .update: isCreation ? .creation : .update
                    }
                let kind: CauseGraph.Kind = edge.kind == .action ? .action : edge.kind == .parent ? .view : .other
                join(event(edge.sourceID, kind, edge.source), to: target, effect)
            }
        }
        var bySubject: [[Int32]] = subjects.rows.map { _ in [] }
        for (number, event) in events.enumerated() { bySubject[Int(event.subject)].append(Int32(number)) }
        for (subject, events) in bySubject.enumerated() {
            let node: CauseGraph.Node = node(for: Int32(subject), in: 0)
            if node.kind == .view { eventsOfViews[node.name, default: []] += events }
        }
    }

    func node(for subject: Int32, in column: Int) -> CauseGraph.Node {
        let key: SIMD3<Int32> = subjects[subject]
        return CauseGraph.Node(
            column: column, kind: Self.kinds[Int(key.x)], name: key.y < 0 ? "unnamed" : texts[key.y],
            writer: key.z < 0 ? nil : texts[key.z])
    }

    /// The index of the event with this id, which is added if it is new. A nil id always adds an event.
    private mutating func event(
        _ id: UInt32?, _ kind: CauseGraph.Kind, _ name: Recording.Text, writer: Recording.Text = -1
    ) -> Int32 {
        let number: Int32 = keys.number(
            for: id.map { SIMD2(Int32(bitPattern: $0), 0) } ?? SIMD2(Int32(events.count), 1))
        if number == events.count {
            let kind = Int32(Self.kinds.firstIndex(of: kind) ?? 0)
            events.append(Event(subject: subjects.number(for: SIMD3(kind, name, writer))))
        }
        return number
    }

    private mutating func join(_ source: Int32, to target: Int32, _ effect: Effect) {
        let step = Step(
            source: source, target: target, effect: effect, previousIn: events[Int(target)].lastStepIn,
            previousOut: events[Int(source)].lastStepOut)
        events[Int(target)].lastStepIn = Int32(steps.count)
        events[Int(source)].lastStepOut = Int32(steps.count)
        steps.append(step)
    }
}
