import HangarModel

/// Every distinct stack of labels, stored once. A node is numbered after its parent, and -1 stands for none.
struct StackTrie {
    private var nodes = RowInterner<SIMD2<Int32>>()

    var count: Int { nodes.rows.count }

    func parent(of node: Int32) -> Int32 { nodes[node].x }
    func label(of node: Int32) -> Int32 { nodes[node].y >> 1 }

    /// Whether this is the framework to which the entry point, or an event hook, handed the thread.
    func startsEventLoop(_ node: Int32) -> Bool { nodes[node].y & 1 == 1 }

    /// The nodes from a leaf outwards, short of `top`. It stops after 256, which bounds the work on a runaway stack.
    func path(from leaf: Int32, below top: Int32) -> some Sequence<Int32> {
        sequence(first: leaf) { $0 < 0 ? nil : parent(of: $0) }.lazy.prefix { $0 > top }.prefix(256)
    }

    /// A label that calls itself stays one node.
    mutating func child(of parent: Int32, label: Int32, startsEventLoop: Bool) -> Int32 {
        if parent >= 0, self.label(of: parent) == label { return parent }
        return nodes.number(for: SIMD2(parent, label << 1 | (startsEventLoop ? 1 : 0)))
    }
}
