import Foundation
import TestSupport
import Testing

private final class InTestBundle {}

/// The program that was built with these tests.
let program: String = {
    let bundle = Bundle(for: InTestBundle.self).bundleURL
    return (bundle.pathExtension == "xctest" ? bundle.deletingLastPathComponent() : bundle).appendingPathComponent(
        "hangar"
    ).path
}()

let sample = [
    "\(repository)/Tests/Fixtures/TwoReleases/reports", "--symbols", "\(repository)/Tests/Fixtures/TwoReleases/dSYMs",
]

/// Parsed JSON, for walking without casts.
@dynamicMemberLookup
struct Value {
    let raw: Any?

    init(_ raw: Any?) { self.raw = raw }
    init(parsing text: String) throws { raw = try JSONSerialization.jsonObject(with: Data(text.utf8)) }

    subscript(dynamicMember key: String) -> Value { self[key] }
    subscript(key: String) -> Value { Value((raw as? [String: Any])?[key]) }
    subscript(index: Int) -> Value { items.indices.contains(index) ? items[index] : Value(nil) }

    var items: [Value] { (raw as? [Any] ?? []).map(Value.init) }
    var text: String? { raw as? String }
    var number: Double? { (raw as? NSNumber)?.doubleValue }
    var isNull: Bool { raw is NSNull }
}

extension Scratch {
    func hangar(_ arguments: [String], input: String = "") throws -> Outcome {
        let outcome = try run([program] + arguments, input: input, environment: ["HANGAR_STORE": self["store"]])
        // Progress appears only when a run is slow, so it depends on the machine's load.
        let errors = outcome.errors.replacing(/(?m)^Read [\d,]+ (of .*|MB)\n/, with: "")
        return Outcome(status: outcome.status, output: outcome.output, errors: errors)
    }

    func json(_ arguments: [String], input: String = "") throws -> Value {
        let outcome = try hangar(arguments + ["--format", "json"], input: input)
        try #require(outcome.status == 0, "\(outcome.errors)")
        return try Value(parsing: outcome.output)
    }
}

extension String {
    var widestLine: Int { split(separator: "\n").map(\.count).max() ?? 0 }

    /// With its wrapping undone.
    var flowed: String { split(whereSeparator: \.isWhitespace).joined(separator: " ") }
}
