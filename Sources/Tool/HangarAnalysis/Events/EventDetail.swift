import HangarModel

/// One event with its stack named and its cause found.
package struct EventDetail: Sendable {
    package struct StackFrame: Sendable {
        package let binary: Binary
        package let offset: UInt64?
        package let symbol: Symbol?
        /// Whether the function was inlined into the next frame.
        package let isInlined: Bool
        /// Whether it is an async caller, which is on no stack, and waits for the frame before it to return.
        package let isAwaiting: Bool
        package let isApp: Bool
    }

    package struct Thread: Sendable {
        package let name: String?
        package let samples: Double
        /// The event's one stack or, for a sampled tree, its heaviest path.
        package let stack: [StackFrame]
    }

    package let event: Event
    /// Every thread's stack. Nil unless all threads were asked for.
    package let threads: [Thread]?
    /// Where an uncaught exception was thrown.
    package let exceptionStack: [StackFrame]?
    /// The crashed thread, or a sampled tree's heaviest path, innermost first.
    package let stack: [StackFrame]
    /// The heaviest stack of the thread that held the mutex, or the file lock.
    package let lockHolder: [StackFrame]?
    /// The event as a group of one.
    package let summary: GroupSummary

    /// How the process ended, in a few words.
    package let ending: String?

    /// What its stack shows of how the process ended.
    package let sign: StackSign?

    package init(_ given: Event, table: SiteTable, withThreads: Bool = false) {
        let event = table.correctingAsyncCallers(in: given)
        var weighed = given
        // With no stated size there are still shares of the samples to show, and an expected wait has its causes too.
        if event.weight ?? 0 == 0 {
            weighed.duration = 1
            weighed.bytesWritten = 1
            weighed.statedWeight = 1
        }
        weighed.measurements?.expectation = nil
        let blame = table.blamer.blame(weighed)
        let profile = Profile(Group(event.kind, in: event.context), table: table.blames)
        let key = profile.place(of: GroupKey(context: event.context.account, day: nil))
        profile.add(blame.shares, key: key, sightings: Sightings(events: 1), installs: [])

        self.event = event
        summary = Ranking(profile, order: ReleaseOrder(ReleaseHistory())).summary
        sign = blame.sign
        ending = blame.shares.first.flatMap { table.blames.evidence[$0.evidence].circumstance.ending }

        stack = Self.stack(of: event.tree, in: event, table: table)
        exceptionStack = event.particulars?.exceptionStack.map { Self.stack(of: $0, in: event, table: table) }
        let names: [String?] = event.particulars?.threadNames ?? []
        threads =
            withThreads
            ? event.threads.enumerated().map { index, tree in
                Thread(
                    name: index < names.count ? names[index] : nil, samples: tree.samples,
                    stack: Self.stack(of: tree, in: event, table: table))
            } : nil
        lockHolder = (event.fileLockHolder ?? event.measurements?.lockHolder).map {
            Self.stack(of: $0, in: event, table: table)
        }
    }

    private static func stack(of tree: CallTree, in event: Event, table: SiteTable) -> [StackFrame] {
        let images: [NamedImage] = table.images(for: event.binaries)
        let frames: [Frame] = tree.heaviestPath
        let sites: [Int32] = table.sites(for: frames, in: images, names: event.names)
        var stack: [StackFrame] = []
        var index: Int = 0
        while index < frames.count {
            let frame: Frame = frames[index]
            let symbols: [Symbol] = table.symbols(at: sites[index])
            let image: NamedImage = images[Int(frame.binary)]
            var binary: Binary = event.binaries[Int(frame.binary)]
            if image.hasSymbols { binary.name = binary.name ?? image.name }
            for level in 0..<max(symbols.count, 1) {
                stack.append(
                    StackFrame(
                        binary: binary, offset: frame.offset, symbol: symbols.isEmpty ? nil : symbols[level],
                        isInlined: level < symbols.count - 1,
                        isAwaiting: index > 0 && symbols.last?.isResumePoint == true,
                        isApp: image.origin == .app))
            }
            index += Self.listsInlinedFrames(event, frames, at: index, count: symbols.count) ? symbols.count : 1
        }
        return stack
    }

    /// From OS 26 a crash may list an address once for each function inlined there. Recursion looks the same, so
    /// the repeats are dropped only where their number is exactly that of the functions.
    private static func listsInlinedFrames(_ event: Event, _ frames: [Frame], at start: Int, count: Int) -> Bool {
        guard count > 1, frames[start].name < 0, event.showsLastMoment, event.context.os?.major ?? 0 >= 26 else {
            return false
        }
        guard start == 0 || frames[start - 1] != frames[start] else { return false }
        // Only the innermost frame's offset has not had 1 taken from it.
        let twin = Frame(
            binary: frames[start].binary, offset: frames[start].offset.map { start == 0 ? $0 &- 1 : $0 })
        return frames[(start + 1)...].prefix(count).prefix { $0 == twin }.count == count - 1
    }
}
