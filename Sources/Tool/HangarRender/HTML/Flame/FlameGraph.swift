import HangarModel

/// A call tree cut down to what can be seen, ready to be drawn by the page's script.
package struct FlameGraph {
    /// Weight that ended in one node of a stack table.
    package struct Sample {
        package let node: Int
        package let weight: Weights

        package init(node: Int, weight: Double, base: Double = 0) {
            self.node = node
            self.weight = Weights(value: weight, base: base)
        }
    }

    package struct Weights: Equatable {
        package var value: Double = 0
        /// What a differential graph compares the value with.
        package var base: Double = 0

        var larger: Double { max(value, base) }

        static func += (left: inout Weights, right: Weights) {
            left.value += right.value
            left.base += right.base
        }
    }

    package enum Content: Equatable {
        case all
        case function(StackTable.Function)
        /// This many frames, each too thin to see.
        case thin(Int)
        /// This many frames from the middle of very deep stacks.
        case deep(Int)
    }

    package struct Frame {
        /// An earlier frame, or -1 for the first, which stands for the whole.
        package var parent: Int
        package var content: Content
        /// The frame's weight, including that of its callees.
        package var weight: Weights
    }

    /// A frame under this share of the whole is too thin, even with a zoom.
    private static let thinnest: Double = 1e-4
    /// A deep stack keeps this many frames at each end.
    private static let endDepth: Int = 100

    package private(set) var frames: [Frame]

    /// Keeps at most `limit` functions' frames, and beside them one frame a caller for all that it lost.
    /// The work follows the nodes that the samples reach, and not the size of the table.
    package init(_ table: StackTable, samples: [Sample], limit: Int) {
        self.init(nodes: table.nodes, functions: table.functions, samples: samples, limit: limit)
    }

    init(nodes: [(parent: Int, function: Int)], functions: [StackTable.Function], samples: [Sample], limit: Int) {
        var places: [Int: Int] = [:]
        frames = [Frame(parent: -1, content: .all, weight: Weights())]
        for sample in samples where sample.weight.larger > 0 {
            var fresh: [Int] = []
            var node: Int = sample.node
            while node >= 0, places[node] == nil {
                fresh.append(node)
                node = nodes[node].parent
            }
            var place: Int = places[node] ?? 0
            for node in fresh.reversed() {
                let function: StackTable.Function = functions[nodes[node].function]
                frames.append(Frame(parent: place, content: .function(function), weight: Weights()))
                place = frames.count - 1
                places[node] = place
            }
            frames[place].weight += sample.weight
        }
        for index in frames.indices.dropFirst().reversed() {
            frames[frames[index].parent].weight += frames[index].weight
        }
        // Thin frames go first, so that what cannot be seen does not make a stack count as deep.
        let floor: Double = frames[0].weight.larger * Self.thinnest
        foldThin(keeping: frames.map { $0.weight.larger >= floor })
        foldMiddles()
        foldThin(keeping: heaviest(limit))
    }

    /// Ties go to the earlier frame, so a frame is never kept without its caller.
    private func heaviest(_ limit: Int) -> [Bool] {
        let candidates: [Int] = frames.indices.filter { if case .thin = frames[$0].content { false } else { true } }
        var isKept = [Bool](repeating: false, count: frames.count)
        let ranked: [Int] = candidates.sorted { (frames[$1].weight.larger, $0) < (frames[$0].weight.larger, $1) }
        for index in ranked.prefix(limit + 1) { isKept[index] = true }
        return isKept
    }

    private mutating func foldThin(keeping isKept: [Bool]) {
        var kept: [Frame] = [frames[0]]
        var places: [Int] = [0]
        var remainders: [Int: Int] = [:]
        for (index, frame) in frames.enumerated().dropFirst() {
            let parent: Int = places[frame.parent]
            if isKept[index] {
                places.append(kept.count)
                kept.append(Frame(parent: parent, content: frame.content, weight: frame.weight))
                continue
            }
            var place: Int = parent
            if isKept[frame.parent] {
                place = remainders[parent] ?? kept.count
                remainders[parent] = place
                if place == kept.count { kept.append(Frame(parent: parent, content: .thin(0), weight: Weights())) }
                kept[place].weight += frame.weight
            }
            kept[place].content = .thin(kept[place].content.count + frame.content.count)
            places.append(place)
        }
        frames = kept
    }

    /// Makes one frame of each run that is far from both the root and the leaves.
    private mutating func foldMiddles() {
        var heights = [Int](repeating: 0, count: frames.count)
        for index in frames.indices.dropFirst().reversed() {
            heights[frames[index].parent] = max(heights[frames[index].parent], heights[index] + 1)
        }
        var kept: [Frame] = [frames[0]]
        var places: [Int] = [0]
        var depths: [Int] = [0]
        for (index, frame) in frames.enumerated().dropFirst() {
            let parent: Int = places[frame.parent]
            depths.append(depths[frame.parent] + 1)
            let isMiddle: Bool = depths[index] > Self.endDepth && heights[index] >= Self.endDepth
            if isMiddle, case .deep(let count) = kept[parent].content {
                kept[parent].content = .deep(count + 1)
                places.append(parent)
            } else {
                places.append(kept.count)
                kept.append(Frame(parent: parent, content: isMiddle ? .deep(1) : frame.content, weight: frame.weight))
            }
        }
        frames = kept
    }
}

extension FlameGraph.Content {
    /// How many of the table's nodes it stands for.
    var count: Int {
        switch self {
        case .all: 0
        case .function: 1
        case .thin(let count), .deep(let count): count
        }
    }
}
