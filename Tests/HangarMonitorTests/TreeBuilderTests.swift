import Testing

@testable import HangarMonitor

@Suite struct TreeBuilderTests {
    @Test func aFullTreeKeepsItsWeightAndTheEndOfALongHang() throws {
        var builder = TreeBuilder()
        for sample in 0..<4000 as Range<UInt64> {
            let frames = (0..<10).map { TreeBuilder.Frame(binary: Int(sample / 1000), offset: sample * 10 + $0) }
            builder.add(frames, .running, weight: 1)
        }
        let tree = try #require(builder.tree())
        var quarters = [0.0, 0, 0, 0]
        for leaf in tree.samples { quarters[Int(tree.frames[leaf.frame][1])] += leaf.weight }
        #expect(tree.frames.count <= 5000)
        #expect(quarters.reduce(0, +) == 4000)
        #expect(quarters.allSatisfy { abs($0 - 1000) < 50 })
    }
}
