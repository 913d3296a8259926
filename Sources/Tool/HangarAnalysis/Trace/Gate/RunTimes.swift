import HangarModel

/// All that a comparison needs of one run.
package struct MeasuredRun: Sendable {
    /// What its times are, which must be the same on both sides.
    struct Measure: Hashable {
        let source: Source
        let unit: Recording.WeightUnit
        let includesWaits: Bool
    }

    var figures: RunFigures
    let measure: Measure
    /// The time that one sample stands for.
    let quantum: Double
    let findings: UpdateFindings
    /// Whether some of its time is waiting that counts only because it was in a hang.
    let hasWaitsInHangs: Bool
    /// Seconds in hangs, by the function to blame. Work that moves to the main thread takes no more time, and shows only here.
    var functionsInHangs: [String: Double] = [:]
    /// Time by the name of the function to blame. The binary is left out, since two builds often have different names.
    var functions: [String: Double] = [:]
    /// Time by its innermost node, among those of `RunTimes`.
    var stacks: [Int: Double] = [:]
    /// The time in addresses with no names, which mean nothing in another build.
    var unnamed: Double = 0
    var updatesByView: [String: Double] = [:]
}

/// Puts the stacks of several runs into one tree, and measures each run.
package struct RunTimes: Sendable {
    private var functionList = Interner<StackTable.Function>()
    private var nodeList = RowInterner<SIMD2<Int32>>()
    /// Each function as the run that was added last has it.
    private(set) var places: [String: FunctionShare] = [:]

    package init() {}

    package var functions: [StackTable.Function] { functionList.values }
    package var nodes: [(parent: Int, function: Int)] { nodeList.rows.map { (Int($0.x), Int($0.y)) } }

    package mutating func add(_ recording: Recording, table: SiteTable) -> MeasuredRun {
        let names = StackNames(recording.stacks, table: table)
        let scale: Double = recording.weightUnit == .nanoseconds ? 1e-9 : 1
        var run = MeasuredRun(
            figures: RunFigures(recording),
            measure: MeasuredRun.Measure(
                source: recording.context.source, unit: recording.weightUnit,
                includesWaits: recording.isSampledFromOutside),
            quantum: recording.usualWeight * scale, findings: UpdateFindings(recording, names: names),
            hasWaitsInHangs: !recording.waitsInHangs.isEmpty)
        let weights: [Int32: Double] = recording.timeByStack(names: names)
        var nodes: [Int32: Int32] = [:]
        for (stack, weight) in weights.sorted(by: { $0.key < $1.key }) {
            run.stacks[Int(node(names.attribution(of: stack).leaf, of: names, known: &nodes)), default: 0] +=
                weight * scale
            guard case let blamed = names.blamed(in: stack), blamed >= 0, case let label = table.labels[blamed] else {
                continue
            }
            if label.unnamedIn == nil {
                run.functions[label.title, default: 0] += weight * scale
            } else {
                run.unnamed += weight * scale
            }
        }
        let pieces = weights.map {
            Piece(stack: $0.key, length: Nanoseconds(min($0.value.rounded(.up), 0x1p60)), state: nil)
        }
        for function in names.blame(pieces) { places[function.label.title] = function }
        for function in names.blame(recording.pieces(during: recording.hangs)) where function.label.unnamedIn == nil {
            run.functionsInHangs[function.label.title, default: 0] += function.seconds
        }
        if !weights.isEmpty { run.figures.values[.time] = run.stacks.values.reduce(0, +) }
        for update in recording.updates { run.updatesByView[recording[update.view] ?? "unnamed", default: 0] += 1 }
        return run
    }

    /// The shared tree's node for a node of one run's trie, added with its callers if it is new.
    private mutating func node(_ leaf: Int32, of names: StackNames, known: inout [Int32: Int32]) -> Int32 {
        var unmet: [Int32] = []
        var own: Int32 = leaf
        while own >= 0, known[own] == nil {
            unmet.append(own)
            own = names.trie.parent(of: own)
        }
        var node: Int32 = known[own] ?? -1
        for own in unmet.reversed() {
            let label: Label = names.table.labels[names.trie.label(of: own)]
            let function = StackTable.Function(
                name: label.title, binary: label.role == .library ? label.binary : "", isApp: label.role == .app)
            node = nodeList.number(for: SIMD2(node, functionList.number(for: function)))
            known[own] = node
        }
        return node
    }
}

extension Recording {
    /// The samples and the waits that count, in the samples' unit. Time without a CPU is the machine's doing, and is left out.
    func timeByStack(names: StackNames) -> [Int32: Double] {
        var weights: [Int32: Double] = [:]
        for sample in samples where sample.state != .starved {
            weights[sample.stack, default: 0] += Double(sample.weight)
        }
        if isSampledFromOutside {
            for wait in waits(ofApp: names) { weights[wait.stack, default: 0] += Double(wait.span.duration) }
        }
        for wait in waitsInHangs { weights[wait.stack, default: 0] += Double(wait.length) }
        return weights
    }

    /// Empty where every wait counts anyway, or where the samples are not times that a wait could be added to.
    fileprivate var waitsInHangs: [Piece] {
        guard !isSampledFromOutside, weightUnit == .nanoseconds else { return [] }
        var coverage = Coverage()
        return hangs.flatMap { waits(in: coverage.add($0.span, on: $0.thread), on: $0.thread) }
    }
}
