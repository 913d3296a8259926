import HangarModel

extension Event {
    mutating func setStacks(_ written: [WrittenThread], exception: WrittenThread? = nil) {
        var table = FrameTable(for: written + (exception.map { [$0] } ?? []))
        threads = written.map { table.tree(of: $0) }
        particulars?.threadNames = written.map(\.name)
        particulars?.exceptionStack = exception.map { table.tree(of: $0) }
        binaries = table.binaries
        names = table.names
        if binaries.contains(where: \.isOfDebugBuild) { context.release.channel = .development }
    }
}

/// Numbers the binaries and names of one report, takes 1 off callers' addresses, and drops the names that are wrong.
///
/// With no debug information the system gives the nearest symbol before an address, which in a stripped binary is
/// some other function's.
private struct FrameTable {
    private(set) var binaries: [Binary] = []
    private(set) var names: [CarriedName] = []
    private var binaryNumbers: [Binary: Int32] = [:]
    private var nameNumbers: [CarriedName: Int32] = [:]
    private var stripped: Set<Binary> = []

    /// No function is taken to be longer than this.
    private static let longestFunction: UInt64 = 256 << 10
    /// In a binary that is shown to be stripped, a name is believed only this near to its symbol.
    private static let nearEnough: UInt64 = 256

    init(for threads: [WrittenThread]) {
        for node in threads.lazy.flatMap(\.nodes)
        where !node.frame.binary.isInSystemPlace
            && (node.frame.showsStripping || Self.isBeyond(Self.longestFunction, node.frame))
        {
            stripped.insert(node.frame.binary)
        }
    }

    mutating func tree(of thread: WrittenThread) -> CallTree {
        let callers = Set<Int>(thread.nodes.map(\.parent))
        var nodes = thread.nodes.enumerated().map { index, node in
            let isCaller = callers.contains(index) && !node.frame.isResumePoint && !node.frame.isExact
            return CallTree.Node(
                parent: Int32(node.parent), frame: frame(node.frame, isCaller: isCaller), samples: node.samples)
        }
        // A node has one state, so a frame that was seen in several gets a twin for each further one.
        for (index, written) in thread.nodes.enumerated() where !written.states.isEmpty {
            for state in ThreadState.allCases {
                guard let samples = written.states[state] else { continue }
                if samples == nodes[index].samples {
                    nodes[index].state = state
                } else {
                    nodes[index].samples -= samples
                    nodes.append(
                        CallTree.Node(parent: nodes[index].parent, frame: nodes[index].frame, samples: samples))
                    nodes[nodes.count - 1].state = state
                }
            }
        }
        return CallTree(nodes: nodes)
    }

    private mutating func frame(_ written: WrittenFrame, isCaller: Bool) -> Frame {
        let back: UInt64 = isCaller ? 1 : 0
        var frame = Frame(
            binary: Self.number(of: written.binary, in: &binaries, &binaryNumbers),
            offset: written.offset.map { $0 - min($0, back) })
        // After a call that never returns, the return address is the start of the next function.
        let namesNextFunction: Bool = isCaller && written.distance == 0 && written.symbols.last?.line == nil
        let reach: UInt64 = stripped.contains(written.binary) ? Self.nearEnough : Self.longestFunction
        guard !written.symbols.isEmpty, !namesNextFunction, !Self.isBeyond(reach, written) else { return frame }
        let name = CarriedName(
            symbols: written.symbols, distance: written.distance.flatMap { $0 >= back ? $0 - back : nil })
        frame.name = Self.number(of: name, in: &names, &nameNumbers)
        return frame
    }

    private static func isBeyond(_ reach: UInt64, _ frame: WrittenFrame) -> Bool {
        frame.distance ?? 0 > reach && frame.symbols.allSatisfy { $0.file == nil }
    }

    private static func number<Value>(of value: Value, in list: inout [Value], _ numbers: inout [Value: Int32]) -> Int32
    {
        if let known = numbers[value] { return known }
        numbers[value] = Int32(list.count)
        list.append(value)
        return Int32(list.count - 1)
    }
}
