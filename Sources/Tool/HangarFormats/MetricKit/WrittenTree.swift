import HangarModel

// MetricKit's trees have no fixed direction: a crash starts at its innermost frame, and a hang at its outermost. So a
// tree is first read as it stands, without recursion, and WrittenTree+Order.swift then decides which end is the root.

/// A `callStackTree` of either format as it was written, before anything is known about which end is its root.
struct WrittenTree {
    struct Node {
        let parent: Int32
        let frame: Frame
        /// The samples that passed through the frame.
        let count: Double?
    }

    /// Each thread's nodes in the order of a walk that goes down before it goes across.
    private(set) var threads: [[Node]] = []
    private(set) var binaries: [Binary] = []
    private(set) var attributedThread: Int?
    let isPerThread: Bool
    /// Whether the stacks are plain lists, innermost first, as OpenTelemetry's SDK rewrites them.
    private(set) var isFlat: Bool = false

    private struct WrittenBinary: Hashable {
        var uuid: JSONValue.Text?
        var name: JSONValue.Text?
    }

    private var binaryIndexes: [WrittenBinary: Int32] = [:]
    private var lastBinary: (written: WrittenBinary, index: Int32)?
    private var outsideSharedCache: [Int] = []
    private var namesByID: [BuildID: String] = [:]

    /// The list of stacks, if this is a tree.
    static func stacks(of tree: JSONValue) -> JSONValue? {
        (tree["callStacks"] ?? tree["callStackThreads"]).flatMap { $0.isArray ? $0 : nil }
    }

    /// An event with no tree is still an event, so a missing one reads as empty.
    init(_ tree: JSONValue?) throws(ReadError) {
        isPerThread = tree?["callStackPerThread"]?.isTrue ?? false
        guard let tree else { return }
        guard let stacks = Self.stacks(of: tree) else {
            throw .badPayload("has a call stack tree with no list of stacks")
        }
        for entry in tree["binaryInfo"].map({ Array($0.items) }) ?? [] {
            if let id = entry["uuid"]?.text.flatMap({ BuildID(hex: $0.bytes) }) {
                namesByID[id] = entry["name"]?.string
            }
        }
        for stack in stacks.items {
            if attributedThread == nil, stack["threadAttributed"]?.isTrue == true { attributedThread = threads.count }
            threads.append(try nodes(of: stack))
        }
        markAppBinaries()
        // A frame may lack the name that another frame of its binary has.
        guard binaries.contains(where: { $0.name == nil }) else { return }
        let named: [BuildID?: Binary] = Dictionary(binaries.filter { $0.name != nil }.map { ($0.id, $0) }) { first, _ in
            first
        }
        binaries = binaries.map { $0.name == nil && $0.id != nil ? named[$0.id] ?? $0 : $0 }
    }

    /// For a tree of MetricKit's that another SDK has rewritten. Each node comes after its parent.
    init(threads: [[Node]], binaries: [Binary]) {
        self.threads = threads
        self.binaries = binaries
        isPerThread = false
    }

    private mutating func nodes(of stack: JSONValue) throws(ReadError) -> [Node] {
        if let roots = stack["callStackRootFrames"] ?? stack["rootFrames"] { return try nodes(under: roots) }
        guard let list = stack["callStackFrames"] else {
            let hasOtherList = stack.members.contains { $0.value.items.contains { _ in true } }
            if hasOtherList { throw .badPayload("has a stack whose frames are under a key that is new to Hangar") }
            return []
        }
        isFlat = true
        var nodes: [Node] = []
        for frame in list.items {
            guard nodes.count < CallTree.depthLimit else { throw .tooDeep }
            nodes.append(try read(frame, parent: Int32(nodes.count - 1)).0)
        }
        return nodes
    }

    /// An address outside the shared cache tells only where the report has others inside it.
    private mutating func markAppBinaries() {
        guard binaries.contains(where: \.isInSystemPlace) else { return }
        for index in outsideSharedCache { binaries[index].place = .app }
    }

    private mutating func nodes(under roots: JSONValue) throws(ReadError) -> [Node] {
        var nodes: [Node] = []
        // A frame takes about 14 words of the tape.
        nodes.reserveCapacity((roots.following.index - roots.index) / 14)
        var level: (frames: JSONValue.Items, parent: Int32) = (roots.items, -1)
        var outer: [(frames: JSONValue.Items, parent: Int32)] = []
        outer.reserveCapacity(min(nodes.capacity, 128))
        while true {
            guard let frame = level.frames.next() else {
                guard let resumed = outer.popLast() else { return nodes }
                level = resumed
                continue
            }
            guard outer.count < CallTree.depthLimit else { throw .tooDeep }
            let (node, callees): (Node, JSONValue?) = try read(frame, parent: level.parent)
            nodes.append(node)
            if let callees {
                outer.append(level)
                level = (callees.items, Int32(nodes.count - 1))
            }
        }
    }

    private mutating func read(_ frame: JSONValue, parent: Int32) throws(ReadError) -> (Node, subFrames: JSONValue?) {
        guard frame.isObject else { throw .badPayload("has a frame that is not an object") }
        var binary = WrittenBinary()
        var offset: UInt64?
        var address: UInt64?
        var count: Double?
        var subFrames: JSONValue?
        for (key, value) in frame.members where !value.isNull {
            switch key {
            case "binaryUUID": binary.uuid = value.text
            case "binaryName": binary.name = value.text
            case "offsetIntoBinaryTextSegment", "offsetAddress": offset = value.unsigned
            case "address": address = value.unsigned
            case "subFrames": subFrames = value
            case "sampleCount":
                count = value.unsigned.map { Double($0) }
                if count == nil { throw .badPayload("has a sampleCount that is not a whole number from 0 up") }
            default: break
            }
        }
        // Crashes from iOS 14, iOS 15 and macOS 12 put the load address where the offset belongs.
        if let field = offset, field >= 1 << 32 {
            offset = address.flatMap { field % 4096 == 0 && field <= $0 ? $0 - field : nil }
        }
        let place = Frame(binary: index(of: binary, seenAt: address), offset: offset)
        return (Node(parent: parent, frame: place, count: count), subFrames)
    }

    private mutating func index(of written: WrittenBinary, seenAt address: UInt64?) -> Int32 {
        if let lastBinary, lastBinary.written == written { return lastBinary.index }
        let next = Int32(binaries.count)
        let index: Int32 = binaryIndexes[written] ?? next
        if index == next {
            binaryIndexes[written] = next
            let id: BuildID? = written.uuid.flatMap { BuildID(hex: $0.bytes) }
            let name: String? = written.name.flatMap { $0.bytes.isEmpty ? nil : $0.string }
            let isShared: Bool? = address.map(Self.isInSharedRegion)
            if isShared == false, (address ?? 0) < Self.sharedRegions[0].lowerBound {
                outsideSharedCache.append(binaries.count)
            }
            binaries.append(
                Binary(
                    name: name ?? id.flatMap { namesByID[$0] }, id: id == BuildID(high: 0, low: 0) ? nil : id,
                    place: isShared == true ? .system : .unknown))
        }
        lastBinary = (written, index)
        return index
    }

    /// The ranges that XNU keeps for the dyld shared cache, on arm64 and on x86_64.
    private static let sharedRegions: [Range<UInt64>] = [
        0x1_8000_0000..<0x3_0000_0000, 0x7ff8_0000_0000..<0x8000_0000_0000,
    ]

    static func isInSharedRegion(_ address: UInt64) -> Bool { sharedRegions.contains { $0.contains(address) } }
}
