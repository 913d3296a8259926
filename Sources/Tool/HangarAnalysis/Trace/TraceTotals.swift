import HangarModel

/// The system calls of one name.
package struct CallTotal: Sendable {
    package let name: String
    package let count: Int
    package let seconds: Double
    package let longest: Double
    /// The part that was on a main thread.
    package let mainThreadSeconds: Double
    /// The file, and the app function, with the most of the time.
    package let target: String?
    package let caller: FunctionShare?

    /// Longest first. Only the time inside `span` counts.
    static func all(
        _ calls: ArraySlice<Recording.Call>, in span: Span = .allTime,
        of recording: Recording, names: StackNames
    ) -> [CallTotal] {
        Dictionary(grouping: calls.indices) { calls[$0].name }.map { name, places in
            let pieces: [Piece] = places.map {
                Piece(stack: calls[$0].stack, length: calls[$0].span.clipped(to: span).duration, state: nil)
            }
            var targets: [Recording.Text: Double] = [:]
            var onMain: Double = 0
            for (call, piece) in zip(places.lazy.map { calls[$0] }, pieces) {
                if call.target >= 0 { targets[call.target, default: 0] += Double(piece.length) }
                if call.thread >= 0, recording.threads[Int(call.thread)].isMain { onMain += piece.length.seconds }
            }
            return CallTotal(
                name: recording[name] ?? "unknown", count: places.count, seconds: pieces.seconds,
                longest: pieces.map(\.length).max()?.seconds ?? 0, mainThreadSeconds: onMain,
                target: targets.max { ($0.value, $1.key) < ($1.value, $0.key) }.flatMap { recording[$0.key] },
                caller: names.blame(pieces).first)
        }.sorted { ($1.seconds, $0.name) < ($0.seconds, $1.name) }
    }
}

package struct ThreadTotal: Sendable {
    package let thread: Recording.Thread
    package let process: String?
    package let samples: Int
    package let states: StateTotals?

    /// Main threads first, then the busiest.
    static func all(in recording: Recording) -> [ThreadTotal] {
        recording.threads.indices.map { index in
            ThreadTotal(
                thread: recording.threads[index], process: recording.name(ofProcess: recording.threads[index].process),
                samples: recording.samples.all(on: Int32(index)).count,
                states: StateTotals(recording.states.all(on: Int32(index))))
        }.filter { $0.samples > 0 || $0.states != nil }.sorted { $0.rank < $1.rank }
    }

    private var rank: (Int, Double, Int, Int) {
        (thread.isMain ? 0 : 1, -(states?.running ?? 0), -samples, thread.id ?? 0)
    }
}

/// The signposts of one name.
package struct SignpostTotal: Sendable {
    package let name: String
    package let category: String?
    package let subsystem: String?
    package let count: Int
    /// Those that began and ended. The times are theirs, and nil if there are none.
    package let intervals: Int
    package let seconds: Double?
    package let longest: Double?

    static func all(in recording: Recording) -> [SignpostTotal] {
        Dictionary(grouping: recording.signposts) { SIMD3($0.name, $0.category, $0.subsystem) }.map { key, signposts in
            let lengths: [Double] = signposts.filter(\.hasDuration).map(\.span.duration.seconds)
            return SignpostTotal(
                name: recording[key.x] ?? "unnamed", category: recording[key.y], subsystem: recording[key.z],
                count: signposts.count, intervals: lengths.count, seconds: lengths.isEmpty ? nil : lengths.reduce(0, +),
                longest: lengths.max())
        }.sorted { $0.rank < $1.rank }
    }

    private var rank: (Double, Int, String, String, String) {
        (-(seconds ?? 0), -count, name, category ?? "", subsystem ?? "")
    }
}

/// The leaks of one type from one function.
package struct LeakTotal: Sendable {
    package let object: String
    package let function: String?
    package let library: String?
    package let count: Int
    package let bytes: Double

    static func all(in recording: Recording) -> [LeakTotal] {
        Dictionary(grouping: recording.leaks) { SIMD3($0.object, $0.function, $0.library) }.map { key, leaks in
            LeakTotal(
                object: recording[key.x] ?? "unknown", function: recording[key.y], library: recording[key.z],
                count: leaks.reduce(0) { $0 + $1.count }, bytes: leaks.reduce(0) { $0 + $1.bytes })
        }.sorted { $0.rank < $1.rank }
    }

    private var rank: (Double, String, String, String) { (-bytes, object, function ?? "", library ?? "") }
}
