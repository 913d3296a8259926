import HangarMonitor

/// Fails, printing the chain of causes, if more than so many calls of `traceUpdate` run during the action.
///
/// `setUp` must show the views once, or do nothing if the action creates them. It is not counted. It is how
/// their causes become known, and how their updates are told from other tests' when they run outside this task. Checks that
/// end without a run are not counted either. It also fails if no view ran at all.
public func expectUpdates(
    atMost limit: Int, fileID: String = #fileID, filePath: StaticString = #filePath, line: Int = #line,
    after setUp: () throws -> Void, _ action: () throws -> Void
) rethrows {
    let log = UpdateLog()
    defer { log.judge(limit, for: Caller(fileID: fileID, filePath: filePath, line: line)) }
    try UpdateTracer.$scoped.withValue(log.tracer) {
        try setUp()
        log.begin()
        try action()
    }
}

/// The same for an action that suspends. It must not return before the updates that it causes have run.
public func expectUpdates(
    atMost limit: Int, isolation: isolated (any Actor)? = #isolation, fileID: String = #fileID,
    filePath: StaticString = #filePath, line: Int = #line,
    after setUp: () async throws -> Void, _ action: () async throws -> Void
) async rethrows {
    let log = UpdateLog()
    defer { log.judge(limit, for: Caller(fileID: fileID, filePath: filePath, line: line)) }
    try await UpdateTracer.$scoped.withValue(log.tracer) {
        try await setUp()
        log.begin()
        try await action()
    }
}
