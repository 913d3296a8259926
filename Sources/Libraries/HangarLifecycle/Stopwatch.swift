/// Any clock, read as the time since this was made, so that the types that take a clock need not be generic over it.
package struct Stopwatch: Sendable {
    private let read: @Sendable () -> Duration
    private let sleep: @Sendable (Duration) async throws -> Void

    package init<Source: Clock<Duration>>(_ clock: Source) {
        let start = clock.now
        read = { start.duration(to: clock.now) }
        // The system's clocks trap on a deadline that is centuries away.
        sleep = { try await clock.sleep(until: start.advanced(by: min($0, .seconds(2_000_000_000))), tolerance: nil) }
    }

    package var now: Duration { read() }

    /// Runs `action` at `deadline`, unless the result is cancelled first. A cancellation can come too late, so the
    /// action must check that it is still wanted.
    package func timer(at deadline: Duration, _ action: @escaping @Sendable () async -> Void) -> Task<Void, any Error> {
        Task {
            try await sleep(deadline)
            await action()
        }
    }
}
