import HangarModel
import HangarRender
import Testing

@Suite struct FlameGraphTests {
    private func table(parents: [Int]) -> StackTable {
        StackTable(
            kind: .hang, source: .metrickit, releases: [],
            functions: (0..<100).map { StackTable.Function(name: "f\($0)", binary: "Shop", isApp: true) },
            nodes: parents.enumerated().map { ($1, $0 % 100) }, rows: [])
    }

    /// No node is lost or counted twice, and no frame is narrower than its callees.
    private func expectWhole(_ graph: FlameGraph, nodes: Int, weight: Double) {
        var below = [Double](repeating: 0, count: graph.frames.count)
        var counted = 0
        for frame in graph.frames.dropFirst() {
            below[frame.parent] += frame.weight.value
            switch frame.content {
            case .thin(let count), .deep(let count): counted += count
            default: counted += 1
            }
        }
        #expect(counted == nodes)
        #expect(graph.frames[0].weight.value == weight)
        #expect(below[0] == weight)
        #expect(zip(graph.frames, below).allSatisfy { $0.weight.value >= $1 })
    }

    @Test func callersIncludeTheirCallees() {
        let samples = [(1, 2.0), (2, 3), (0, 1)].map { FlameGraph.Sample(node: $0, weight: $1) }
        let graph = FlameGraph(table(parents: [-1, 0, 0, 0]), samples: samples, limit: 10)
        #expect(graph.frames.map(\.weight.value) == [6, 6, 2, 3])
        #expect(graph.frames.map(\.parent) == [-1, 0, 1, 1])
    }

    @Test(arguments: [false, true]) func aRunawayStackKeepsItsEnds(hasWeightAtEveryDepth: Bool) {
        let samples = (hasWeightAtEveryDepth ? 0..<50_000 : 49_999..<50_000).map {
            FlameGraph.Sample(node: $0, weight: 1)
        }
        let graph = FlameGraph(table(parents: Array(-1..<49_999)), samples: samples, limit: 4000)
        #expect(graph.frames.count == 202)
        expectWhole(graph, nodes: 50_000, weight: Double(samples.count))
        let markup = graph.markup(title: "", caption: "", scale: FlameGraph.Scale(unit: .seconds))
        #expect(markup.source.contains("frames from the middle of very deep stacks"))
    }

    @Test func aMillionNodesFoldToTheLimit() {
        let parents = (0..<1_000_000).map { $0 / 4 - 1 }
        let samples = parents.indices.map { FlameGraph.Sample(node: $0, weight: 1) }
        let graph = FlameGraph(table(parents: parents), samples: samples, limit: 500)
        #expect((501...1002).contains(graph.frames.count))
        expectWhole(graph, nodes: 1_000_000, weight: 1_000_000)
    }

    @Test func whatIsGoneIsKeptForItsBaseWeight() {
        let samples = [FlameGraph.Sample(node: 0, weight: 5), FlameGraph.Sample(node: 1, weight: 0, base: 9)]
        let graph = FlameGraph(table(parents: [-1, -1]), samples: samples, limit: 1)
        #expect(graph.frames.map(\.content).dropFirst() == [.thin(1), .function(table(parents: []).functions[1])])
    }
}
