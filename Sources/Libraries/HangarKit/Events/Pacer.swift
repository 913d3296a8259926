/// Decides which values of a debounce or throttle pass, and when. Time is an argument.
struct Pacer<Value> {
    private let rule: PacingRule
    private var held: Value?
    /// The end of the burst or window, while one is open.
    private var closesAt: Duration?
    /// When a debounce's maximum wait runs out.
    private var overdueAt: Duration?

    init(_ rule: PacingRule) {
        self.rule = rule
    }

    /// When the held value is due. With none held, no timer is needed.
    var deadline: Duration? { held == nil ? nil : [closesAt, overdueAt].compactMap { $0 }.min() }

    /// What to deliver now: two values if a held one's timer is late.
    mutating func receive(_ value: Value, at now: Duration) -> [Value] {
        let late = takeDue(at: now)
        let isOpen = closesAt.map { now < $0 } ?? false
        switch rule {
        case .throttle(let interval, let choice):
            guard isOpen else {
                closesAt = now + interval
                return late + [value]
            }
            if choice == .latest { held = value }
        case .debounce(let quiet, let edge, let maximumWait):
            closesAt = now + quiet
            let isOverdue = overdueAt.map { now >= $0 } ?? false
            let passes = edge == .leading ? !isOpen || isOverdue : edge == .both && !isOpen
            let isHeld = !passes && edge != .leading
            if passes || isHeld && held == nil { overdueAt = maximumWait.map { now + $0 } }
            if passes { return late + [value] }
            if isHeld { held = value }
        }
        return late
    }

    mutating func takeDue(at now: Duration) -> [Value] {
        guard let deadline, now >= deadline else { return [] }
        return flush(at: now)
    }

    mutating func flush(at now: Duration) -> [Value] {
        guard let value = held.take() else { return [] }
        // From now and not from when it was due, or a late timer would leave two values in one window.
        if case .throttle(let interval, _) = rule { closesAt = now + interval }
        return [value]
    }

    mutating func cancel() {
        held = nil
        if case .debounce = rule { closesAt = nil }
    }
}

/// Which values of a burst a debounce delivers.
///
/// ```swift
/// let save = Debouncer<String>(for: .seconds(1), edge: .both) { print($0) }
/// ```
public enum DebounceEdge: Sendable {
    /// The first value of a burst, at once.
    case leading
    /// The last, once input has gone quiet.
    case trailing
    /// The first at once, and the last if there was more than one.
    case both
}

/// What a throttle does with values that come while its window is open.
///
/// ```swift
/// let taps = Throttler<Int>(for: .seconds(1), keeping: .first) { print($0) }
/// ```
public enum ThrottleChoice: Sendable {
    /// Drops them, so only the first, which opened the window, is delivered.
    case first
    /// Delivers the latest of them as the window closes, which opens another.
    case latest
}

enum PacingRule: Sendable {
    case debounce(quiet: Duration, DebounceEdge, maximumWait: Duration?)
    case throttle(interval: Duration, ThrottleChoice)
}
