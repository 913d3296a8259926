import HangarModel

/// Some updates, added up.
package struct UpdateTotal: Sendable {
    package private(set) var count: Int = 0
    package private(set) var orange: Int = 0
    package private(set) var red: Int = 0
    /// Still running when the recording stopped. They add no time.
    package private(set) var unfinished: Int = 0
    /// Seen to give the same result as the run before.
    package private(set) var unnecessary: Int = 0
    package private(set) var longest: Span?
    private var coverage = Coverage()

    /// Elapsed: an update inside another adds nothing.
    package var seconds: Double { coverage.seconds }
    package var long: Int { orange + red }

    /// Updates must come by thread and start.
    mutating func add(_ update: Recording.Update) {
        count += 1
        if update.isUnnecessary { unnecessary += 1 }
        guard update.isFinished else {
            unfinished += 1
            return
        }
        coverage.add(update.span, on: update.thread)
        if update.span.duration > longest?.duration ?? -1 { longest = update.span }
        if let severity = update.severity { if severity == .red { red += 1 } else { orange += 1 } }
    }
}
