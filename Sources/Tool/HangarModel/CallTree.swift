/// A place in a binary.
package struct Frame: Hashable, Sendable {
    /// An index into the event's `binaries`.
    package var binary: Int32
    /// An index into the event's `names`, or -1 where the report gave none.
    package var name: Int32
    /// From the image's start, ready to look up: a caller's is its return address less 1.
    package var offset: UInt64?

    package init(binary: Int32, offset: UInt64?, name: Int32 = -1) {
        self.binary = binary
        self.name = name
        self.offset = offset
    }
}

/// Stacks that share their callers, with the outermost frames as roots.
///
/// It is a flat list in which a parent comes before its children, so that nothing needs recursion:
/// runaway recursion is one of the things being diagnosed.
package struct CallTree: Equatable, Sendable {
    package struct Node: Equatable, Sendable {
        /// The caller's index, or -1 for a root.
        package var parent: Int32
        package var frame: Frame
        /// The samples that ended in this frame. Not an integer, since counts may add up past any integer's range.
        package var samples: Double
        /// What the thread was doing in those samples, where that was measured.
        package var state: ThreadState?

        package init(parent: Int32, frame: Frame, samples: Double) {
            self.parent = parent
            self.frame = frame
            self.samples = samples
        }
    }

    /// The deepest stack that any reader accepts.
    package static let depthLimit: Int = 50_000

    package var nodes: [Node]

    package init(nodes: [Node] = []) {
        self.nodes = nodes
    }

    /// A single stack.
    package init(innermostFirst frames: [Frame], samples: Double = 1) {
        nodes = frames.reversed().enumerated().map { index, frame in
            Node(parent: Int32(index - 1), frame: frame, samples: index == frames.count - 1 ? samples : 0)
        }
    }

    package var samples: Double { nodes.reduce(0) { $0 + $1.samples } }

    /// Adds the other tree's roots beside this one's.
    package mutating func append(_ other: CallTree) {
        let shift = Int32(nodes.count)
        nodes += other.nodes.map { node in
            var moved = node
            if node.parent >= 0 { moved.parent += shift }
            return moved
        }
    }

    /// The path that follows the heaviest callee at each step, innermost first.
    /// It ends where a frame's own samples outweigh each of its callees.
    package var heaviestPath: [Frame] {
        // Slot 0 stands for the parent of all roots.
        var totals = [0] + nodes.map(\.samples)
        var heaviest = [Int](repeating: 0, count: totals.count)
        for slot in totals.indices.dropFirst().reversed() {
            let parent = Int(nodes[slot - 1].parent) + 1
            totals[parent] += totals[slot]
            if heaviest[parent] == 0 || totals[slot] >= totals[heaviest[parent]] { heaviest[parent] = slot }
        }
        var path: [Frame] = []
        var slot = heaviest[0]
        while slot != 0 {
            path.append(nodes[slot - 1].frame)
            slot = totals[heaviest[slot]] < nodes[slot - 1].samples ? 0 : heaviest[slot]
        }
        return path.reversed()
    }
}
