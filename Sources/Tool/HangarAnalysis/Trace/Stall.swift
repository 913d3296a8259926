import HangarModel

/// A hang or a hitch, joined to what else the recording has for its thread and time.
///
/// - **Running against blocked** is *measured* where there are thread states. Otherwise it is *inferred*: a sample is
///   so much running time, and the rest is blocked or waiting for a CPU. With no samples of that process, or past the
///   end of a profile that was cut off, it is unknown.
/// - **A hitch runs from when its frame was due.** The work began a frame or two earlier, so the samples of a short
///   hitch may show the next frame. Rows with the same display and swap id are one hitch. Where two stalls of a thread
///   overlap, the shared time goes to the first.
/// - Samples outside hangs are the `profile` kind, for each process and over all its threads. Those of `cpu-profile`
///   count by their cycles; in a hang, each stands for the gap since the one before, up to 2 ms.
package struct Stall: Sendable {
    package let span: Span
    package let process: String?
    /// The recorder's word for a hang, or its guess at a hitch's reason.
    package let note: String?
    /// How many samples fell in it. Nil where its process was not sampled at that time, which is not the same as zero.
    package let samples: Int?
    /// The seconds that have a stack, from a sample or a system call. The causes' shares are of these.
    package let explained: Double
    package let causes: [FunctionShare]
    /// The innermost function with the most of that time, whoever's it is.
    package let innermost: String?
    package let states: StateTotals?
    package let calls: [CallTotal]
    /// The updates that began in it, and the time they took.
    package let updates: (count: Int, seconds: Double)?
}

/// Joins stalls to the rest of a recording. They must come by thread and start.
struct StallJoiner {
    private let recording: Recording
    private let names: StackNames
    /// For each sampled process, the time up to which it would have had samples if it ran.
    private let sampledUntil: [Int32: Nanoseconds]
    /// Where stalls overlap, as the hitches of two displays can, the time goes to the first.
    private var coverage = Coverage()
    /// The pieces of every stall that has been joined so far.
    private(set) var pieces: [Piece] = []

    init(_ recording: Recording, names: StackNames) {
        self.recording = recording
        self.names = names
        let isWhole: Bool = recording.table(of: .samples)?.isWhole ?? false
        var until: [Int32: Nanoseconds] = [:]
        for thread in 0..<Int32(recording.threads.count) {
            guard let last = recording.samples.all(on: thread).last else { continue }
            let process: Int32 = recording.process(of: thread)
            until[process] = isWhole ? .max : max(until[process] ?? 0, last.time)
        }
        sampledUntil = until
    }

    mutating func stall(_ whole: Span, on thread: Int32, of process: Int32, note: Recording.Text) -> Stall {
        let span: Span = coverage.add(whole, on: thread)
        let isJoined: Bool = thread >= 0 && span.duration > 0
        let isSampled: Bool = isJoined && sampledUntil[process] ?? -1 >= span.end
        let sampled: [Piece] = recording.sampled(in: span, on: thread)
        let all: [Piece] = sampled + recording.waits(in: span, on: thread)
        pieces += all
        let updates: ArraySlice<Recording.Update> = isJoined ? recording.updates.starting(in: span, on: thread) : []
        let leaves: [(frame: Int32, weight: Double)] = all.filter { $0.stack >= 0 }.map {
            (recording.stacks.frame(of: $0.stack), Double($0.length))
        }
        return Stall(
            span: whole, process: recording.name(ofProcess: process), note: recording[note],
            samples: isSampled || !sampled.isEmpty ? sampled.count : nil,
            explained: min(all.seconds, span.duration.seconds), causes: names.blame(all),
            innermost: names.innermost(of: leaves).first?.item,
            states: StateTotals(isJoined ? recording.states.overlapping(span, on: thread) : [], in: span)
                ?? (isSampled ? StateTotals(inferredFrom: sampled, in: span) : nil),
            calls: CallTotal.all(
                isJoined ? recording.calls.overlapping(span, on: thread) : [], in: span, of: recording, names: names),
            updates: isJoined && !recording.updates.isEmpty ? (updates.count, updates.elapsed) : nil)
    }
}

extension StackNames {
    /// These frames' functions, heaviest first.
    func innermost(of frames: some Sequence<(frame: Int32, weight: Double)>) -> [Portion<String>] {
        var byFrame: [Int32: Double] = [:]
        for (frame, weight) in frames { byFrame[frame, default: 0] += weight }
        var byTitle: [String: Double] = [:]
        for (frame, weight) in byFrame { byTitle[frame < 0 ? "no stack" : title(ofFrame: frame), default: 0] += weight }
        let total: Double = byTitle.values.reduce(0, +)
        return byTitle.filter { $0.value > 0 }.sorted { ($1.value, $0.key) < ($0.value, $1.key) }.map {
            Portion(item: $0.key, share: $0.value / total)
        }
    }
}
