import Foundation

/// A folder that lasts as long as this object.
package final class Scratch: Sendable {
    package let path: String

    package init() throws {
        path = FileManager.default.temporaryDirectory.appendingPathComponent("hangar-test-\(UUID())").path
        try FileManager.default.createDirectory(atPath: path, withIntermediateDirectories: true)
    }

    deinit { try? FileManager.default.removeItem(atPath: path) }

    package subscript(name: String) -> String { "\(path)/\(name)" }

    @discardableResult
    package func write(_ name: String, _ bytes: some Sequence<UInt8>) throws -> String {
        let url = URL(fileURLWithPath: self[name])
        try FileManager.default.createDirectory(at: url.deletingLastPathComponent(), withIntermediateDirectories: true)
        try Data(bytes).write(to: url)
        return self[name]
    }

    @discardableResult
    package func write(_ name: String, _ text: String) throws -> String { try write(name, text.utf8) }

    /// Runs a program in this folder.
    package func run(_ arguments: [String], input: String = "", environment: [String: String] = [:]) throws -> Outcome {
        let streams = try Scratch()
        let process = Process()
        process.executableURL = URL(fileURLWithPath: "/usr/bin/env")
        process.arguments = ["sh", "-c", #"cd "$0" && exec "$@""#, path] + arguments
        process.environment = ProcessInfo.processInfo.environment.merging(environment) { $1 }
        process.standardInput = FileHandle(forReadingAtPath: try streams.write("in", input))
        process.standardOutput = FileHandle(forWritingAtPath: try streams.write("out", ""))
        process.standardError = FileHandle(forWritingAtPath: try streams.write("err", ""))
        let finished = DispatchSemaphore(value: 0)
        process.terminationHandler = { _ in finished.signal() }
        try process.run()
        finished.wait()
        let text = { String(decoding: FileManager.default.contents(atPath: streams[$0]) ?? Data(), as: UTF8.self) }
        return Outcome(status: process.terminationStatus, output: text("out"), errors: text("err"))
    }

    /// Runs a shell script in this folder, and throws if it fails.
    @discardableResult
    package func shell(_ script: String) throws -> String {
        let outcome = try run(["sh", "-ec", script])
        guard outcome.status == 0 else { throw outcome }
        return outcome.output
    }
}

package struct Outcome: Error {
    package let status: Int32
    package let output: String
    package let errors: String

    package init(status: Int32, output: String, errors: String) {
        self.status = status
        self.output = output
        self.errors = errors
    }
}

/// The root of the checkout.
package let repository: String = (0..<3).reduce(URL(fileURLWithPath: #filePath)) { url, _ in
    url.deletingLastPathComponent()
}.path
