import CHangarSystem
import HangarPlatform

/// Turns rows into the lines of HangarMonitor.docc/RecordingFormat.md. A text, binary, stack or thread is defined before its first
/// use, and goes by its number from then on.
struct RowEncoder {
    private struct Node: Hashable {
        let caller: Int
        let address: UInt64
    }

    /// Past this many, definitions are forgotten, and written again under new numbers when they are next needed.
    private static let memoryLimit: Int = 100_000
    private static let textLimit: Int = 500

    private(set) var bytes: [UInt8] = []
    private let start: Double
    private var binaries = BinaryList()
    private var binariesWritten: Int = 0
    private var texts: [String: Int] = [:]
    private var nodes: [Node: Int] = [:]
    private var lanes: [Lane: Int] = [:]
    private var counts: (texts: Int, nodes: Int, lanes: Int) = (0, 0, 0)

    init(origin: ReportFile.Origin, start: Double) {
        self.start = start
        bytes = #"{"hangarRecording":1,"pid":\#(getpid()),"origin":"#.utf8 + Self.json(origin) + "}\n".utf8
    }

    mutating func clear() { bytes.removeAll(keepingCapacity: true) }

    /// Says how far the recording has come, and how many rows have been lost so far.
    mutating func mark(at time: Double, lost: Int, isEnd: Bool) { line(isEnd ? "end" : "mark", moment(time), lost) }

    mutating func add(_ row: RecordingRow) {
        switch row {
        case .name(let thread, let name): line("name", number(of: .thread(thread)), number(of: name))
        case .sample(let lane, let time, let weight, let stack):
            line("sample", number(of: lane), moment(time), nanoseconds(weight), number(of: stack))
        case .state(let lane, let span, let state, let call, let stack):
            line(
                "state", number(of: lane), moment(span.lowerBound), moment(span.upperBound), number(of: state.rawValue),
                number(of: call?.name), number(of: call?.target), number(of: stack))
        case .watching(let isWatching, let time): line("watching", moment(time), isWatching ? 1 : 0)
        case .hang(let lane, let span):
            line("hang", lane.map { number(of: $0) } ?? -1, moment(span.lowerBound), moment(span.upperBound))
        case .frame(let lane, let time, let length, let late, let label):
            line("frame", number(of: lane), moment(time), nanoseconds(length), nanoseconds(late), number(of: label))
        case .signpost(let lane, let start, let end, let name, let category):
            line(
                "signpost", number(of: lane), moment(start), end.map(moment) ?? -1, number(of: name),
                number(of: category))
        case .step(let lane, let step): add(step, on: number(of: lane))
        }
    }

    private mutating func add(_ step: UpdateStep, on lane: Int) {
        let (time, end, cause) = (moment(step.start), moment(step.end), step.enclosing ?? -1)
        switch step.what {
        case .action(let name): line("action", lane, time, end, step.id, cause, number(of: name))
        case .write(let stack): line("write", lane, time, step.id, cause, number(of: stack))
        case .update(let update):
            line(
                "update", lane, time, end, step.id, cause, number(of: update.name),
                number(of: update.kind.word.rawValue),
                number(of: update.outcome.rawValue), update.isFirst ? 1 : 0, more: update.writes)
        }
    }

    private func moment(_ time: Double) -> Int { nanoseconds(time - start) }

    private func nanoseconds(_ seconds: Double) -> Int { Int(clamping: Int64(min(max(seconds * 1e9, 0), 0x1p53))) }

    private mutating func number(of text: String?) -> Int {
        guard let text else { return -1 }
        if let known = texts[text] { return known }
        if texts.count > Self.memoryLimit { texts = [:] }
        bytes += Self.json(["text", String(text.unicodeScalars.prefix(Self.textLimit))]) + "\n".utf8
        texts[text] = counts.texts
        counts.texts += 1
        return counts.texts - 1
    }

    private mutating func number(of lane: Lane) -> Int {
        if let known = lanes[lane] { return known }
        if lanes.count > Self.memoryLimit { lanes = lanes.filter { $0.key == .main } }
        if case .thread(let id) = lane { line("thread", Int(truncatingIfNeeded: id)) } else { line("thread", -1) }
        lanes[lane] = counts.lanes
        counts.lanes += 1
        return counts.lanes - 1
    }

    private mutating func number(of stack: [UInt64]) -> Int {
        if nodes.count > Self.memoryLimit { nodes = [:] }
        return stack.reversed().reduce(-1) { caller, address in
            let node = Node(caller: caller, address: address)
            if let known = nodes[node] { return known }
            let frame = binaries.frame(at: address)
            for binary in binaries.binaries[binariesWritten...] {
                line("binary", number(of: binary.name), number(of: binary.id), binary.isSystem ? 1 : 0)
            }
            binariesWritten = binaries.binaries.count
            line("stack", caller, frame.binary, Int(clamping: frame.offset))
            nodes[node] = counts.nodes
            counts.nodes += 1
            return counts.nodes - 1
        }
    }

    private mutating func line(_ type: String, _ numbers: Int..., more: [Int] = []) {
        bytes += #"[""#.utf8
        bytes += type.utf8
        bytes.append(UInt8(ascii: "\""))
        for number in numbers + more {
            bytes.append(UInt8(ascii: ","))
            bytes += String(number).utf8
        }
        bytes += "]\n".utf8
    }

    private static func json(_ value: some Encodable) -> [UInt8] { Array((try? JSONEncoder().encode(value)) ?? Data()) }
}
