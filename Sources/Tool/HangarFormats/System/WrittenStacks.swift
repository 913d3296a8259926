import HangarModel

/// A frame as a system report has it: with nothing taken off its address, and with whatever name it was given.
struct WrittenFrame {
    /// The most functions that are joined into one frame as inlined into each other.
    static let inlineLimit: Int = 64

    var binary: Binary
    var offset: UInt64?
    /// Innermost first.
    var symbols: [Symbol] = []
    /// From the start of the outermost of them.
    var distance: UInt64?
    /// Whether its address is to be looked up as it is, even in a caller: it is no return address, or has had 1 taken off.
    var isExact: Bool = false
    /// Whether the name that it was given is one that only a stripped binary has.
    private(set) var showsStripping: Bool = false

    init(binary: Binary = Binary(name: nil, id: nil), offset: UInt64? = nil) {
        self.binary = binary
        self.offset = offset
    }

    /// Adds the function that the ones so far were inlined into, unless the name only stands in for one.
    mutating func name(_ function: String, distance: UInt64?, file: String? = nil, line: Int? = nil) {
        let isPlaceholder: Bool =
            ["", "0", "???", "<redacted>", "<unknown>", "(null)", binary.name].contains(function)
            || function.hasPrefix("0x")
            || function.hasSuffix("_mh_execute_header")
        if function == "<redacted>" || function.hasSuffix("_mh_execute_header") { showsStripping = true }
        guard !isPlaceholder else { return }
        let file: String? = file.flatMap { $0.isEmpty || $0.hasSuffix(">") ? nil : $0 }
        symbols.append(
            Symbol(function: function, file: file, line: line.flatMap { file != nil && $0 > 0 ? $0 : nil }))
        // Some symbolicators write the offset from the image's start here.
        self.distance = distance.flatMap { $0 < offset ?? .max ? $0 : nil }
    }

    /// Whether this is an async caller, whose address is where it will resume and not a return address.
    var isResumePoint: Bool {
        guard distance == 0, let function = symbols.last?.function else { return false }
        return function.contains(" resume partial function for ") || function.isMangledResumePoint
    }

    /// `place` is `File.swift:12`, perhaps with a column after a comma.
    mutating func name(_ function: Line, distance: UInt64?, place: Line?) {
        let parts: (before: Line, after: Line)? = place?.cut(atLast: ":")
        name(
            function.trimmed.string, distance: distance, file: (parts?.before ?? place)?.string,
            line: parts?.after.prefix(while: \.isDigit).number.flatMap(Int.init(exactly:)))
    }
}

/// One thread's stacks, callers before their callees.
struct WrittenThread {
    struct Node {
        let parent: Int
        let frame: WrittenFrame
        var samples: Double
        /// Those of its own samples in which the thread's state was measured.
        var states: [ThreadState: Double] = [:]
    }

    var name: String?
    var nodes: [Node] = []
}

extension WrittenThread {
    init(name: String? = nil, innermostFirst frames: [WrittenFrame]) throws(ReadError) {
        guard frames.count <= CallTree.depthLimit else { throw .tooDeep }
        self.name = name
        nodes = frames.reversed().enumerated().map {
            Node(parent: $0 - 1, frame: $1, samples: $0 == frames.count - 1 ? 1 : 0)
        }
    }

    /// Notes what a thread with one stack was measured to be doing.
    mutating func measure(_ state: ThreadState) {
        if let last = nodes.indices.last { nodes[last].states = [state: nodes[last].samples] }
    }

    /// Turns counts that include the callees' into each frame's own.
    mutating func subtractCallees() {
        var inCallees = [Double](repeating: 0, count: nodes.count)
        for index in nodes.indices.reversed() {
            let total = max(nodes[index].samples, inCallees[index])
            nodes[index].samples = total - inCallees[index]
            if nodes[index].parent >= 0 { inCallees[nodes[index].parent] += total }
        }
    }
}
