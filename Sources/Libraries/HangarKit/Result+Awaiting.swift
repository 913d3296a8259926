extension Result where Failure == any Error, Success: Sendable {
    package init(awaiting work: @Sendable () async throws -> Success) async {
        do { self = .success(try await work()) } catch { self = .failure(error) }
    }
}
