import HangarMonitor

/// Fails, printing the heaviest stack, if the body keeps the main thread busy or blocked for the limit or longer.
/// Time in which a loaded machine had no CPU for it does not count, where the system says so.
@MainActor
public func expectNoHang<Value>(
    limit: Duration = .milliseconds(250), fileID: String = #fileID, filePath: StaticString = #filePath,
    line: Int = #line,
    _ body: () throws -> Value
) rethrows -> Value {
    let probe = StallProbe()
    defer { probe.judge(limit, for: Caller(fileID: fileID, filePath: filePath, line: line)) }
    return try body()
}

/// Fails if the main actor stalls for the limit at any one time until the body returns. Another test's work there counts
/// too, so run such tests apart from those.
@MainActor
public func expectNoHang<Value>(
    limit: Duration = .milliseconds(250), fileID: String = #fileID, filePath: StaticString = #filePath,
    line: Int = #line,
    _ body: () async throws -> Value
) async rethrows -> Value {
    let probe = StallProbe()
    defer { probe.judge(limit, for: Caller(fileID: fileID, filePath: filePath, line: line)) }
    return try await body()
}

extension StallProbe {
    fileprivate func judge(_ limit: Duration, for caller: Caller) {
        guard let finding = finish() else {
            return caller.fail("The main thread was not watched, since the system had no thread to do it.")
        }
        finding.judge(limit, for: caller)
    }
}

extension StallProbe.Finding {
    private static let framesShown: Int = 30

    fileprivate func judge(_ limit: Duration, for caller: Caller) {
        let allowed = limit / .seconds(1)
        guard seconds - starved >= allowed else { return }
        let path = heaviestPath
        let stack =
            path.isEmpty
            ? "No stack could be taken." : "Its heaviest stack, innermost first:\n  " + path.joined(separator: "\n  ")
        caller.fail(
            "The main thread hung for \(seconds.inMilliseconds), and the limit is \(allowed.inMilliseconds). \(stack)")
    }

    /// From the outermost frame in, it follows the callee that has the most time.
    private var heaviestPath: [String] {
        var names = FunctionNames()
        var rest: [(functions: ArraySlice<String>, seconds: Double)] = stacks.map { stack, seconds in
            let functions = stack.map { names.name(at: $0) }
                .filter { !$0.contains("thunk ") && !$0.hasPrefix("partial apply") }
            return (functions[...], seconds)
        }
        var path: [String] = []
        while true {
            let callees: [String?: Double] = Dictionary(
                rest.map { ($0.functions.last, $0.seconds) }, uniquingKeysWith: +)
            guard let next = callees.max(by: { $0.value < $1.value })?.key else {
                return Array(path.reversed().prefix(Self.framesShown))
            }
            if next != path.last { path.append(next) }
            rest = rest.filter { $0.functions.last == next }.map { ($0.functions.dropLast(), $0.seconds) }
        }
    }
}
