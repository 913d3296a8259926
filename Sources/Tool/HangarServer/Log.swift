import HangarLifecycle

/// Where faults go. Nothing that a client sent is ever given to it.
final class Log: Sendable {
    let write: @Sendable (String) -> Void
    private let said = Locked<[String: ContinuousClock.Instant]>([:])

    init(_ write: @escaping @Sendable (String) -> Void) {
        self.write = write
    }

    /// A fault that lasts is told once a minute, and not for each request.
    func fault(_ message: String) {
        let isNew = said.with { said in
            said = said.filter { .now - $0.value < .seconds(60) }
            guard said[message] == nil else { return false }
            said[message] = .now
            return true
        }
        if isNew { write(message) }
    }
}

typealias Locked<Value> = HangarLifecycle.Locked<Value>
