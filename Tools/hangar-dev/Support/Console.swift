import Foundation

/// Unbuffered, so that results and progress stay in order in a log.
enum Console {
    static func result(_ line: String) { FileHandle.standardOutput.write(Data("\(line)\n".utf8)) }

    static func note(_ line: String) { FileHandle.standardError.write(Data("\(line)\n".utf8)) }
}

struct ToolError: Error, CustomStringConvertible {
    let description: String

    init(_ description: String) {
        self.description = description
    }
}
