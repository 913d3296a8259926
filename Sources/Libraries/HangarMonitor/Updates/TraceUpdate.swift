import CHangarSystem

/// What an update is of, as Instruments divides them.
///
/// ```swift
/// traceUpdate("Map", kind: .representable) { model.render() }
/// ```
public struct UpdateKind: Hashable, Sendable {
    public static let body = UpdateKind(word: .body)
    /// The update of a UIKit or AppKit view that is wrapped for SwiftUI.
    public static let representable = UpdateKind(word: .representable)
    /// An observer that is neither a body nor a representable.
    public static let other = UpdateKind(word: .other)

    /// Not a `String`, which every call of `traceUpdate` would retain and release, even with no recording.
    enum Word: String { case body, representable, other }

    let word: Word
}

/// Runs a view's body, or any other observer, and returns its value. While a recording is on, it also notes how long
/// that took, and which writes to `@Observable` properties led to it.
///
/// ```swift
/// let row = traceUpdate("LandmarkRow", id: landmark.id) { makeRow(landmark) }
/// ```
///
/// The name and the id together stand for one view from run to run. Tracking around the call sees every read inside it.
/// With no recording, nothing is registered, and the name and the id are not evaluated. It may be called on any thread.
@inlinable
public func traceUpdate<Value, Failure>(
    _ name: @autoclosure () -> String, id: @autoclosure () -> AnyHashable? = nil, kind: UpdateKind = .body,
    _ body: () throws(Failure) -> Value
) throws(Failure) -> Value {
    guard isTracing() else { return try body() }
    return try runTraced(name(), id: id(), kind: kind, body)
}

@usableFromInline
func isTracing() -> Bool { hangar_tracing_is_on() }

@usableFromInline
func runTraced<Value, Failure>(_ name: String, id: AnyHashable?, kind: UpdateKind, _ body: () throws(Failure) -> Value)
    throws(Failure) -> Value
{
    try UpdateTracer.run(TracedView(name: name, id: id), as: kind, body) { .value($0 as? any Equatable) }
}

/// Runs a test of whether a shared value's change concerns a view, as SwiftUI does for its environment, and returns the
/// answer. After `false` the check is recorded as one that ended without a run. After `true`, its causes pass on to the
/// view's next `traceUpdate`.
public func traceCheck(
    _ name: @autoclosure () -> String, id: @autoclosure () -> AnyHashable? = nil, _ needsUpdate: () -> Bool
) -> Bool {
    guard hangar_tracing_is_on() else { return needsUpdate() }
    return UpdateTracer.run(TracedView(name: name(), id: id(), isCheck: true), as: .other, needsUpdate) {
        .check(needsUpdate: $0)
    }
}

/// Names a gesture or another action, as the cause of the writes and updates made inside it.
public func traceAction<Value, Failure>(_ name: @autoclosure () -> String, _ body: () throws(Failure) -> Value)
    throws(Failure) -> Value
{
    guard hangar_tracing_is_on() else { return try body() }
    return try UpdateTracer.act(name(), body)
}
