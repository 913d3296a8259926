/// Gives incidents their causes and call trees.
package struct DiagnosticGenerator: Sendable {
    private let maker: StackMaker
    private var pickers: [Cause.Kind: CausePicker] = [:]
    private var random: SeededRandom

    /// `mix` weighs the causes of each kind against each other. A kind with none gets no diagnostics.
    package init(
        build: Build, mix: [Cause: Double], method: CausePicker.Method = .random, variety: StackVariety = .high,
        seed: UInt64
    ) throws {
        maker = try StackMaker(build: build, causes: Cause.allCases.filter { mix[$0] != nil }, variety: variety)
        random = SeededRandom(seed: seed)
        for kind in Cause.Kind.allCases {
            pickers[kind] = CausePicker(kind: kind, mix: mix, method: method)
        }
    }

    package mutating func diagnostics(on day: DeviceDay) -> [Diagnostic] {
        diagnostics(for: day.incidents, on: day)
    }

    package mutating func diagnostics(for incidents: [Incident], on day: DeviceDay) -> [Diagnostic] {
        incidents.compactMap { diagnostic(for: $0, on: day) }
    }

    private mutating func diagnostic(for incident: Incident, on day: DeviceDay) -> Diagnostic? {
        guard var picker = pickers[incident.kind] else { return nil }
        defer { pickers[incident.kind] = picker }
        let system = day.device.system
        var samples: [Cause: Int] = [:]
        var threads: [FrameTree] = []
        if incident.kind == .crash || incident.kind == .watchdog {
            let cause = picker.pick(weight: incident.weight, using: &random)
            let stacks = maker.stacks(of: cause, limit: 1, on: system, using: &random)
            threads = (stacks + maker.idleStacks(on: system)).map(FrameTree.init(stoppedAt:))
            samples[cause] = 1
        } else {
            var tree = FrameTree()
            let total = sampleCount(for: incident)
            let causeCount = 1 + random.index(weightedBy: [0.7, 0.25, 0.05])
            for count in split(total, into: causeCount) {
                let cause = picker.pick(weight: incident.weight * Double(count) / Double(total), using: &random)
                let stacks = maker.stacks(of: cause, limit: count, on: system, using: &random)
                for (stack, part) in zip(stacks, split(count, into: stacks.count)) {
                    tree.addSamples(part, of: stack)
                }
                samples[cause, default: 0] += count
            }
            threads = [tree]
        }
        return Diagnostic(
            incident: incident, samples: samples, device: day.device, day: day.day,
            minute: random.integer(in: 7 * 60...23 * 60), processID: random.integer(in: 400...60_000),
            appSlide: Device.slide(using: &random), threads: threads)
    }

    /// Only loosely tied to the duration, as on a device, so a reader that takes counts for time gets wrong shares.
    private mutating func sampleCount(for incident: Incident) -> Int {
        switch incident {
        case .hang, .launch: Int(incident.weight * Double(random.integer(in: 10...30)))
        default: random.integer(in: 15...60)
        }
    }

    /// Parts of at least 1 that add up to `total`, the earlier ones tending to be larger.
    private mutating func split(_ total: Int, into count: Int) -> [Int] {
        var spare = total - count
        return (1...count).map { (position: Int) in
            let extra = position == count ? spare : random.integer(in: spare / 2...spare)
            spare -= extra
            return 1 + extra
        }
    }
}
