import Testing
import XCTest

/// The line of a test at which an expectation fails.
struct Caller {
    let fileID: String
    let filePath: StaticString
    let line: Int

    func fail(_ message: String) {
        guard Test.current != nil else { return XCTFail(message, file: filePath, line: UInt(line)) }
        let place = SourceLocation(fileID: fileID, filePath: "\(filePath)", line: line, column: 1)
        Issue.record(Comment(rawValue: message), sourceLocation: place)
    }
}

extension Double {
    /// Words a number of seconds as milliseconds.
    var inMilliseconds: String { String(format: self < 0.01 ? "%.3f ms" : "%.0f ms", self * 1000) }
}
