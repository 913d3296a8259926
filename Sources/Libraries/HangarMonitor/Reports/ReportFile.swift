/// One file of the report folder, as HangarMonitor.docc/ReportFormat.md describes it. Keys may be added, and none may change.
struct ReportFile: Codable {
    /// What is true of a whole run. It is stamped on a report when the run begins, not when the report is written.
    struct Origin: Codable, Equatable {
        var app: String?
        var version: String?
        var build: String?
        var device: String?
        var platform: String
        var osVersion: String
        /// Set for a run that began under a debugger, or in the Simulator.
        var isDevelopment: Bool?
        /// Only in reports. A recording has none, since it is made to be passed around.
        var install: String?
    }

    struct Binary: Codable, Hashable {
        var name: String?
        var id: String?
        var isSystem: Bool
    }

    enum State: String, Codable {
        case running, starved, blockedOnLock, blockedOnFile, blockedOnNetworkOrIPC, asleep, blocked
    }

    /// Flat, with a caller before its callees. Each of `frames` is a parent or -1, a binary, and an offset.
    struct Tree: Codable {
        struct Leaf: Codable {
            var frame: Int
            var state: State?
            var weight: Double
        }

        var frames: [[Int64]]
        var samples: [Leaf]
    }

    struct States: Codable {
        var running: Double
        var blocked: Double
        var starved: Double
    }

    struct Call: Codable, Hashable {
        var name: String
        var target: String?
        var seconds: Double?
    }

    struct Exit: Codable, Equatable {
        var reason: String
        var basis: String
        var evidence: String
        var signal: String?
        var isInBackground: Bool = false
        /// What the runtime, or an uncaught exception, said.
        var message: String?
        var isOutOfStack: Bool?
    }

    /// What kind of thing hung.
    enum Place: String, Codable {
        case main, queue, loop, actor, pool
        /// A task that blocked one thread of the pool.
        case task
    }

    enum Kind: String, Codable {
        case hang, backgroundHang, cpu, growth, exit
    }

    struct Event: Codable {
        var kind: Kind
        var duration: Double?
        var sampledDuration: Double?
        var exit: Exit?
        var watched: String?
        var place: Place?
        var isOngoing: Bool?
        var expected: String?
        var labels: [String: String]?
        var states: States?
        var calls: [Call]?
        var lostSamples: Int?
        var binaries: [Binary]?
        var tree: Tree?
        /// In place of `tree`, for a hang of several threads.
        var threads: [Tree]?
        var lockHolder: Tree?
        var growth: FootprintGrowth?
    }

    /// The format's version, and the mark by which a reader knows it.
    var hangarMonitor: Int = 1
    var id: String
    /// Seconds since 1970.
    var date: Double
    var origin: Origin
    var event: Event?
    var summary: Summary?
}
