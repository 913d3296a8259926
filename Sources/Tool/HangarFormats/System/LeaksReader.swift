import HangarFiles
import HangarModel

/// Reads what `leaks` prints: a header as a crash report has, and then a tree of objects for each leak or cycle. With
/// `MallocStackLogging`, the stack that allocated them comes before their trees.
final class LeaksReader: FormatReader {
    /// The leaks that have the same objects and the same stack.
    private struct Root: Hashable {
        let isCycle: Bool
        /// The types in a cycle, in their order, or the one type that leaked.
        var types: [String]
        /// Which of the listing's stacks allocated it.
        let stack: Int?

        /// The same whichever of a cycle's objects comes first.
        var title: String {
            isCycle ? "a cycle of \(types.sorted().joined(separator: " and "))" : "a leaked \(types[0])"
        }
    }

    private static let mark: String = "leaks Report Version"
    private static let totalMark: String = " total leaked bytes"
    private static let mostTypesInCycle: Int = 6

    func recognises(file head: UnsafeRawBufferPointer) -> Bool {
        PlainText.starts(head, withOneOf: [Self.mark, Self.totalMark])
    }

    func read(file: ByteStream, keepsText: Bool) -> [ReadResult]? {
        let lines: [Line]
        do { lines = try PlainText.lines(of: file) } catch { return [.rejected(error)] }
        let runs = Self.runs(in: lines)
        let leaking = runs.filter { run in !run.contains { $0.has(" 0" + Self.totalMark) } }
        return (leaking.isEmpty ? Array(runs.prefix(1)) : leaking).map { run in
            ReadResult { warnings throws(ReadError) in
                var report = try Self.report(in: run, warnings: &warnings)
                if keepsText { report.text = Array(run.joined(separator: "\n".utf8)) }
                return report
            }
        }
    }

    /// Each run has one total. The next begins with the first line of a header after that.
    private static func runs(in lines: [Line]) -> [[Line]] {
        var runs: [[Line]] = [[]]
        var hasTotal = false
        for line in lines {
            let isTotal = line.has(totalMark)
            if hasTotal, isTotal || line.trimmed.has(prefix: "Process:") || line.has(mark) {
                runs.append([])
                hasTotal = false
            }
            runs[runs.count - 1].append(line)
            hasTotal = hasTotal || isTotal
        }
        return runs
    }

    private static func report(in lines: [Line], warnings: inout [String]) throws(ReadError) -> Report {
        var identity = Identity()
        identity.add(Fields(lines.prefix(200)), mayPutBuildFirst: false)
        let total = lines.lazy.compactMap { $0.cut(at: totalMark)?.before.cut(atLast: " ")?.after.number }
            .first
        guard total != 0 else { throw .otherReport("a run of leaks that found none") }
        let (roots, stacks) = listing(in: lines)
        guard !roots.isEmpty else { throw .badPayload("is a run of leaks that lists none, so it may be cut off") }
        // Sizes past a kilobyte are rounded to three digits.
        if let total, abs(roots.reduce(0) { $0 + $1.bytes } / Double(total) - 1) > 0.01 {
            warnings.append(
                "lists other leaks than the \(total) bytes that it states, so it may be cut off or reflowed")
        }

        let images = ImageList(lines: lines.drop { !$0.trimmed.has(prefix: "Binary Images") }, of: identity)
        var sizes: [Root: Double] = [:]
        var order: [Root] = []
        for (root, bytes) in roots {
            if sizes[root] == nil { order.append(root) }
            sizes[root, default: 0] += bytes
        }
        var budget = lines.count * 8
        let events = try order.map { root throws(ReadError) in
            let stack = root.stack.map { stacks[$0] } ?? []
            budget -= stack.count
            guard budget >= 0 else { throw .badPayload("lists far more kinds of leak under one stack than leaks does") }
            var event = identity.event(.leak)
            event.statedWeight = sizes[root]
            event.setStacks([
                try WrittenThread(innermostFirst: frames(of: root, stack, images: images, identity: identity))
            ])
            event.blamedThread = 0
            event.particulars?.messages = [
                root.isCycle ? "A cycle of \(root.types.joined(separator: " and "))" : "A leaked \(root.types[0])"
            ]
            return event
        }
        identity.incident = lines.first { $0.has("ROOT ") }?.string
        return identity.report(events)
    }

    /// Without a stack, the objects' types stand in for a function, so that the leak has a cause and an id.
    private static func frames(of root: Root, _ stack: [Line], images: ImageList, identity: Identity) -> [WrittenFrame]
    {
        let startsOutermost = stack.first?.firstWord.number ?? 0 > 0
        let frames = CrashFrames.frames(startsOutermost ? stack.reversed() : stack, in: images)
        guard frames.isEmpty else { return frames }
        var frame = WrittenFrame(binary: Binary(name: identity.process ?? "the app", id: nil, place: .app))
        frame.name(root.title, distance: nil)
        return [frame]
    }

    private static func listing(in lines: [Line]) -> (roots: [(root: Root, bytes: Double)], stacks: [[Line]]) {
        var roots: [(root: Root, bytes: Double)] = []
        var stacks: [[Line]] = []
        var isInStack = false
        var rootIndent: Int?
        for line in lines {
            let text = line.trimmed
            if text.has(prefix: "STACK OF ") {
                stacks.append([])
                isInStack = true
                rootIndent = nil
            } else if let (before, after) = text.cut(at: "ROOT CYCLE: ") ?? text.cut(at: "ROOT LEAK: ") {
                isInStack = false
                let indent = text.startIndex - line.startIndex
                let type = type(in: after)
                if let rootIndent, indent > rootIndent || before.has("-->") {
                    let known = roots[roots.count - 1].root.types
                    if !known.contains(type), known.count < mostTypesInCycle {
                        roots[roots.count - 1].root.types.append(type)
                    }
                } else if let bytes = before.cut(at: "(")?.after.bytes(base: 1024) {
                    roots.append(
                        (Root(isCycle: text.has("ROOT CYCLE: "), types: [type], stack: stacks.indices.last), bytes))
                    rootIndent = indent
                }
            } else if isInStack, CrashFrames.columns(of: text) != nil {
                stacks[stacks.count - 1].append(withPlaceInBrackets(text))
            }
        }
        return (roots, stacks)
    }

    /// A frame's line as a crash report has it. `leaks` ends one with `+ 64  Pantry.swift:33`.
    private static func withPlaceInBrackets(_ line: Line) -> Line {
        guard let (before, place) = line.cut(atLast: "  "), before.sum != nil else { return line }
        return before + " (".utf8 + place + ")".utf8
    }

    /// From `<Shelf 0x600000001000> [32]`, or `0x600000001000 [32]` for a block with no type.
    private static func type(in text: Line) -> String {
        guard text.has(prefix: "<"), let name = text.dropFirst().cut(at: " 0x")?.before, !name.isEmpty else {
            return "block"
        }
        return name.prefix(200).string
    }
}
