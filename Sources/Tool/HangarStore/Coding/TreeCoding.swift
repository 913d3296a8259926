import HangarModel

/// How many binaries and names an event has for its frames to point to.
typealias FrameBounds = (binaries: Int, names: Int)

extension Packer {
    /// The three bits below a frame's binary say whether a name, a state and an offset follow.
    mutating func tree(_ tree: CallTree) {
        count(tree.nodes.count)
        for (index, node) in tree.nodes.enumerated() {
            let frame = node.frame
            let marks = (frame.name < 0 ? 0 : 4) | (node.state == nil ? 0 : 2) | (frame.offset == nil ? 0 : 1)
            count(index - Int(node.parent))
            count(Int(frame.binary) << 3 | marks)
            if let offset = frame.offset { whole(offset) }
            number(node.samples)
            if let state = node.state { code(state) }
            if frame.name >= 0 { count(Int(frame.name)) }
        }
    }
}

extension Unpacker {
    mutating func tree(within bounds: FrameBounds) -> CallTree {
        let length = length()
        let nodes: [CallTree.Node] =
            length == 0
            ? []
            : Array(unsafeUninitializedCapacity: length) { nodes, filled in
                for index in 0..<length {
                    let back = whole()
                    let binary = whole()
                    require(back >= 1 && back <= index &+ 1 && binary >> 3 < bounds.binaries)
                    let frame = Frame(
                        binary: Int32(truncatingIfNeeded: binary >> 3), offset: binary & 1 == 1 ? whole() : nil)
                    let parent = Int32(truncatingIfNeeded: index) &- Int32(truncatingIfNeeded: back)
                    var node = CallTree.Node(parent: parent, frame: frame, samples: number())
                    if binary & 2 == 2 { node.state = .some(code()) }
                    if binary & 4 == 4 {
                        let name = whole()
                        require(name < bounds.names)
                        node.frame.name = Int32(truncatingIfNeeded: name)
                    }
                    nodes.initializeElement(at: index, to: node)
                }
                filled = length
            }
        return CallTree(nodes: nodes)
    }
}
