extension Recording {
    /// A kind of row that a recording may or may not have.
    package enum Part: String, CaseIterable, Sendable {
        case hangs, hitches, samples, threadStates, systemCalls, signposts, leaks
        case updates, updateGroups, updateCauses, changes

        /// The Instruments tables that hold it, best first. They repeat one another, so only one is used.
        package var schemas: [String] {
            switch self {
            case .hangs: ["potential-hangs"]
            case .hitches: ["hitches", "hitches-summary"]
            case .samples: ["time-profile", "cpu-profile", "time-sample"]
            case .threadStates: ["thread-state"]
            case .systemCalls: ["syscall", "fs-syscall"]
            case .signposts: ["OSSignpostIntervals", "os-signpost-interval", "os-signpost"]
            case .leaks: ["leaks"]
            case .updates: ["swiftui-updates"]
            case .updateGroups: ["swiftui-update-groups"]
            case .updateCauses: ["swiftui-causes", "swiftui-full-causes"]
            case .changes: ["swiftui-changes"]
            }
        }
    }

    package struct Table: Sendable {
        package enum Use: String, Sendable {
            case used
            /// Hangar has no use for such a table.
            case unused
            /// A better table holds the same part.
            case superseded
            /// It lacks what is needed, or belongs to another recording.
            case refused
        }

        package let name: String
        package let path: String
        package let part: Part?
        package var use: Use
        package var columns: Int = 0
        package var rows: Int = 0
        /// False where the file ended or broke before the table did.
        package var isWhole: Bool = false

        package init(name: String, path: String) {
            self.name = name
            self.path = path
            part = Part.allCases.first { $0.schemas.contains(name) }
            use = part == nil ? .unused : .used
        }

        /// A part of one of the monitor's recordings.
        package init(_ part: Part, path: String, rows: Int, isWhole: Bool) {
            name = part.rawValue
            self.path = path
            self.part = part
            use = .used
            self.rows = rows
            self.isWhole = isWhole
        }
    }

    /// How a recorded command ended, where that was not well.
    package enum Failure: Hashable, Sendable {
        case status(Int)
        case signal(Int)
    }

    /// How the recording was made, as far as that is known.
    package struct Setup: Sendable {
        package var target: Process?
        package var duration: Double?
        /// The time in which frames were being drawn.
        package var animatedSeconds: Double?
        /// When that was, in order. At other times the monitor cannot see a hitch.
        package var animations: [Span] = []
        package var template: String?
        /// Shorter hangs were not recorded.
        package var hangThreshold: Double?
        /// For how long the monitor watched for hangs, where that was only a part of the recording.
        package var watchedSeconds: Double?
        /// The names of all its tables, whether or not they were given, with repeats.
        package var schemas: [String]?
        /// Whether all its tables came with it, so that one with no rows is known to have had none.
        package var isFromBundle: Bool = false
        /// Its number among a bundle's runs.
        package var run: Int?
        /// How often `hangar record` looked at each thread, in a second. Nil where something else made it.
        package var looksPerSecond: Int?
        package var failure: Failure?
        /// False where the samples were added up by stack, and so have no times.
        package var hasClock: Bool = true
        /// How many samples were added up, where that is stated.
        package var samplesTaken: Double?
        /// Whether whose code is whose had to be told from the functions' names.
        package var guessesOwners: Bool = false
    }

    /// The table that a part's rows came from or, where it has none, an empty one that would have held them.
    package func table(of part: Part) -> Table? {
        tables.filter { $0.part == part && $0.use == .used }.max { $0.rows < $1.rows }
    }
}
