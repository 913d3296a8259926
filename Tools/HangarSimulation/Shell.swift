import Foundation

enum Shell {
    struct Failed: Error { let script: String }

    static func output(of script: String, in folder: String) throws -> String {
        let process = Process()
        let pipe = Pipe()
        process.executableURL = URL(filePath: "/bin/sh")
        process.arguments = ["-c", "cd \"$0\" && \(script)", folder]
        process.standardOutput = pipe
        let ended = DispatchSemaphore(value: 0)
        process.terminationHandler = { _ in ended.signal() }
        try process.run()
        let output = try pipe.fileHandleForReading.readToEnd() ?? Data()
        ended.wait()
        guard process.terminationStatus == 0 else { throw Failed(script: script) }
        return String(decoding: output, as: UTF8.self)
    }
}
