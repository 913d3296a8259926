/// One thread's `callStackRootFrames`.
struct FrameTree: Sendable {
    struct Node: Sendable {
        let frame: Frame
        /// Inclusive: every sample that passed through the frame.
        var sampleCount: Int = 0
        var children: [Int] = []
    }

    private(set) var nodes: [Node] = []
    private(set) var roots: [Int] = []

    init() {}

    /// A crashed process's thread: the innermost frame is the root, and callers keep their return addresses.
    init(stoppedAt stack: [Frame]) {
        insert(stack.reversed(), count: 1)
    }

    /// Adds samples: the outermost frame is the root, and a caller's offset is its return address less 1.
    mutating func addSamples(_ count: Int, of stack: [Frame]) {
        var adjusted = stack
        for index: Int in adjusted.indices.dropLast() { adjusted[index].offset -= 1 }
        insert(adjusted, count: count)
    }

    private mutating func insert(_ frames: [Frame], count: Int) {
        var parent: Int?
        for frame in frames {
            let node = child(of: parent, at: frame)
            nodes[node].sampleCount += count
            parent = node
        }
    }

    private mutating func child(of parent: Int?, at frame: Frame) -> Int {
        if let known = (parent.map { nodes[$0].children } ?? roots).first(where: { nodes[$0].frame == frame }) {
            return known
        }
        if let parent { nodes[parent].children.append(nodes.count) } else { roots.append(nodes.count) }
        nodes.append(Node(frame: frame))
        return nodes.count - 1
    }
}

struct Frame: Equatable, Sendable {
    /// Nil for the app.
    let library: SystemLibrary?
    var offset: Int
}

extension Frame {
    /// A return address in a run of system frames. The same arguments always give the same one.
    init(in library: SystemLibrary, key: UInt64, level: Int, call: Int, on system: SystemVersion) {
        let headerSize = 0x1000
        let instructionSize = 4
        let hash = SeededRandom.hash(key, system.rawValue << 32 | level << 16 | call)
        self.init(
            library: library,
            offset: headerSize + Int(hash % UInt64(library.textSize / instructionSize)) * instructionSize)
    }
}
