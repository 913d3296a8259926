import HangarModel

/// The three ways in which updates usually go wrong.
package struct UpdateFindings: Sendable {
    /// A view whose own code, without the updates inside it, took over 0.5 ms.
    package struct LongBody: Sendable {
        package let view: String
        package let count: Int
        package let seconds: Double
        package let longest: Double
        /// The functions that were sampled during those updates.
        package let inside: [FunctionShare]
    }

    /// Frames that came late with no long update to blame.
    package struct CrowdedFrames: Sendable {
        package let frames: Int
        /// The short updates and checks in them, and their time.
        package let updates: Int
        package let seconds: Double
        /// The view with the most of that time.
        package let view: String
    }

    /// The writes to one property by one function, where some write reached many views.
    package struct FanOut: Sendable {
        package let property: String
        package let writer: String?
        package fileprivate(set) var writes: Int = 0
        package fileprivate(set) var widest: Int = 0
        package fileprivate(set) var updates: Int = 0
        package fileprivate(set) var unnecessary: Int = 0
        package fileprivate(set) var checks: Int = 0
    }

    package let longBodies: [LongBody]
    package let crowdedFrames: CrowdedFrames?
    package let fanOuts: [FanOut]

    /// How many updates in a frame, or from a write, count as many.
    private static let many: Int = 10
    /// What recording an update costs its parent, beyond the update's own span.
    private static let tracingCost: Nanoseconds = 3000
    /// Samples are looked at for this many views.
    private static let viewLimit: Int = 20

    init(_ recording: Recording, names: StackNames) {
        var all: [Recording.Update] = recording.updates
        if !recording.checks.isEmpty {
            all += recording.checks
            all.sortByThreadAndTime()
        }
        var own: [Nanoseconds] = Self.ownTimes(of: all)
        // Waiting for a CPU is no fault of the update's.
        for index in all.indices where own[index] > Recording.Update.long && !recording.states.isEmpty {
            let span: Span = all[index].span
            own[index] = recording.states.overlapping(span, on: all[index].thread).filter { $0.state == .starved }
                .reduce(own[index]) { max($0 - $1.span.clipped(to: span).duration, 0) }
        }
        longBodies = Self.longBodies(among: all, own: own, in: recording, names: names)
        crowdedFrames = Self.crowdedFrames(among: all, own: own, in: recording)
        fanOuts = Self.fanOuts(in: recording)
    }

    /// Each update's length, less those directly inside it.
    private static func ownTimes(of updates: [Recording.Update]) -> [Nanoseconds] {
        var own: [Nanoseconds] = updates.map(\.span.duration)
        var open: [Int] = []
        for (index, update) in updates.enumerated() {
            while let last = open.last,
                updates[last].thread != update.thread || updates[last].span.end <= update.span.start
            {
                open.removeLast()
            }
            if let parent = open.last { own[parent] = max(own[parent] - update.span.duration - tracingCost, 0) }
            open.append(index)
        }
        return own
    }

    /// The stretches of an update that lie between those inside it.
    private static func ownSpans(of place: Int, among updates: [Recording.Update]) -> [Span] {
        let (whole, thread): (Span, Int32) = (updates[place].span, updates[place].thread)
        var spans: [Span] = []
        var next: Int = place + 1
        var reached: Nanoseconds = whole.start
        while next < updates.count, updates[next].thread == thread, updates[next].span.start < whole.end {
            spans.append(Span(from: reached, to: updates[next].span.start))
            reached = updates[next].span.end
            next = max(next + 1, updates.starting(in: updates[next].span, on: thread).endIndex)
        }
        return spans + [Span(from: reached, to: whole.end)]
    }

    private static func longBodies(
        among updates: [Recording.Update], own: [Nanoseconds], in recording: Recording, names: StackNames
    ) -> [LongBody] {
        let long: [Int] = updates.indices.filter { own[$0] > Recording.Update.long && updates[$0].kind != .other }
        let runs: [Recording.Text: Int] = Dictionary(updates.lazy.map { ($0.view, 1) }, uniquingKeysWith: +)
        let views: [(view: String, places: [Int], seconds: Double)] = Dictionary(grouping: long) { updates[$0].view }
            .compactMap { view, places in
                let seconds: Double = places.reduce(0) { $0 + own[$1].seconds }
                // Any update is long now and then, as on a page fault.
                let isHabit: Bool = places.count >= max(3, runs[view, default: 0] / 100)
                return isHabit || seconds >= 0.008 ? (recording[view] ?? "unnamed", places, seconds) : nil
            }
        return views.sorted { ($1.seconds, $0.view) < ($0.seconds, $1.view) }.prefix(viewLimit).map {
            view, places, seconds in
            let pieces: [Piece] = places.flatMap { place in
                ownSpans(of: place, among: updates).flatMap {
                    recording.pieces(in: $0, on: updates[place].thread)
                }
            }
            return LongBody(
                view: view, count: places.count, seconds: seconds, longest: places.map { own[$0] }.max()?.seconds ?? 0,
                inside: names.blame(pieces))
        }
    }

    /// A frame counts where its short updates were many, and took over half the time from its start until it was shown.
    private static func crowdedFrames(among updates: [Recording.Update], own: [Nanoseconds], in recording: Recording)
        -> CrowdedFrames?
    {
        var frames: Int = 0
        var count: Int = 0
        var byView: [Recording.Text: Nanoseconds] = [:]
        var coverage = Coverage()
        for hitch in recording.hitches {
            let whole = Span(from: max(hitch.span.start - hitch.lead, 0), to: hitch.span.end)
            let short: [Int] = updates.starting(in: coverage.add(whole, on: hitch.thread), on: hitch.thread).indices
                .filter { own[$0] <= Recording.Update.long }
            guard short.count >= many, short.reduce(0, { $0 + own[$1] }) > whole.duration / 2 else { continue }
            frames += 1
            count += short.count
            for place in short { byView[updates[place].view, default: 0] += own[place] }
        }
        guard let top = byView.max(by: { ($0.value, $1.key) < ($1.value, $0.key) }) else { return nil }
        return CrowdedFrames(
            frames: frames, updates: count, seconds: byView.values.reduce(0) { $0 + $1.seconds },
            view: recording[top.key] ?? "unnamed")
    }

    private static func fanOuts(in recording: Recording) -> [FanOut] {
        var effects: [UInt32: WriteEffects] = [:]
        for edge in recording.edges where edge.kind == .change || edge.kind == .unknown {
            guard let id = edge.sourceID else { continue }
            effects[id, default: WriteEffects()].add(edge.outcome)
        }
        var found: [SIMD2<Int32>: FanOut] = [:]
        for change in recording.changes {
            guard let effect = change.id.flatMap({ effects[$0] }) else { continue }
            let key = SIMD2<Int32>(change.property, change.writer)
            var total: FanOut =
                found[key]
                ?? FanOut(property: recording[change.property] ?? "unnamed", writer: recording[change.writer])
            total.writes += 1
            total.widest = max(total.widest, effect.updates + effect.checks)
            total.updates += effect.updates
            total.unnecessary += effect.unnecessary
            total.checks += effect.checks
            found[key] = total
        }
        return found.values.filter { $0.widest >= many }.sorted {
            ($1.updates + $1.checks, $0.property, $0.writer ?? "") < (
                $0.updates + $0.checks, $1.property, $1.writer ?? ""
            )
        }
    }
}

/// What one write led to.
private struct WriteEffects {
    var updates: Int = 0
    /// How many of the updates gave the same result as their last run.
    var unnecessary: Int = 0
    var checks: Int = 0

    mutating func add(_ outcome: Recording.Edge.Outcome) {
        switch outcome {
        case .update: updates += 1
        case .unnecessary:
            updates += 1
            unnecessary += 1
        case .check: checks += 1
        }
    }
}
