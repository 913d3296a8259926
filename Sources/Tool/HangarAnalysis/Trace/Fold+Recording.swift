import HangarModel

extension Fold {
    /// How many distinct stacks go into one tree.
    private static let stacksAtOnce: Int = 10_000

    package func add(_ recording: Recording, filter: Filter = Filter()) {
        let waits =
            recording.isSampledFromOutside ? recording.waits(ofApp: StackNames(recording.stacks, table: table)) : []
        recording.forEachEvent(waits: waits, stacksAtOnce: Self.stacksAtOnce) { event, continuesLast in
            guard filter.admits(event.kind), filter.admits(event.context), filter.admits(date: nil) else { return }
            add(event, continuesLast: continuesLast)
        }
    }
}

extension Recording {
    /// Its hangs and profiles, each as one event.
    package var events: [Event] {
        var events: [Event] = []
        forEachEvent(waits: [], stacksAtOnce: .max) { event, _ in events.append(event) }
        return events
    }

    /// Makes an event for each hang that has stacks, and for each process a profile of its other samples and these waits.
    ///
    /// A hang weighs what its stacks stand for, not its whole length: six stray samples in a long wait did not cause it.
    fileprivate func forEachEvent(waits: [Call], stacksAtOnce: Int, _ body: (Event, _ continuesLast: Bool) -> Void) {
        var isInHang = [Bool](repeating: false, count: samples.count)
        var coverage = Coverage()
        var tree = CallTreeBuilder(self)
        func add(_ kind: Kind, of process: Int32, duration: Double? = nil, continuesLast: Bool = false) {
            var event: Event = tree.takeEvent(kind)
            event.context.release.app = name(ofProcess: process)
            event.duration = duration
            body(event, continuesLast)
        }

        for hang in hangs where hang.thread >= 0 {
            let span: Span = coverage.add(hang.span, on: hang.thread)
            for index in samples.starting(in: span, on: hang.thread).indices { isInHang[index] = true }
            let pieces = self.pieces(in: span, on: hang.thread)
            for piece in pieces { tree.add(Double(piece.length), to: piece.stack, in: piece.state) }
            guard !pieces.isEmpty else { continue }
            add(.hang, of: process(of: hang.thread), duration: min(pieces.seconds, span.duration.seconds))
        }

        let usual: Double = usualWeight
        for (process, threads) in Dictionary(grouping: -1..<Int32(threads.count), by: process).sorted(by: {
            $0.key < $1.key
        }) {
            var hasBegun: Bool = false
            func gather(_ weight: Double, in stack: Int32, _ state: ThreadState?) {
                tree.add(usual > 0 ? weight / usual : 1, to: stack, in: state)
                guard tree.count == stacksAtOnce else { return }
                add(.profile, of: process, continuesLast: hasBegun)
                hasBegun = true
            }
            for thread in threads {
                for index in samples.all(on: thread).indices where !isInHang[index] {
                    gather(Double(samples[index].weight), in: samples[index].stack, samples[index].state)
                }
                for wait in waits.all(on: thread) { gather(Double(wait.span.duration), in: wait.stack, wait.state) }
            }
            if tree.count > 0 { add(.profile, of: process, continuesLast: hasBegun) }
        }
    }

    /// The weight that counts as one sample. Samples of unequal weight, as cycles are, still add up to their number.
    /// Where a profile has only amounts of time, it is a millisecond.
    var usualWeight: Double {
        if let rate = setup.looksPerSecond { return 1e9 / Double(rate) }
        guard setup.hasClock || setup.samplesTaken != nil else { return 1e6 }
        return samples.reduce(0) { $0 + Double($1.weight) } / max(sampleCount, .leastNormalMagnitude)
    }
}

/// Gathers some of a recording's stacks into a call tree.
private struct CallTreeBuilder {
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
