import Foundation

/// Fails unless the object that the body returns is released when the body is done with it.
///
/// ```swift
/// expectReleased {
///     let model = SearchModel()
///     model.search("lakes")
///     return model
/// }
/// ```
public func expectReleased(
    fileID: String = #fileID, filePath: StaticString = #filePath, line: Int = #line, _ body: () throws -> some AnyObject
) rethrows {
    try Watched(body).judge(for: Caller(fileID: fileID, filePath: filePath, line: line))
}

/// The same, with some time for the tasks that hold the object to end.
public func expectReleased(
    within timeout: Duration, isolation: isolated (any Actor)? = #isolation, fileID: String = #fileID,
    filePath: StaticString = #filePath, line: Int = #line,
    _ body: () async throws -> some AnyObject
) async rethrows {
    let watched = Watched(object: try await body())
    let deadline: ContinuousClock.Instant = .now + timeout
    while watched.object != nil, .now < deadline, (try? await Task.sleep(for: .milliseconds(5))) != nil {}
    watched.judge(for: Caller(fileID: fileID, filePath: filePath, line: line))
}

private struct Watched {
    weak var object: AnyObject?

    func judge(for caller: Caller) {
        guard let object else { return }
        caller.fail(
            "The \(type(of: object)) was not released. Look for a closure, a delegate or a task that holds it strongly."
        )
    }
}

extension Watched {
    fileprivate init(_ body: () throws -> some AnyObject) rethrows {
        #if canImport(ObjectiveC)
            self = try autoreleasepool { Watched(object: try body()) }
        #else
            self.init(object: try body())
        #endif
    }
}
