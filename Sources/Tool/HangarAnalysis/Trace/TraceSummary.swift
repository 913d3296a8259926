import HangarModel

/// The answer to `hangar trace`. An empty list means that nothing happened only if the recording has a table for it.
package struct TraceSummary: Sendable {
    package let recording: Recording
    /// Both `hangs` and `hitches` are in order of time.
    package let hangs: [Stall]
    package let hitches: [Stall]
    /// The causes of the hangs, and of the other samples.
    package let summary: Summary
    /// The functions to blame, over all hitches together.
    package let hitchCauses: [FunctionShare]
    /// The innermost function of every sample, whoever's it is, by weight.
    package let innermost: [Portion<String>]
    /// Where a profile has waits too: the function with the most of the time on a CPU.
    package let busiest: FunctionShare?
    package let threads: [ThreadTotal]
    package let calls: [CallTotal]
    package let signposts: [SignpostTotal]
    package let leaks: [LeakTotal]
    package let views: [ViewSummary]
    package let findings: UpdateFindings
    package let updates: UpdateTotal
    package let updatesByKind: [(kind: Recording.Update.Kind, total: UpdateTotal)]
    /// The groups' elapsed time, and the longest few.
    package let updateGroups: (seconds: Double, longest: [Recording.UpdateGroup])
    /// How often each thing changed, commonest first.
    package let changes: [(property: String, count: Int)]

    /// `fold` holds the recording's events, named by `table`.
    package init(_ recording: Recording, fold: Fold, table: SiteTable) {
        self.recording = recording
        summary = fold.summary
        let names = StackNames(recording.stacks, table: table)
        var joiner = StallJoiner(recording, names: names)
        hangs = recording.hangs.map {
            joiner.stall($0.span, on: $0.thread, of: recording.process(of: $0.thread), note: $0.type)
        }
        .sorted { $0.span.start < $1.span.start }
        joiner = StallJoiner(recording, names: names)
        hitches = recording.hitches.map { joiner.stall($0.span, on: $0.thread, of: $0.process, note: $0.note) }
            .sorted { $0.span.start < $1.span.start }
        hitchCauses = names.blame(joiner.pieces)
        innermost = names.innermost(
            of: recording.samples.lazy.map {
                ($0.stack < 0 ? -1 : recording.stacks.frame(of: $0.stack), Double($0.weight))
            })
        let running = recording.samples.lazy.filter { $0.state == .running }.map {
            Piece(stack: $0.stack, length: Nanoseconds($0.weight), state: nil)
        }
        busiest = recording.isSampledFromOutside ? names.blame(running).first : nil
        threads = ThreadTotal.all(in: recording)
        // The monitor also sees idle workers waiting for work, with none of the app's code on their stacks.
        let made: [Recording.Call] =
            recording.context.source != .instruments
            ? recording.calls.filter { names.blamed(in: $0.stack) >= 0 } : recording.calls
        calls = CallTotal.all(made[...], of: recording, names: names)
        signposts = SignpostTotal.all(in: recording)
        leaks = LeakTotal.all(in: recording)
        views = ViewSummary.all(in: recording, names: names)
        findings = UpdateFindings(recording, names: names)
        updates = recording.updates.reduce(into: UpdateTotal()) { $0.add($1) }
        updatesByKind = Recording.Update.Kind.allCases.map { kind in
            (kind, recording.updates.lazy.filter { $0.kind == kind }.reduce(into: UpdateTotal()) { $0.add($1) })
        }
        updateGroups = (
            recording.updateGroups.elapsed,
            Array(recording.updateGroups.sorted { $0.span.duration > $1.span.duration }.prefix(5))
        )
        changes = Dictionary(recording.changes.lazy.map { ($0.property, 1) }, uniquingKeysWith: +)
            .map { (recording[$0.key] ?? "unnamed", $0.value) }.sorted { ($1.1, $0.0) < ($0.1, $1.0) }
    }

    package var hitchRatio: Double? { recording.hitchRatio }
}

extension [Stall] {
    package var seconds: Double { reduce(0) { $0 + $1.span.duration.seconds } }
}
