import HangarAnalysis
import HangarModel
import Testing

/// Rows made by hand, on one thread. Times are in milliseconds.
private struct Run: SymbolSource {
    var recording = Recording(source: .monitor)

    init() { recording.threads = [Recording.Thread(id: nil, name: "Main", process: -1, isMain: true)] }

    func binaryName(for id: BuildID) -> String? { nil }

    func symbols(in id: BuildID, at offsets: [UInt64]) -> [[Symbol]] { offsets.map { _ in [] } }

    mutating func text(_ text: String) -> Int32 { recording.texts.number(for: text) }

    mutating func write(_ id: UInt32, _ property: String, action: String? = nil, view: String? = nil, in other: UInt32)
    {
        var change = Recording.Change(time: 0, id: id, property: text(property), stack: -1)
        change.action = action.map { text($0) } ?? -1
        change.update = view.map { text($0) } ?? -1
        change.enclosingID = other
        recording.changes.append(change)
    }

    mutating func update(
        _ id: UInt32, _ view: String, _ kind: Recording.Edge.Kind = .change, of sources: [UInt32],
        _ outcome: Recording.Edge.Outcome = .update, at start: Int64 = 0, for length: Int64 = 0
    ) {
        let span = Span(start: start * 1_000_000, duration: length * 1_000_000)
        let update = Recording.Update(
            span: span, thread: 0, id: id, view: text(view), kind: .body, rootCause: -1, isFinished: true)
        if outcome == .check { recording.checks.append(update) } else { recording.updates.append(update) }
        for source in sources {
            var edge = Recording.Edge(time: 0, source: text("?"), sourceID: source, target: update.view, targetID: id)
            edge.kind = kind
            edge.outcome = outcome
            recording.edges.append(edge)
        }
    }

    mutating func sample(_ function: String, at times: Range<Int64>) {
        let binary = recording.stacks.binaries.number(for: Binary(name: "Shop", id: nil))
        var frame = Frame(binary: binary, offset: UInt64(times.lowerBound + 16))
        frame.name = Int32(recording.stacks.names.count)
        recording.stacks.names.append(CarriedName(symbols: [Symbol(function: function, module: "Shop")]))
        let stack = recording.stacks.stack(calling: recording.stacks.frames.number(for: frame), from: -1)
        recording.samples += times.map {
            Recording.Sample(time: $0 * 1_000_000, weight: 1e6, thread: 0, stack: stack, state: .running)
        }
    }

    func analysed(rowLimit: Int = TraceChart.rowLimit) -> (summary: TraceSummary, chart: TraceChart) {
        let table = SiteTable(symbols: self)
        let summary = TraceSummary(recording, fold: Fold(table: table), table: table)
        return (summary, TraceChart(summary, table: table, rowLimit: rowLimit))
    }

    /// Each link as `cause > effect`, after the cause's column and before its counts.
    func links(of view: String) -> Set<String> {
        let graph = CauseChains(recording).graph(of: view)
        return Set(
            graph.links.map { link in
                let counts = zip([link.updates, link.unnecessary, link.creations, link.checks, link.writes], "uxncw")
                let (source, target) = (graph.nodes[link.source], graph.nodes[link.target])
                return "\(source.column) \(source.name) > \(target.name) "
                    + counts.filter { $0.0 > 0 }.map { "\($0)\($1)" }.joined()
            })
    }
}

