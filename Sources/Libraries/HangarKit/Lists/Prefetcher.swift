import HangarLifecycle

/// Prepares the rows that are about to scroll into view, in the time that frames leave over.
///
/// A row is prepared once, and then either comes into view or is cancelled once. Releasing the prefetcher cancels
/// nothing; set `rows` to none for that.
///
/// ```swift
/// let prefetcher = Prefetcher<Int>(prepare: { print("Preparing", $0) }, cancel: { _ in })
/// prefetcher.rows = Array(0..<1000)
/// prefetcher.show(0..<12)
/// prefetcher.prepareRows(within: .milliseconds(2))
/// ```
@MainActor public final class Prefetcher<ID: Hashable> {
    private let lookahead: Int
    private let stopwatch: Stopwatch
    private let prepare: @MainActor (ID) -> Void
    private let discard: @MainActor (ID) -> Void
    private var indexes: [ID: Int] = [:]
    private var visible: [ID] = []
    private var isForward: Bool = true
    private var waiting: Set<ID> = []
    private var prepared: Set<ID> = []
    /// What the next row is expected to take: the slowest lately.
    private var estimate: Duration = .zero

    /// - Parameters:
    ///   - lookahead: How many rows past the visible ones `show` asks for. Use 0 where a view makes the requests.
    ///   - clock: Measures how long each row takes.
    ///   - prepare: Does the work for one row.
    ///   - cancel: Undoes `prepare` for a row that will not be shown after all.
    public init(
        lookahead: Int = 10, clock: some Clock<Duration> = ContinuousClock(),
        prepare: @escaping @MainActor (ID) -> Void, cancel: @escaping @MainActor (ID) -> Void
    ) {
        self.lookahead = max(0, lookahead)
        self.stopwatch = Stopwatch(clock)
        self.prepare = prepare
        self.discard = cancel
    }

    /// Every row of the list, in order. Setting it cancels those that have gone.
    public var rows: [ID] = [] {
        didSet {
            indexes = Dictionary(zip(rows, 0...)) { first, _ in first }
            cancel(waiting.union(prepared).filter { indexes[$0] == nil })
            show(visible)
        }
    }

    /// Notes which rows are on screen, in any order. It asks for those ahead in the direction of travel, which is
    /// forward at first, and cancels those behind: after a reversal, that is all that were ahead.
    public func show(_ ids: some Sequence<ID>) {
        let before = span
        visible = Array(ids)
        guard let span else { return }
        if let before {
            let travel = span.lowerBound + span.upperBound - before.lowerBound - before.upperBound
            if travel != 0 { isForward = travel > 0 }
        }
        waiting.subtract(visible)
        prepared.subtract(visible)
        cancel(waiting.union(prepared).filter { distance(to: $0, from: span) <= 0 })
        request(
            isForward ? rows[(span.upperBound + 1)...].prefix(lookahead) : rows[..<span.lowerBound].suffix(lookahead))
    }

    /// Asks for rows, in any order. One that is unknown, visible, or asked for already is passed over.
    public func request(_ ids: some Sequence<ID>) {
        waiting.formUnion(Set(ids).subtracting(visible).subtracting(prepared).filter { indexes[$0] != nil })
    }

    /// Withdraws rows, in any order, and calls `cancel` for those that were prepared.
    public func cancel(_ ids: some Sequence<ID>) {
        for id in ids {
            waiting.remove(id)
            if prepared.remove(id) != nil { discard(id) }
        }
    }

    /// Prepares the nearest rows first, and returns how many. Pass the time left before the frame's deadline.
    ///
    /// It starts no row that recent ones suggest would not fit. That caution fades with each call that does nothing, so
    /// a slow row delays the others but does not stop them. A row once started runs to its end, and so can overrun.
    @discardableResult
    public func prepareRows(within budget: Duration) -> Int {
        let deadline = stopwatch.now + budget
        let span = span ?? -1...(-1)
        var count = 0
        for id in waiting.sorted(by: { abs(distance(to: $0, from: span)) < abs(distance(to: $1, from: span)) }) {
            let start = stopwatch.now
            guard start < deadline, start + estimate <= deadline else {
                if count == 0, budget > .zero { estimate = estimate * 7 / 8 }
                break
            }
            // `prepare` may have withdrawn it.
            guard waiting.remove(id) != nil else { continue }
            prepared.insert(id)
            prepare(id)
            estimate = max(stopwatch.now - start, estimate * 7 / 8)
            count += 1
        }
        return count
    }

    private var span: ClosedRange<Int>? {
        let places = visible.compactMap { indexes[$0] }
        guard let first = places.min(), let last = places.max() else { return nil }
        return first...last
    }

    /// In rows past the leading edge. It is 0 or less for one that is not ahead.
    private func distance(to id: ID, from span: ClosedRange<Int>) -> Int {
        indexes[id].map { isForward ? $0 - span.upperBound : span.lowerBound - $0 } ?? 0
    }
}
