import HangarModel

/// A recording as its page draws it: rows in lanes, named stacks, and each view's graph.
package struct TraceChart {
    package enum Kind: String, CaseIterable {
        case hangs, hitches, groups, updates, writes, samples, states, calls, signposts
        /// The time in system calls that no sample stands for. It is in flame graphs, and has no lane on the page.
        case waits
    }

    package struct Row {
        package var span: Span
        package var name: Recording.Text = -1
        /// An update's cause, a write's writer, a call's file or a signpost's category.
        package var note: Recording.Text = -1
        /// An update's `Mark`, or the place of a thread's state among all states.
        package var tag: Int = 0
        /// An index into `stacks`.
        package var stack: Int32 = -1
        /// The time that a sample or a wait stands for, or a hitch's lead.
        package var amount: Nanoseconds = 0
    }

    package enum Mark: Int { case ran, unnecessary, check, unfinished }

    package struct Lane {
        package let kind: Kind
        package let thread: Int32
        /// By start, and one that holds another comes first.
        package var rows: [Row]
        /// How many rows it had before it was thinned.
        package let total: Int
    }

    /// One line of a writer's stack.
    package struct Call: Equatable {
        package let function: String
        package let line: SourceLine?
    }

    package static let rowLimit: Int = 1_500_000
    package static let threadLimit: Int = 32
    package static let viewLimit: Int = 300

    package let end: Nanoseconds
    /// Those with lanes: main threads, then those with updates, then the busiest.
    package let threads: [Int32]
    package let threadsLeftOut: Int
    package let lanes: [Lane]
    /// When each kind was being recorded. At other times a lane's being empty says nothing.
    package let known: [Kind: [Span]]
    /// A caller comes before its callees, and a root's is -1.
    package let stacks: [(caller: Int32, label: Int32)]
    package let labels: [Label]
    /// A cause-and-effect graph for each of the costliest views.
    package let graphs: [(view: ViewSummary, graph: CauseGraph)]
    /// Innermost first, by the stacks that the graphs' nodes name.
    package let writerStacks: [Int32: [Call]]

    package init(_ trace: TraceSummary, table: SiteTable, rowLimit: Int = Self.rowLimit) {
        let recording: Recording = trace.recording
        let names = StackNames(recording.stacks, table: table)
        let maker = LaneMaker(recording, names: names)
        let all: [(thread: Int32, lanes: [Lane])] = recording.threadsByInterest.map { ($0, maker.lanes(of: $0)) }
            .filter { !$0.lanes.isEmpty }
        threads = all.prefix(Self.threadLimit).map(\.thread)
        threadsLeftOut = all.count - threads.count
        var ends: [Kind: Nanoseconds] = [:]
        for lane in all.lazy.flatMap(\.lanes) {
            ends[lane.kind] = lane.rows.reduce(ends[lane.kind] ?? 0) { max($0, $1.span.end) }
        }
        let duration: Double = min((recording.setup.duration ?? 0) * 1e9, Double(Span.limit))
        let end: Nanoseconds = max(ends.values.max() ?? 0, Nanoseconds(duration), 1)
        self.end = end
        known = Dictionary(
            uniqueKeysWithValues: Kind.allCases.map { ($0, recording.known($0.part, lastRow: ends[$0] ?? 0, end: end)) }
        )
        lanes = all.prefix(Self.threadLimit).flatMap(\.lanes).thinned(to: rowLimit)

        var used = Interner<Label>()
        stacks = (0..<Int32(names.trie.count)).map {
            (names.trie.parent(of: $0), used.number(for: table.labels[names.trie.label(of: $0)]))
        }
        labels = used.values

        let chains = CauseChains(recording)
        graphs = trace.views.prefix(Self.viewLimit).map { ($0, chains.graph(of: $0.name)) }
        let written = Set<Int32>(graphs.flatMap(\.graph.nodes).map(\.stack)).subtracting([-1])
        writerStacks = Dictionary(uniqueKeysWithValues: written.map { ($0, names.calls(in: $0)) })
    }
}

extension TraceChart.Kind {
    package var part: Recording.Part {
        switch self {
        case .hangs: .hangs
        case .hitches: .hitches
        case .groups: .updateGroups
        case .updates: .updates
        case .writes: .changes
        case .samples: .samples
        case .states: .threadStates
        case .calls, .waits: .systemCalls
        case .signposts: .signposts
        }
    }
}

extension Recording {
    fileprivate var threadsByInterest: [Int32] {
        let rank: (Int32) -> (Int, Int, Int, Int32) = { thread in
            let isMain: Bool = thread >= 0 && threads[Int(thread)].isMain
            let marked: Int =
                hangs.all(on: thread).count + hitches.all(on: thread).count + updates.all(on: thread).count
            let tier: Int
            if marked > 0 {
                tier = isMain ? 0 : 1
            } else if isMain {
                tier = 2
            } else {
                // The unknown thread comes before the others, since writes are kept under it.
                tier = thread < 0 ? 3 : 4
            }
            return (tier, -marked, -samples.all(on: thread).count, thread)
        }
        return (-1..<Int32(threads.count)).map(rank).sorted(by: <).map(\.3)
    }

    fileprivate func known(_ part: Part, lastRow: Nanoseconds, end: Nanoseconds) -> [Span] {
        guard let table = table(of: part) else { return [] }
        guard context.source == .instruments else {
            return part == .hitches ? setup.animations : [Span(from: 0, to: end)]
        }
        // An export with no rows does not say whether nothing happened or nothing was recorded.
        return table.rows == 0 ? [] : [Span(from: 0, to: table.isWhole ? end : lastRow)]
    }
}
