/// One view from run to run. Unchecked: its id is only hashed and compared.
struct TracedView: Hashable, @unchecked Sendable {
    let name: String
    let id: AnyHashable?
    var isCheck: Bool = false
}

/// What a tracer remembers of each view.
struct ViewTable {
    struct History {
        /// The id of its last run.
        var run: Int?
        /// That of the run whose registration counts, until it fires. Observation cannot cancel the earlier ones.
        var registration: Int?
        /// The writes since its last run to the properties that it read.
        private(set) var writes: [Int] = []
        var value: (any Equatable)?

        init(run: Int? = nil, registration: Int? = nil) {
            self.run = run
            self.registration = registration
        }

        /// Only the latest are kept, in case the next run never comes.
        mutating func add(_ more: [Int]) { writes = (writes + more.filter { !writes.contains($0) }).suffix(8) }
    }

    /// So that ids that never come back take bounded memory.
    private static let limit: Int = 200_000

    /// A registration takes about 1 kB until a write fires it, and that write has to go through them all.
    private static let registrationLimit: Int = 20_000

    var views: [TracedView: History] = [:]
    private var registrations: Int = 0
    private var lastID: Int = 0
    private var hasForgotten: Bool = false

    var isFull: Bool { views.count >= Self.limit }

    mutating func nextID() -> Int {
        lastID += 1
        return lastID
    }

    /// Returns the run's id, and the view's history up to it. Once some have been forgotten, no run is a first one.
    /// Past the limit, a view that still has a registration goes on with that.
    mutating func beginRun(of view: TracedView) -> (id: Int, before: History?, registers: Bool) {
        let id = nextID()
        let before = views[view]
        let kept = registrations < Self.registrationLimit ? nil : before?.registration
        if kept == nil { registrations += 1 }
        views[view] = History(run: id, registration: kept ?? id)
        return (id, before ?? (hasForgotten ? History(run: 0) : nil), kept == nil)
    }

    /// Returns whether that registration still counted.
    mutating func fire(_ registration: Int, of view: TracedView) -> Bool {
        registrations -= 1
        guard views[view]?.registration == registration else { return false }
        views[view]?.registration = nil
        return true
    }

    mutating func forget() -> [TracedView: History] {
        defer {
            views = [:]
            hasForgotten = true
        }
        return views
    }
}

extension Equatable {
    /// An object is always equal to itself, however it has changed.
    func isUnchanged(from earlier: any Equatable) -> Bool {
        guard let earlier = earlier as? Self else { return false }
        return !(Self.self is AnyClass && self as AnyObject === earlier as AnyObject) && self == earlier
    }
}
