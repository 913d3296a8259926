import HangarModel

extension Executor {
    /// The sentences of a fix: what to do about the work itself, and how to keep it from holding this executor up.
    /// Nil for a pattern whose own fix fits anywhere.
    func fix(for pattern: Pattern) -> [String?]? {
        guard ![.paging, .manyThreads, .recursion, .runLoopWait].contains(pattern) else { return nil }
        let blocks: Set<Pattern> = [
            .database, .synchronousRequest, .synchronousIPC, .lockWait, .fileIO, .captureSession,
        ]
        let way = blocks.contains(pattern) ? wayToBlock : wayToCompute
        return [stake, Self.change(for: pattern), pattern == .sleep ? nil : way]
    }

    private var stake: String {
        switch self {
        case .mainActor: "Everything that needs the main actor waits meanwhile."
        case .queue: "Everything else on this queue waits meanwhile."
        case .loop: "Every connection on this event loop waits meanwhile."
        case .actor: "Every caller of this actor waits meanwhile."
        case .pool: "The cooperative pool has one thread for each core, and gets no other for one that is held up."
        }
    }

    private var wayToBlock: String {
        switch self {
        case .loop: "Run what must block in a thread pool, such as NIOThreadPool, and carry on when its result comes."
        case .queue: "Run what must block on another queue, and carry on when its result comes."
        case .mainActor, .actor, .pool:
            "Run what must block on a dispatch queue or thread pool of its own, and await it through a continuation."
        }
    }

    private var wayToCompute: String {
        switch self {
        case .loop: "Hand long work to a thread pool or a task, and return to the loop with the result."
        case .queue: "Do long work on another queue, and come back with the result."
        case .mainActor, .actor: "Do long work in a @concurrent function, and come back to the actor with the result."
        case .pool: "Limit how many such tasks run at once, and break long work up with Task.yield()."
        }
    }

    private static func change(for pattern: Pattern) -> String? {
        switch pattern {
        case .lockWait:
            "Await the result instead of blocking on a semaphore, a group or a future's wait(), and hold locks only "
                + "briefly and never across I/O."
        case .sleep: "Use Task.sleep or schedule the rest for later, or wait for the event itself."
        case .synchronousRequest, .synchronousIPC: "Use an asynchronous client, also to resolve names."
        case .database: "Use an asynchronous driver, index what is searched, and put many writes into one transaction."
        case .fileIO: "Read and write less often, and in larger pieces."
        case .jsonParsing: "Limit the size of what is decoded, and decode it only once."
        case .formatter: "Make each formatter once, and keep it."
        case .regularExpression:
            "Compile the expression once, and look for nested repeats, which can take exponential time."
        case .collation: "Keep the sorted order instead of sorting again."
        default: nil
        }
    }
}