@Suite struct TraceChartTests {
    @Test func aGraphRunsFromTheActionToTheViewsEffects() {
        var run = Run()
        run.write(1, "ids", action: "Tap", in: 100)
        run.write(2, "ids", action: "Tap", in: 100)
        run.update(3, "Row", of: [1, 2])
        run.update(4, "Row", of: [1], .unnecessary)
        run.update(5, "Row", of: [2], .check)
        run.update(6, "Heart", .parent, of: [3])
        run.update(7, "Heart", .creation, of: [4])
        run.write(8, "count", view: "Row", in: 3)
        run.update(9, "Badge", of: [8])
        #expect(
            run.links(of: "Row") == [
                "-2 Tap > ids 2w", "-1 ids > Row 2u1x1c", "0 Row > Heart 2u1n", "0 Row > count 1w",
                "1 count > Badge 1u",
            ])
    }

    @Test func anActionIsNotJoinedToAViewThatItsWritesNeverReached() {
        var run = Run()
        run.write(1, "ids", action: "Tap", in: 100)
        run.write(2, "ids", action: "Sync", in: 101)
        run.update(3, "Row", of: [1])
        run.update(4, "Map", of: [2])
        #expect(run.links(of: "Map") == ["-2 Sync > ids 1w", "-1 ids > Map 1u"])
    }

    @Test func aLoopEndsAfterOneTurn() {
        var run = Run()
        for turn: UInt32 in 0..<50 {
            run.write(2 * turn + 1, "size", view: "Row", in: 2 * turn)
            run.update(2 * turn + 2, "Row", of: [2 * turn + 1])
        }
        #expect(
            run.links(of: "Row") == ["-2 Row > size 50w", "-1 size > Row 50u", "0 Row > size 50w", "1 size > Row 50u"])
    }

    @Test func aLargeGraphFoldsItsRestAndSaysThatItGoesOn() {
        var run = Run()
        run.update(0, "List", of: [])
        for id: UInt32 in 1...20 { run.update(id, "Child\(id)", .parent, of: [0]) }
        for id: UInt32 in 21...25 { run.update(id, "Deep\(id)", .parent, of: [id == 21 ? 1 : id - 1]) }
        let graph = CauseChains(run.recording).graph(of: "List")
        let column = graph.nodes.filter { $0.column == 1 }
        #expect(column.count == 8)
        #expect(column.last?.kind == .rest)
        #expect(column.last?.count == 13)
        #expect(graph.links.filter { $0.source == 0 }.map(\.updates).reduce(0, +) == 20)
        #expect(graph.isCut)
        #expect(graph.nodes.last?.name == "Deep23")
    }

    @Test func aLongBodyIsNotBlamedForTheUpdatesInsideIt() {
        var run = Run()
        run.update(1, "List", of: [], at: 0, for: 100)
        run.update(2, "Row", of: [], at: 10, for: 80)
        run.update(3, "Label", of: [], at: 20, for: 10)
        run.sample("sort()", at: 0..<10)
        run.sample("format()", at: 10..<90)
        run.sample("sort()", at: 90..<100)
        let bodies = run.analysed().summary.findings.longBodies
        #expect(bodies.map(\.view) == ["Row", "List", "Label"])
        #expect(bodies.map { $0.inside.map(\.label.title) } == [["format()"], ["sort()"], ["format()"]])
        #expect(bodies.map { ($0.inside[0].seconds * 1000).rounded() } == [70, 20, 10])
    }

    @Test func thinningKeepsTheLongestUpdatesAndAllTheSampledTime() throws {
        var run = Run()
        for id: UInt32 in 0..<100 { run.update(id, "Row", of: [], at: Int64(id) * 10, for: id % 10 == 3 ? 5 : 1) }
        run.sample("work()", at: 0..<95)
        run.recording.hangs = [Recording.Hang(span: Span(start: 0, duration: 5), thread: 0, type: -1)]
        let lanes = run.analysed(rowLimit: 21).chart.lanes
        try #require(lanes.map(\.kind) == [.hangs, .updates, .samples])
        #expect(lanes.map(\.rows.count) == [1, 10, 10])
        #expect(lanes.map(\.total) == [1, 100, 95])
        #expect(lanes[1].rows.allSatisfy { $0.span.duration == 5_000_000 })
        #expect(lanes[2].rows.map(\.amount).reduce(0, +) == 95_000_000)
    }
}
