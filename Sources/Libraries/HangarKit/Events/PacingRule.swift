/// Which values of a burst a debounce delivers.
public enum DebounceEdge: Sendable {
    /// The first, at once.
    case leading
    /// The last, once input has gone quiet.
    case trailing
    /// The first at once, and the last if there was more than one.
    case both
}

/// What a throttle does with values that come while its window is open.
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
