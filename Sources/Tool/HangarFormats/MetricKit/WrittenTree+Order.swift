import HangarModel

/// MetricKit writes a crash from the innermost frame out, and everything sampled from the outermost frame in.
extension WrittenTree {
    /// Whether a tree that came with no metadata is a profile and not a crash.
    var looksSampled: Bool {
        let offsets: [UInt64] = threads.joined().compactMap(\.frame.offset)
        return !isPerThread
            || threads.contains { !Self.isChain($0) || $0.contains { $0.count ?? 1 > 1 } || startsInLoader($0) == true }
            || looksLikeARM64 && offsets.contains { $0 % 4 == 3 }
    }

    var crashedThreads: [CallTree] { threads.map(Self.stack) }

    /// `architecture` is the device's, where the report gives it.
    func sampledThreads(architecture: String?, isOrderKnown: Bool) -> [CallTree] {
        let isARM64: Bool = architecture?.hasPrefix("x86") != true && looksLikeARM64
        return threads.map { nodes in
            let isInnermostFirst =
                isFlat ? startsInLoader(nodes) != true : !isOrderKnown && isPlainlyInnermostFirst(nodes)
            guard isInnermostFirst else { return Self.tree(nodes, isARM64: isARM64) }
            let reversed: [Node] = nodes.reversed().enumerated().map {
                Node(parent: Int32($0 - 1), frame: $1.frame, count: nodes[0].count)
            }
            return Self.tree(reversed, isARM64: isARM64)
        }
    }

    /// Every arm64 instruction is at a multiple of 4, and Apple may have taken 1 from that.
    private var looksLikeARM64: Bool {
        threads.allSatisfy { $0.allSatisfy { (($0.frame.offset ?? 0) &+ 1) % 4 < 2 } }
    }

    /// Whether dyld, where the main thread begins, is the first frame or the last; nil if it is both or neither.
    private func startsInLoader(_ nodes: [Node]) -> Bool? {
        guard let first = nodes.first, let last = nodes.last else { return nil }
        let ends: [Bool] = [first, last].map { binaries[Int($0.frame.binary)].isLoader }
        return ends[0] == ends[1] ? nil : ends[0]
    }

    /// The order of hang trees is not documented, so a stack that ends with dyld calling the app overrules it.
    /// Stacks do run into dyld, but from a library, from a thread's start, or with a caller's odd offset at the root.
    private func isPlainlyInnermostFirst(_ nodes: [Node]) -> Bool {
        guard startsInLoader(nodes) == false, Self.isChain(nodes), (nodes[0].frame.offset ?? 0) % 4 != 3 else {
            return false
        }
        let root: Binary = binaries[Int(nodes[0].frame.binary)]
        let entry: Binary? = nodes.reversed().lazy.map { binaries[Int($0.frame.binary)] }.first { !$0.isLoader }
        return root.name != "libsystem_pthread.dylib" && entry?.isInSystemPlace == false
            && entry?.name?.hasPrefix("lib") != true
    }

    private static func isChain(_ nodes: [Node]) -> Bool { nodes.indices.allSatisfy { nodes[$0].parent == $0 - 1 } }

    /// The root is the program counter. Each frame below it is a return address, which lies just past its call.
    private static func stack(_ nodes: [Node]) -> CallTree {
        let frames: [Frame] = nodes.indices.prefix { nodes[$0].parent == $0 - 1 }.map { index in
            var frame: Frame = nodes[index].frame
            if index > 0, let offset = frame.offset, offset > 0 { frame.offset = offset - 1 }
            return frame
        }
        return CallTree(innermostFirst: frames)
    }

    /// Turns counts that include the callees' into each frame's own.
    private static func tree(_ nodes: [Node], isARM64: Bool) -> CallTree {
        var tree = CallTree(
            nodes: nodes.map { CallTree.Node(parent: $0.parent, frame: $0.frame, samples: 0) })
        var inCallees = [Double?](repeating: nil, count: nodes.count)
        for index in nodes.indices.reversed() {
            let below: Double = inCallees[index] ?? 0
            let total: Double = max(nodes[index].count ?? inCallees[index] ?? 1, below)
            tree.nodes[index].samples = total - below
            // Apple has taken 1 from sampled callers wherever that could be checked. An even offset shows it has not.
            if isARM64, inCallees[index] != nil, let offset = nodes[index].frame.offset, offset > 0, offset % 4 == 0 {
                tree.nodes[index].frame.offset = offset - 1
            }
            let parent = Int(nodes[index].parent)
            if parent >= 0 { inCallees[parent] = (inCallees[parent] ?? 0) + total }
        }
        return tree
    }
}
