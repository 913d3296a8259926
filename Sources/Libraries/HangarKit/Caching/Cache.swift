import Foundation
import HangarLifecycle

/// Keeps the most recently used values, within limits. It may be used from any thread.
///
/// It empties on memory pressure. On going to the background it keeps the most recent quarter, by count and by cost.
/// Put everything that a value depends on in its key: a search's region as well as its words.
///
/// ```swift
/// let rows = Cache<Int, String>(countLimit: 500)
/// let row = try await rows.value(for: 7) { "Row 7" }
/// ```
public final class Cache<Key: Hashable & Sendable, Value: Sendable>: @unchecked Sendable {
    @usableFromInline typealias Entry = (value: Value, expiry: Duration?)

    // Unchecked: the lock guards the values and the loads. A value's `deinit` may use the cache, so values are released
    // outside the lock.
    @usableFromInline let lock = NSLock()
    /// Behind a pointer, to spare each hit the run-time check of exclusive access that a stored property has.
    @usableFromInline let storage: UnsafeMutablePointer<LRUList<Key, Entry>> = .allocate(capacity: 1)
    var loads: [Key: Load] = [:]

    private let countLimit: Int
    private let costLimit: Int
    private let lifetime: Duration?
    private let stopwatch: Stopwatch
    let cost: @Sendable (Value) -> Int
    private var stopObserving: @Sendable () -> Void = {}
    /// Set while anything is held that can expire. The lock guards it too.
    private var sweeper: Task<Void, any Error>?

    /// By default nothing is limited and nothing expires.
    ///
    /// - Parameters:
    ///   - countLimit: The most values that it keeps.
    ///   - costLimit: The most that all values may cost together. A value that costs more on its own is not kept, and
    ///     pushes no other out.
    ///   - lifetime: How long a value is served after it was stored. Reading it does not extend that. A value that nobody
    ///     asks for again is freed within another half of this.
    ///   - clock: Measures the lifetime.
    ///   - cost: A value's cost, such as its bytes in memory; 1 by default. Less than 0 counts as 0.
    public convenience init(
        countLimit: Int = .max, costLimit: Int = .max, lifetime: Duration? = nil,
        clock: some Clock<Duration> = ContinuousClock(), cost: @escaping @Sendable (Value) -> Int = { _ in 1 }
    ) {
        self.init(
            countLimit: countLimit, costLimit: costLimit, lifetime: lifetime, stopwatch: Stopwatch(clock),
            lifecycle: .shared, cost: cost)
    }

    init(
        countLimit: Int, costLimit: Int, lifetime: Duration?, stopwatch: Stopwatch, lifecycle: Lifecycle,
        cost: @escaping @Sendable (Value) -> Int
    ) {
        self.countLimit = countLimit
        self.costLimit = costLimit
        self.lifetime = lifetime
        self.stopwatch = stopwatch
        self.cost = cost
        storage.initialize(to: LRUList())
        stopObserving = lifecycle.events.add { [weak self] in self?.shrink(on: $0) }
    }

    deinit {
        stopObserving()
        sweeper?.cancel()
        storage.deinitialize(count: 1).deallocate()
    }

    @inlinable var stored: LRUList<Key, Entry> {
        unsafeAddress { UnsafePointer(storage) }
        unsafeMutableAddress { storage }
    }

    /// How many values are held. An expired one counts until it is freed.
    public var count: Int { lock.withLock { stored.count } }

    /// The cost of the values that `count` counts.
    public var totalCost: Int { lock.withLock { stored.totalCost } }

    /// Reading or setting a value makes it the most recent. Setting nil removes it. A load of the key that is under way
    /// when it is set still answers its callers, but its result is not kept.
    @inlinable public subscript(key: Key) -> Value? {
        get {
            lock.lock()
            let entry = stored.touch(key)
            lock.unlock()
            if let expiry = entry?.expiry, removeIfExpired(key, at: expiry) { return nil }
            return entry?.value
        }
        set { set(newValue, for: key) }
    }

    /// Removes every value. Loads under way still answer their callers, but their results are not kept.
    public func removeAll() {
        releasingAfterLock {
            defer {
                stored = LRUList()
                loads = [:]
            }
            return (stored, loads)
        }
    }

    @usableFromInline func set(_ value: Value?, for key: Key) {
        let cost = value.map(cost) ?? 0
        releasingAfterLock { (loads.removeValue(forKey: key), store(value, cost: cost, for: key)) }
    }

    @usableFromInline func removeIfExpired(_ key: Key, at expiry: Duration) -> Bool {
        guard hasPassed(expiry) else { return false }
        releasingAfterLock { stored.touch(key)?.expiry == expiry ? stored.remove(key) : nil }
        return true
    }

    func hasPassed(_ expiry: Duration?) -> Bool { expiry.map { stopwatch.now >= $0 } ?? false }

    /// Call it with the lock held. Returns what was pushed out.
    func store(_ value: Value?, cost: Int, for key: Key) -> [Entry] {
        var removed: [Entry] = stored.remove(key).map { [$0] } ?? []
        let cost = max(0, cost)
        guard let value, cost <= costLimit, countLimit > 0 else { return removed }
        removed += stored.trim(toCount: countLimit - 1, cost: costLimit - cost).map(\.value)
        stored.add((value, lifetime.map { stopwatch.now + $0 }), cost: cost, for: key)
        if let lifetime, sweeper == nil { scheduleSweep(after: lifetime) }
        return removed
    }

    private func scheduleSweep(after wait: Duration) {
        sweeper = stopwatch.timer(at: stopwatch.now + max(wait, .milliseconds(10))) { [weak self] in self?.sweep() }
    }

    /// A value is looked at by three sweeps at most, so they cost a constant time for each that is stored.
    private func sweep() {
        releasingAfterLock {
            let now = stopwatch.now
            let expired = stored.removeAll { $0.expiry.map { now >= $0 } ?? false }
            sweeper = nil
            if let lifetime, stored.count > 0 { scheduleSweep(after: lifetime / 2) }
            return expired
        }
    }

    func releasingAfterLock<Removed>(_ change: () -> Removed) {
        withExtendedLifetime(lock.withLock(change)) {}
    }

    private func shrink(on event: Lifecycle.Event) {
        switch event {
        case .enteredBackground:
            releasingAfterLock { stored.trim(toCount: stored.count / 4, cost: stored.totalCost / 4) }
        case .memoryPressure:
            releasingAfterLock {
                defer { stored = LRUList() }
                return stored
            }
        }
    }
}
