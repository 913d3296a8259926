import HangarModel

/// Turns a thread's part of a recording into a chart's lanes.
struct LaneMaker {
    private typealias Row = TraceChart.Row

    private let recording: Recording
    private let names: StackNames
    /// The first cause of each update, by its id.
    private var causes: [UInt32: Recording.Text] = [:]

    init(_ recording: Recording, names: StackNames) {
        self.recording = recording
        self.names = names
        for edge in recording.edges.reversed() {
            if let id = edge.targetID { causes[id] = edge.source }
        }
    }

    /// One thread's lanes, without those that have no rows.
    func lanes(of thread: Int32) -> [TraceChart.Lane] {
        TraceChart.Kind.allCases.compactMap { kind in
            let rows: [Row] = rows(of: kind, on: thread)
            return rows.isEmpty ? nil : TraceChart.Lane(kind: kind, thread: thread, rows: rows, total: rows.count)
        }
    }

    private func rows(of kind: TraceChart.Kind, on thread: Int32) -> [Row] {
        switch kind {
        case .hangs: recording.hangs.all(on: thread).map { Row(span: $0.span, name: $0.type) }
        case .hitches: recording.hitches.all(on: thread).map { Row(span: $0.span, name: $0.note, amount: $0.lead) }
        case .groups: recording.updateGroups.all(on: thread).map { Row(span: $0.span, name: $0.label) }
        case .updates: updates(on: thread)
        case .writes:
            (thread < 0 ? recording.changes : []).map {
                Row(span: Span(start: $0.time, duration: 0), name: $0.property, note: $0.writer)
            }.inOrder
        case .samples:
            recording.samples.all(on: thread).indices.map { index in
                let sample: Recording.Sample = recording.samples[index]
                return Row(
                    span: sample.span, tag: Self.tag(sample.state ?? .running),
                    stack: names.attribution(of: sample.stack).leaf, amount: recording.length(ofSampleAt: index))
            }
        case .states: states(on: thread)
        case .calls:
            recording.calls.all(on: thread).filter { recording.context.source == .instruments || !isIdle($0) }.map {
                Row(span: $0.span, name: $0.name, note: $0.target)
            }
        case .signposts:
            recording.signposts.all(on: thread).map {
                Row(span: $0.span, name: $0.name, note: $0.category)
            }.inOrder
        case .waits: waits(on: thread)
        }
    }

    private func updates(on thread: Int32) -> [Row] {
        func row(_ update: Recording.Update, _ mark: TraceChart.Mark) -> Row {
            Row(
                span: update.span, name: update.view, note: update.id.flatMap { causes[$0] } ?? update.rootCause,
                tag: mark.rawValue)
        }
        let runs: [Row] = recording.updates.all(on: thread).map {
            row($0, !$0.isFinished ? .unfinished : $0.isUnnecessary ? .unnecessary : .ran)
        }
        let checks: [Row] = recording.checks.all(on: thread).map { row($0, .check) }
        return checks.isEmpty ? runs : (runs + checks).inOrder
    }

    /// A long state is written in pieces, which are joined again here.
    private func states(on thread: Int32) -> [Row] {
        recording.states.all(on: thread).reduce(into: []) { rows, state in
            if let last = rows.last, last.span.end == state.span.start, last.tag == Self.tag(state.state) {
                rows[rows.count - 1].span.duration += state.span.duration
            } else {
                rows.append(Row(span: state.span, tag: Self.tag(state.state)))
            }
        }
    }

    private func waits(on thread: Int32) -> [Row] {
        var coverage = Coverage()
        return recording.calls.all(on: thread).compactMap { call in
            let span: Span = coverage.add(call.span, on: thread)
            guard !isIdle(call), let piece = recording.wait(in: call, during: span) else { return nil }
            return Row(
                span: span, name: call.name, stack: names.attribution(of: piece.stack).leaf, amount: piece.length)
        }
    }

    /// Whether it is a wait for work: outside any hang, with none of the app's code on its stack.
    private func isIdle(_ call: Recording.Call) -> Bool {
        names.blamed(in: call.stack) < 0 && recording.hangs.overlapping(call.span, on: call.thread).isEmpty
    }

    private static let states: [ThreadState] = ThreadState.allCases

    private static func tag(_ state: ThreadState) -> Int { states.firstIndex(of: state) ?? 0 }
}

extension [TraceChart.Row] {
    fileprivate var inOrder: Self {
        sorted {
            ($0.span.start, $1.span.duration, $0.name, $0.note) < ($1.span.start, $0.span.duration, $1.name, $1.note)
        }
    }
}

extension [TraceChart.Lane] {
    /// Only the fullest lanes lose rows, and all of those end up equally long.
    func thinned(to limit: Int) -> Self {
        var room: Int = limit
        for (place, size) in map(\.rows.count).sorted().enumerated() {
            let share: Int = Swift.max(room / (count - place), 1)
            if size > share { return map { $0.thinned(to: share) } }
            room -= size
        }
        return self
    }
}

extension TraceChart.Lane {
    /// Samples are thinned evenly, and each that stays takes over the time of those before it. Of other rows the
    /// longest stay.
    fileprivate func thinned(to limit: Int) -> Self {
        guard rows.count > limit else { return self }
        var lane: Self = self
        if kind == .samples || kind == .writes {
            lane.rows = (0..<limit).map { place in
                let run: ArraySlice<TraceChart.Row> = rows[
                    place * rows.count / limit..<(place + 1) * rows.count / limit]
                var row: TraceChart.Row = rows[run.endIndex - 1]
                row.amount = run.reduce(0) { $0 + $1.amount }
                return row
            }
        } else {
            let longest: [Int] = rows.indices.sorted { (rows[$1].span.duration, $0) < (rows[$0].span.duration, $1) }
            lane.rows = longest.prefix(limit).sorted().map { rows[$0] }
        }
        return lane
    }
}
