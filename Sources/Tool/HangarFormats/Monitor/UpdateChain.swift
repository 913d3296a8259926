import HangarModel

/// Works out what caused each update. That waits for the end, since an action or a parent is written after what it holds.
struct UpdateChain {
    private struct Step {
        let name: Recording.Text
        let isAction: Bool
    }

    private var steps: [UInt32: Step] = [:]
    /// For each of the recording's changes, the id of the action or update that it was made in.
    private var enclosingOfChanges: [UInt32?] = []
    /// With the enclosing step as the source, where no write is.
    private var edges: [Recording.Edge] = []

    mutating func addAction(_ id: UInt32?, name: Recording.Text) {
        if let id { steps[id] = Step(name: name, isAction: true) }
    }

    mutating func addWrite(inside enclosing: UInt32?) { enclosingOfChanges.append(enclosing) }

    mutating func add(
        _ update: Recording.Update, isCheck: Bool, isFirst: Bool, inside enclosing: UInt32?, writes: [UInt32]
    ) {
        if let id = update.id { steps[id] = Step(name: update.view, isAction: false) }
        for source in writes.isEmpty ? [enclosing] : writes.map(Optional.some) {
            var edge = Recording.Edge(
                time: update.span.start, source: -1, sourceID: source, target: update.view, targetID: update.id)
            edge.kind = !writes.isEmpty ? .change : isFirst ? .creation : .unknown
            edge.outcome = isCheck ? .check : update.isUnnecessary ? .unnecessary : .update
            edges.append(edge)
        }
    }

    /// A change's edges get their source once its stack has been named.
    func join(in recording: inout Recording) {
        for (index, enclosing) in enclosingOfChanges.enumerated() {
            guard let step = enclosing.flatMap({ steps[$0] }) else { continue }
            recording.changes[index].enclosingID = enclosing
            if step.isAction {
                recording.changes[index].action = step.name
            } else {
                recording.changes[index].update = step.name
            }
        }
        let creation: Recording.Text = recording.texts.number(for: "its first run")
        let unknown: Recording.Text = recording.texts.number(for: "nothing that was traced")
        recording.edges = edges.map { edge in
            var edge: Recording.Edge = edge
            if edge.kind == .creation { edge.source = creation }
            guard edge.kind == .unknown else { return edge }
            let step: Step? = edge.sourceID.flatMap { steps[$0] }
            (edge.source, edge.kind) = step.map { ($0.name, $0.isAction ? .action : .parent) } ?? (unknown, .unknown)
            return edge
        }
    }
}
