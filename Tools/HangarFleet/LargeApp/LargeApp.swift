/// A generated app of a real app's size, for benchmarks: 5,000 functions that call each other along a fixed graph.
///
/// Its source is C with Swift's linkage names, so that a build takes seconds and its symbols cost what a Swift app's do.
/// Every function compiles to the same instructions, which is how a stack can be written without reading the binary.
package struct LargeApp: Sendable {
    package static let functionCount: Int = 5000
    /// Each function has this many calls, on lines of their own.
    static let callsInFunction: Int = 4
    private static let functionsInType: Int = 10
    /// The functions that the system calls first: actions, callbacks and the like.
    private static let entryPoints: Int = 200
    private static let instructionSize: Int = 4
    /// Two instructions save the frame, and two restore it and return.
    private static let functionSize: Int = (callsInFunction + 4) * instructionSize

    private static let runLoop: [Step] = [
        .system(.uiKit, "main", 2), .system(.graphicsServices, "run", 1), .system(.coreFoundation, "run", 4),
    ]
    private static let frameworks: [SystemLibrary] = [
        .uiKit, .quartzCore, .foundation, .coreFoundation, .swiftCore, .dispatch,
    ]
    private static let workers: [SystemLibrary] = [
        .foundation, .sqlite, .imageIO, .autoLayout, .icu, .malloc, .swiftCore,
    ]

    /// Function 0 is `main`.
    package static var source: String {
        let functions = (0..<functionCount).map { function in
            let type = "Type\(function / functionsInType)"
            let method = "method\(function)"
            let name = function == 0 ? "_main" : "_$s4Shop\(type.count)\(type)V\(method.count)\(method)yyF"
            return """
                #line \(1 + function % functionsInType * 20) "/src/Shop/\(type).swift"
                void \(method)(void) __asm__("\(name)");
                void \(method)(void) {
                \(String(repeating: "    work();\n", count: callsInFunction))}

                """
        }
        return "void work(void);\n" + functions.joined()
    }

    /// The offset of `main` from the start of the image.
    private let start: Int

    package init(mainOffset: Int) {
        start = mainOffset
    }

    /// A hang with up to three stacks that share their outer frames or, one time in ten, a crash.
    package func diagnostic(on day: DeviceDay, mayCrash: Bool, using random: inout SeededRandom) -> Diagnostic {
        let stacks = stacks(on: day.device.system, using: &random)
        let crashes = mayCrash && random.chance(0.1)
        var tree = FrameTree()
        for stack in stacks { tree.addSamples(random.integer(in: 1...30), of: stack) }
        return Diagnostic(
            incident: crashes ? .crash : .hang(seconds: 1 + random.wholeLogNormal(median: 1, spread: 0.9)),
            samples: [:], device: day.device, day: day.day,
            minute: random.integer(in: 7 * 60...23 * 60), processID: random.integer(in: 400...60_000),
            appSlide: Device.slide(using: &random),
            threads: [crashes ? FrameTree(stoppedAt: stacks[0]) : tree])
    }

    /// Each has 40 to 120 frames, outermost first, of which 5 to 21 are the app's.
    private func stacks(on system: SystemVersion, using random: inout SeededRandom) -> [[Frame]] {
        // A few entry points have most of the hangs.
        let entry = 1 + Int(Double(Self.entryPoints) * random.fraction() * random.fraction() * random.fraction())
        let depth = random.integer(in: 4...20)
        var function = entry
        var shared = frames(of: .system(.dyld, "start", 1), on: system) + [frame(in: 0, call: 0)]
        shared += Self.runLoop.flatMap { frames(of: $0, on: system) }
        shared += frames(of: .run(.uiKit, key: UInt64(entry % 16), depth: 10 + entry % 16), on: system)
        walk(depth - 2, from: &function, on: system, into: &shared, using: &random)
        return (0..<random.integer(in: 1...3)).map { _ in
            var stack = shared
            var last = function
            walk(2, from: &last, on: system, into: &stack, using: &random)
            let length = min(max(stack.count + random.integer(in: 5...40), 40), 120)
            stack += frames(
                of: .run(Self.workers[last % Self.workers.count], key: UInt64(last % 400), depth: length - stack.count),
                on: system)
            stack[stack.count - 1].offset += Self.instructionSize * random.integer(in: 1...256)
            return stack
        }
    }

    /// Each function mostly makes its first call. One call in three goes through a framework.
    private func walk(
        _ steps: Int, from function: inout Int, on system: SystemVersion, into stack: inout [Frame],
        using random: inout SeededRandom
    ) {
        for _ in 0..<steps {
            let call = random.chance(0.75) ? 0 : random.integer(in: 1...Self.callsInFunction - 1)
            stack.append(frame(in: function, call: call))
            let edge = SeededRandom.hash(UInt64(function), call)
            function = 1 + Int(edge % UInt64(Self.functionCount - 1))
            guard (edge >> 32) % 3 == 0 else { continue }
            let framework = Self.frameworks[function % Self.frameworks.count]
            stack += frames(of: .run(framework, key: UInt64(function % 100), depth: 1 + function % 3), on: system)
        }
    }

    /// A return address.
    private func frame(in function: Int, call: Int) -> Frame {
        Frame(library: nil, offset: start + function * Self.functionSize + (call + 3) * Self.instructionSize)
    }

    private func frames(of step: Step, on system: SystemVersion) -> [Frame] {
        guard case .run(let library, let key, let depth) = step else { return [] }
        return (0..<depth).map { Frame(in: library, key: key, level: $0, call: 0, on: system) }
    }
}
