/// Merges stacks into a tree of bounded size.
struct TreeBuilder {
    struct Frame: Hashable {
        let binary: Int
        let offset: UInt64
    }

    private struct Node: Hashable {
        let parent: Int
        let frame: Frame
    }

    private struct Leaf: Hashable {
        let node: Int
        let state: ReportFile.State?
    }

    private static let nodeLimit: Int = 5000

    private var nodes: [Node] = []
    private var numbers: [Node: Int] = [:]
    private var weights: [Leaf: Double] = [:]

    /// Frames come innermost first.
    mutating func add(_ frames: [Frame], _ state: ReportFile.State?, weight: Double) {
        insert(frames, state, weight: weight)
        var count = weights.count
        while nodes.count > Self.nodeLimit, count > 1 {
            count /= 2
            thin(toAbout: count)
        }
    }

    private mutating func insert(_ frames: [Frame], _ state: ReportFile.State?, weight: Double) {
        var parent = -1
        for frame in frames.reversed() {
            let node = Node(parent: parent, frame: frame)
            parent = numbers[node] ?? nodes.count
            if parent == nodes.count {
                numbers[node] = parent
                nodes.append(node)
            }
        }
        if parent >= 0 { weights[Leaf(node: parent, state: state), default: 0] += weight }
    }

    /// Makes room as if fewer samples had been taken: of light stacks that were first seen one after another, the
    /// middle one takes the weight of all. So the end of a long hang is as well known as its start.
    private mutating func thin(toAbout count: Int) {
        let old = self
        let step = weights.values.reduce(0, +) / Double(count)
        var kept: [(leaf: Leaf, weight: Double)] = weights.filter { $0.value >= step }.map { ($0.key, $0.value) }
        for group in Dictionary(grouping: weights.filter { $0.value < step }, by: \.key.state).values {
            var run: (leaf: Leaf, weight: Double)?
            for (leaf, weight) in group.sorted(by: { $0.key.node < $1.key.node }) {
                let before = run?.weight ?? 0
                run = (before < step / 2 ? leaf : run?.leaf ?? leaf, before + weight)
                if before + weight >= step, let full = run.take() { kept.append(full) }
            }
            if let run { kept.append(run) }
        }
        self = TreeBuilder()
        for (leaf, weight) in kept.sorted(by: { $0.leaf.node < $1.leaf.node }) {
            let path: [Frame] = sequence(first: old.nodes[leaf.node]) { $0.parent < 0 ? nil : old.nodes[$0.parent] }
                .map(\.frame)
            insert(path, leaf.state, weight: weight)
        }
    }

    /// `starvedShare` of the running weight was spent waiting for a CPU.
    func tree(scale: Double = 1, starvedShare: Double = 0) -> ReportFile.Tree? {
        guard !weights.isEmpty else { return nil }
        let samples = weights.flatMap { leaf, weight in
            let parts =
                leaf.state == .running ? [(.running, 1 - starvedShare), (.starved, starvedShare)] : [(leaf.state, 1)]
            return parts.map {
                ReportFile.Tree.Leaf(frame: leaf.node, state: $0, weight: (weight * scale * $1 * 1e6).rounded() / 1e6)
            }
        }
        return ReportFile.Tree(
            frames: nodes.map { [Int64($0.parent), Int64($0.frame.binary), Int64(clamping: $0.frame.offset)] },
            samples: samples.filter { $0.weight > 0 }.sorted { $0.frame < $1.frame })
    }
}
