import HangarModel

extension Fold {
    /// How many distinct stacks go into one tree.
    private static let stacksAtOnce: Int = 10_000

    /// Adds an event for each hang that has stacks, and for each process a profile of its other samples.
    ///
    /// A hang weighs what its stacks stand for, not its whole length: six stray samples in a long wait did not cause it.
    package func add(_ recording: Recording, filter: Filter = Filter()) {
        var isInHang = [Bool](repeating: false, count: recording.samples.count)
        var coverage = Coverage()
        var tree = TreeCutting(recording)
        func add(_ kind: Kind, of process: Int32, duration: Double? = nil, continuesLast: Bool = false) {
            var event: Event = tree.takeEvent(kind)
            event.context.release.app = recording.name(ofProcess: process)
            event.duration = duration
            guard filter.admits(kind), filter.admits(event.context), filter.admits(date: nil) else { return }
            self.add(event, continuesLast: continuesLast)
        }

        for hang in recording.hangs where hang.thread >= 0 {
            let span: Span = coverage.add(hang.span, on: hang.thread)
            for index in recording.samples.starting(in: span, on: hang.thread).indices { isInHang[index] = true }
            let pieces: [Piece] =
                recording.sampled(in: span, on: hang.thread) + recording.waits(in: span, on: hang.thread)
            for piece in pieces { tree.add(Double(piece.length), to: piece.stack, in: piece.state) }
            guard !pieces.isEmpty else { continue }
            add(.hang, of: recording.process(of: hang.thread), duration: min(pieces.seconds, span.duration.seconds))
        }

        // Samples of unequal weight, as cycles are, count in proportion and still add up to their number.
        let mean: Double = recording.samples.reduce(0) { $0 + Double($1.weight) } / Double(recording.samples.count)
        let threads: [Int32: [Int32]] = Dictionary(grouping: -1..<Int32(recording.threads.count), by: recording.process)
        for (process, threads) in threads.sorted(by: { $0.key < $1.key }) {
            var hasBegun: Bool = false
            for index in threads.lazy.flatMap({ recording.samples.all(on: $0).indices }) where !isInHang[index] {
                let sample: Recording.Sample = recording.samples[index]
                tree.add(mean > 0 ? Double(sample.weight) / mean : 1, to: sample.stack, in: sample.state)
                guard tree.count == Self.stacksAtOnce else { continue }
                add(.profile, of: process, continuesLast: hasBegun)
                hasBegun = true
            }
            if tree.count > 0 { add(.profile, of: process, continuesLast: hasBegun) }
        }
    }
}

/// Gathers some of a recording's stacks into a call tree.
private struct TreeCutting {
    private static let states: [ThreadState] = ThreadState.allCases

    private let stacks: Recording.Stacks
    private let context: Context
    /// The recording's, and one that stands for a sample with no stack.
    private let binaries: [Binary]
    private var keys = RowInterner<SIMD2<Int32>>()
    private var weights: [Double] = []
    /// Each stack's node in the tree that is being made, or -1.
    private var places: [Int32]

    init(_ recording: Recording) {
        stacks = recording.stacks
        context = recording.context
        binaries = stacks.binaries.values + [Binary(name: "no stack", id: nil, place: .system)]
        places = [Int32](repeating: -1, count: stacks.count)
    }

    var count: Int { weights.count }

    mutating func add(_ weight: Double, to stack: Int32, in state: ThreadState?) {
        let place = Int(keys.number(for: SIMD2(stack, Int32(state.flatMap(Self.states.firstIndex) ?? -1))))
        if place == weights.count { weights.append(weight) } else { weights[place] += weight }
    }

    /// Makes an event of the stacks gathered so far, and starts again with none.
    mutating func takeEvent(_ kind: Kind) -> Event {
        var nodes: [CallTree.Node] = []
        var placed: [Int32] = []
        for (key, weight) in zip(keys.rows, weights) {
            let first: Int = placed.count
            var caller: Int32 = key.x < 0 ? -1 : stacks.caller(of: key.x)
            while caller >= 0, places[Int(caller)] < 0 {
                placed.append(caller)
                caller = stacks.caller(of: caller)
            }
            var parent: Int32 = caller < 0 ? -1 : places[Int(caller)]
            for stack in placed[first...].reversed() {
                nodes.append(CallTree.Node(parent: parent, frame: frame(of: stack), samples: 0))
                parent = Int32(nodes.count - 1)
                places[Int(stack)] = parent
            }
            nodes.append(CallTree.Node(parent: parent, frame: frame(of: key.x), samples: weight))
            nodes[nodes.count - 1].state = key.y < 0 ? nil : Self.states[Int(key.y)]
        }
        for stack in placed { places[Int(stack)] = -1 }
        keys = RowInterner()
        weights = []
        var event = Event(kind: kind, context: context)
        event.binaries = binaries
        event.names = stacks.names
        event.threads = [CallTree(nodes: nodes)]
        return event
    }

    private func frame(of stack: Int32) -> Frame {
        stack < 0 ? Frame(binary: Int32(binaries.count - 1), offset: nil) : stacks.frames[stacks.frame(of: stack)]
    }
}
