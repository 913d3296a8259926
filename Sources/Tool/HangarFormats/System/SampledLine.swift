import HangarModel

/// A line of an indented call tree, as spindump, the resource reports and `sample` write it.
struct SampledLine {
    /// Where its count starts, which says whose callee it is.
    let column: Int
    let count: Double
    /// The rest of the line, after its count of samples.
    let text: Line
    /// Kernel frames are marked with a star. The app cannot have symbols for them, nor change them.
    let isKernel: Bool

    init?(_ line: Line) {
        let rest: Line = line.drop { $0.isSpace || "+!:|*".utf8.contains($0) }
        let digits: Line = rest.firstWord
        guard digits.allSatisfy(\.isDigit), let count = digits.number, digits.endIndex < rest.endIndex else {
            return nil
        }
        column = rest.startIndex - line.startIndex
        self.count = Double(count)
        text = rest[digits.endIndex...].trimmed
        isKernel = line[..<rest.startIndex].last == UInt8(ascii: "*")
    }

    /// Nil for the kernel's frames, and for remarks such as `<Kernel mode>`.
    func frame(in images: ImageList) -> WrittenFrame? {
        let bracket: (before: Line, after: Line)? = text.cut(atLast: "[0x")
        guard !isKernel, bracket != nil || text.last == UInt8(ascii: ")") else { return nil }
        let head: Line = bracket?.before.trimmed ?? text
        let address: UInt64? = bracket.flatMap {
            UInt64($0.after.prefix(17).prefix { !",]".utf8.contains($0) }.string, radix: 16)
        }
        // `sample`: name (in image) + distance [address] file:line, or ??? (in image) load address 0x1000 + 0x2c.
        if let (function, rest) = head.cut(atLast: " (in "), let (image, tail) = rest.cut(atLast: ")") {
            let number: UInt64? = tail.sum?.number
            var frame: WrittenFrame = images.frame(at: address, name: image, offset: tail.has("load") ? number : nil)
            frame.name(function, distance: number, place: bracket?.after.cut(at: "]")?.after.trimmed)
            return frame
        }
        // The others: name + distance (file:line in image + offset) [address].
        guard let (before, inside) = head.lastBrackets, before.last?.isSpace ?? true else {
            return images.frame(at: address, name: [], offset: nil)
        }
        let located: Line = inside.sum?.name ?? inside
        let source: (before: Line, after: Line)? = located.cut(at: " in ").flatMap { $0.before.has(":") ? $0 : nil }
        var frame: WrittenFrame = images.frame(at: address, name: source?.after ?? located, offset: inside.sum?.number)
        frame.name(before.sum?.name ?? before, distance: before.sum?.number, place: source?.before)
        return frame
    }
}

extension WrittenThread {
    /// Nil if callees outweigh their callers or roots the `total`, as they do once the indentation is lost.
    /// `states` is told of the samples that end in each line, and says what the thread was doing in them.
    init?(
        name: String?, tree lines: [SampledLine], total: Double?, in images: ImageList, states: inout SampledStates
    ) throws(ReadError) {
        self.init(name: name)
        // Where every line has all the samples there is one stack, however it is indented.
        let isOneStack = lines.allSatisfy { $0.count == total }
        var open = [OpenLine(line: nil, left: total ?? .infinity, node: -1, isInFault: false)]
        for line in lines {
            while !isOneStack, open[open.count - 1].line?.column ?? -1 >= line.column {
                close(open.removeLast(), states: &states)
            }
            guard open.count <= CallTree.depthLimit else { throw .tooDeep }
            open[open.count - 1].left -= line.count
            let caller = open[open.count - 1]
            guard caller.left >= 0 else { return nil }
            var node = caller.node
            if let frame = line.frame(in: images) ?? (node < 0 ? WrittenFrame() : nil) {
                if node >= 0 { nodes[node].samples -= line.count }
                nodes.append(Node(parent: node, frame: frame, samples: line.count))
                node = nodes.count - 1
            }
            let isInFault = line.isKernel && (caller.isInFault || line.text.has(prefix: "vm_fault"))
            open.append(OpenLine(line: line, left: line.count, node: node, isInFault: isInFault))
        }
        for rest in open.reversed() { close(rest, states: &states) }
    }

    /// A line whose callees are still being read.
    private struct OpenLine {
        let line: SampledLine?
        /// Its samples that no callee has taken.
        var left: Double
        /// The innermost frame outside the kernel.
        let node: Int
        let isInFault: Bool
    }

    private mutating func close(_ ended: OpenLine, states: inout SampledStates) {
        guard let line = ended.line, ended.left > 0,
            let state = states.state(of: ended.left, endingIn: line, isInFault: ended.isInFault)
        else { return }
        nodes[ended.node].states[state, default: 0] += ended.left
    }

    /// From a "Heaviest stack" alone. Samples that leave it above its innermost app frame may be any function's,
    /// so they are left out.
    init(heaviest lines: [SampledLine], of process: String?, in images: ImageList) throws(ReadError) {
        let path: [(frame: WrittenFrame, count: Double)] = lines.compactMap { line in
            line.frame(in: images).map { ($0, line.count) }
        }
        try self.init(innermostFirst: path.reversed().map(\.frame))
        let own: Int? = path.lastIndex {
            $0.frame.binary.name == process || $0.frame.binary.id != nil && !$0.frame.binary.isInSystemPlace
        }
        // All of them end in the last frame, so that the path shows whole.
        if !path.isEmpty { nodes[path.count - 1].samples = path[own ?? 0].count }
    }
}
