/// Turns a cause's steps into frames, outermost first. Callers have return addresses; the last frame is exact.
struct StackMaker: Sendable {
    private static let instructionSize: Int = 4
    private static let mainRunLoop: [Step] = [
        .system(.dyld, "start", 1), .app("main"), .system(.uiKit, "main", 2), .system(.graphicsServices, "run", 1),
        .system(.coreFoundation, "run", 2),
    ]
    private static let idleThreads: [[Step]] = [
        [.system(.pthread, "worker", 2), .system(.kernel, "workq", 1)],
        [
            .system(.pthread, "thread", 2), .system(.foundation, "thread", 1), .system(.uiKit, "event fetcher", 1),
            .system(.foundation, "run", 2), .system(.coreFoundation, "idle", 3), .system(.kernel, "mach_msg", 4),
        ],
    ]

    private let build: Build
    private let variety: StackVariety

    /// Fails unless the build has every site that these causes pass through.
    init(build: Build, causes: [Cause], variety: StackVariety) throws {
        self.build = build
        self.variety = variety
        for cause in causes {
            for case .app(let name) in Self.mainRunLoop + cause.callers.joined() {
                try require(\.calls, at: name)
            }
            if let name = cause.culprit?.site {
                try require(cause.kind == .crash ? \.traps : \.calls, at: name)
            }
        }
    }

    /// Up to `limit` stacks that reach the cause by the same callers and part ways beneath it.
    func stacks(of cause: Cause, limit: Int, on system: SystemVersion, using random: inout SeededRandom) -> [[Frame]] {
        let steps = Self.mainRunLoop + random.element(of: cause.callers)
        let callers = steps.flatMap { usualFrames(of: $0, on: system) }
        let site = cause.culprit.flatMap { build.sites[$0.site] }
        let ways = cause.callees
        return (0..<random.integer(in: 1...min(limit, variety.branches))).map { (branch: Int) in
            let way = random.chance(0.7) ? ways[0] : random.element(of: ways)
            guard let site else {
                return callers + variedFrames(of: way, on: system, using: &random)
            }
            if cause.kind == .crash { return callers + [Frame(library: nil, offset: site.traps[0])] }
            if branch > 0, !site.otherInstructions.isEmpty, random.chance(0.05) {
                return callers + [Frame(library: nil, offset: random.element(of: site.otherInstructions))]
            }
            let call = Frame(library: nil, offset: random.element(of: site.calls) + Self.instructionSize)
            return callers + [call] + variedFrames(of: way, on: system, using: &random)
        }
    }

    /// The bystanders in a crash report.
    func idleStacks(on system: SystemVersion) -> [[Frame]] {
        Self.idleThreads.map { $0.flatMap { usualFrames(of: $0, on: system) } }
    }

    private func require(_ instructions: KeyPath<Build.Site, [Int]>, at name: String) throws {
        guard build.sites[name]?[keyPath: instructions].isEmpty == false else {
            throw FleetError.unusableSite(name, version: build.version)
        }
    }

    private func usualFrames(of step: Step, on system: SystemVersion) -> [Frame] {
        switch step {
        case .app(let name):
            (build.sites[name]?.calls.prefix(1) ?? []).map { Frame(library: nil, offset: $0 + Self.instructionSize) }
        case .run(let library, let key, let depth):
            (0..<depth).map { Frame(in: library, key: key, level: $0, call: 0, on: system) }
        }
    }

    private func variedFrames(of steps: [Step], on system: SystemVersion, using random: inout SeededRandom) -> [Frame] {
        var frames: [Frame] = []
        var lastDepth = 0
        for case .run(let library, let key, let depth) in steps {
            for level in 0..<depth {
                let isUsual = library == .kernel || random.chance(0.85)
                let call = isUsual ? 0 : random.integer(in: 0...variety.callsPerFrame - 1)
                frames.append(Frame(in: library, key: key, level: level, call: call, on: system))
            }
            lastDepth = depth
        }
        // A thread in the kernel always stops at the system call; a running one can be anywhere.
        if frames.last?.library != .kernel {
            frames.removeLast(random.integer(in: 0...lastDepth / 2))
            frames[frames.count - 1].offset += Self.instructionSize * random.integer(in: 1...variety.leavesPerFrame)
        }
        return frames
    }
}

/// How much the stacks of one cause differ below the app's last frame.
package struct StackVariety: Sendable {
    /// Few distinct addresses, which compress well.
    package static let low = StackVariety(branches: 2, callsPerFrame: 2, leavesPerFrame: 8)
    /// Hardly two trees alike, as in a large fleet.
    package static let high = StackVariety(branches: 5, callsPerFrame: 12, leavesPerFrame: 256)

    /// The most stacks that one cause adds to a tree.
    let branches: Int
    /// The return addresses that each system frame can have.
    let callsPerFrame: Int
    /// The instructions at which each of those can be caught running.
    let leavesPerFrame: Int
}
