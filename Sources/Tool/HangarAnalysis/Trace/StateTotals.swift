import HangarModel

/// How a thread spent some time, in seconds.
package struct StateTotals: Sendable {
    package enum Basis: String, Sendable {
        /// The recording has the thread's states.
        case measured
        /// From samples: what none of them stands for counts as blocked, though it may have been a wait for a CPU.
        case inferred
    }

    package let basis: Basis
    package private(set) var running: Double = 0
    package private(set) var blocked: Double = 0
    /// The seconds spent waiting for a CPU. Nil where the states are inferred.
    package private(set) var starved: Double?
    /// The blocked time by its kind, where that was measured.
    package private(set) var waits: [ThreadState: Double] = [:]

    /// Nil where no state overlaps the span.
    init?(_ states: ArraySlice<Recording.State>, in span: Span = .allTime) {
        guard !states.isEmpty else { return nil }
        basis = .measured
        var starved: Double = 0
        var coverage = Coverage()
        for state in states {
            let seconds: Double = coverage.add(state.span.clipped(to: span), on: state.thread).duration.seconds
            switch state.state {
            case .running: running += seconds
            case .starved: starved += seconds
            default:
                blocked += seconds
                waits[state.state, default: 0] += seconds
            }
        }
        self.starved = starved
    }

    init(inferredFrom samples: [Piece], in span: Span) {
        basis = .inferred
        running = min(span.duration.seconds, samples.lazy.filter { $0.state ?? .running == .running }.seconds)
        blocked = span.duration.seconds - running
    }

    package var total: Double { running + blocked + (starved ?? 0) }
}
