/// One run of a program on one clock, whatever recorded it.
///
/// It can hold millions of rows, so they are small values that name texts, threads and stacks by number. -1 is none.
package struct Recording: Sendable {
    /// An index into `texts`.
    package typealias Text = Int32

    package struct Process: Hashable, Sendable {
        package let id: Int?
        package let name: String

        package init(id: Int?, name: String) {
            self.id = id
            self.name = name
        }
    }

    package struct Thread: Sendable {
        package let id: Int?
        package let name: String
        /// An index into `processes`.
        package var process: Int32
        package var isMain: Bool

        package init(id: Int?, name: String, process: Int32, isMain: Bool) {
            self.id = id
            self.name = name
            self.process = process
            self.isMain = isMain
        }

        /// With its id, since many threads share a name.
        package var title: String { name + (id.map { " 0x" + String($0, radix: 16) } ?? "") }
    }

    /// What a sample's weight counts.
    package enum WeightUnit: String, Sendable { case nanoseconds, cycles, samples }

    package var context: Context
    package var setup = Setup()
    /// What was read. An empty list below means that nothing happened only if its part has a table here.
    package var tables: [Table] = []

    package var texts = Interner<String>()
    package var processes = Interner<Process>()
    package var threads: [Thread] = []
    package var stacks = Stacks()

    package var samples: [Sample] = []
    package var weightUnit: WeightUnit = .nanoseconds
    package var states: [State] = []
    package var calls: [Call] = []
    package var hangs: [Hang] = []
    package var hitches: [Hitch] = []
    package var signposts: [Signpost] = []
    package var leaks: [Leak] = []
    package var updates: [Update] = []
    /// Checks of a shared value that ended without a run.
    package var checks: [Update] = []
    package var updateGroups: [UpdateGroup] = []
    package var changes: [Change] = []
    package var edges: [Edge] = []

    package init(source: Source) {
        context = Context(source: source)
    }

    package subscript(text: Text) -> String? { text < 0 ? nil : texts[text] }

    package func process(of thread: Int32) -> Int32 { thread < 0 ? -1 : threads[Int(thread)].process }

    package func name(ofProcess process: Int32) -> String? { process < 0 ? nil : processes[process].name }

    package var sampleCount: Double { setup.samplesTaken ?? Double(samples.count) }

    /// Whether `hangar record` made it. That knows of no hangs, and gives every wait a stack.
    package var isSampledFromOutside: Bool { setup.looksPerSecond != nil }

    /// False where its file ended or broke before the run did.
    package var isWhole: Bool { tables.allSatisfy { $0.use != .used || $0.isWhole } }

    /// Puts the lists in the order that `Timed` promises. A reader does this last.
    package mutating func sort() {
        samples.sortByThreadAndTime()
        states.sortByThreadAndTime()
        calls.sortByThreadAndTime()
        hangs.sortByThreadAndTime()
        hitches.sortByThreadAndTime()
        signposts.sortByThreadAndTime()
        updates.sortByThreadAndTime()
        checks.sortByThreadAndTime()
        updateGroups.sortByThreadAndTime()
    }
}
