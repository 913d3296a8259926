import HangarModel

/// Some of a thread's time, and the stack that it was in.
struct Piece {
    let stack: Int32
    let length: Nanoseconds
    let state: ThreadState?
}

extension Recording {
    /// The longest that a sample with no weight in time can stand for: a million cycles of a slow core.
    private static let longestGap: Nanoseconds = 2_000_000

    /// The time that a sample stands for: its weight or, where that is no time, the gap since the one before it.
    func length(ofSampleAt index: Int) -> Nanoseconds {
        guard weightUnit != .nanoseconds else { return Nanoseconds(samples[index].weight) }
        guard index > 0, samples[index - 1].thread == samples[index].thread else { return Self.longestGap / 2 }
        return min(samples[index].time - samples[index - 1].time, Self.longestGap)
    }

    func sampled(in span: Span, on thread: Int32) -> [Piece] {
        guard thread >= 0 else { return [] }
        return samples.starting(in: span, on: thread).indices.map {
            Piece(stack: samples[$0].stack, length: length(ofSampleAt: $0), state: samples[$0].state)
        }
    }

    /// All of a thread's time in a span that has a stack: its samples, and its waits between them.
    func pieces(in span: Span, on thread: Int32) -> [Piece] {
        sampled(in: span, on: thread) + waits(in: span, on: thread)
    }

    /// The pieces of all these spans, which must come by thread and start. Time that several hold counts once.
    func pieces<Item: Timed>(during items: [Item]) -> [Piece] {
        var coverage = Coverage()
        return items.flatMap { (item: Item) -> [Piece] in
            let span: Span = coverage.add(item.span, on: item.thread)
            return pieces(in: span, on: item.thread)
        }
    }

    /// The time in system calls that no sample stands for. A profile leaves waiting threads out, but a call has a stack.
    func waits(in span: Span, on thread: Int32) -> [Piece] {
        guard thread >= 0 else { return [] }
        var reached: Nanoseconds = span.start
        return calls.overlapping(span, on: thread).compactMap { call in
            let part: Span = call.span.clipped(to: Span(from: reached, to: span.end))
            reached = max(reached, min(call.span.end, span.end))
            return wait(in: call, during: part)
        }
    }

    /// The waits that a function of the app's is in, other than an idle event loop's, and those for a child, whose own time counts.
    func waits(ofApp names: StackNames) -> [Call] {
        let idleCalls: Set<String> = [
            "epoll_wait", "epoll_pwait", "epoll_pwait2", "rt_sigsuspend", "rt_sigtimedwait", "pause", "wait4", "waitid",
        ]
        return calls.filter { call in
            !idleCalls.contains(self[call.name] ?? "") && self[call.target] != "anon_inode:[eventpoll]"
                && names.blamed(in: call.stack) >= 0
        }
    }

    /// The time in a part of one call that no sample stands for.
    func wait(in call: Call, during part: Span) -> Piece? {
        let unsampled: Nanoseconds = sampled(in: part, on: call.thread).reduce(part.duration) { max(0, $0 - $1.length) }
        let length: Nanoseconds = min(unsampled, call.wait ?? .max)
        return call.stack < 0 || length == 0
            ? nil : Piece(stack: call.stack, length: length, state: call.wait == nil ? nil : call.state)
    }
}

extension Sequence<Piece> {
    var seconds: Double { reduce(0) { $0 + $1.length.seconds } }
}
