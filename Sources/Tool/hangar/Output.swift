import Foundation
import HangarFiles
import HangarRender

/// Where a result goes. A file gets all of it or none, so a run that fails leaves an older result alone.
final class Output {
    private let path: String?
    private var destination: Destination?
    private var pending: String = ""
    private var failure: Failure?

    init(path: String? = nil) {
        self.path = path == "-" ? nil : path
    }

    var terminalText: TerminalText {
        let environment = ProcessInfo.processInfo.environment
        let wantsColour = (environment["NO_COLOR"] ?? "").isEmpty && environment["TERM"] != "dumb"
        let isTerminal = path == nil && isatty(STDOUT_FILENO) == 1
        return TerminalText(usesColour: isTerminal && wantsColour, wrapping: isTerminal ? .screen : .keepingNames)
    }

    func write(_ text: String) {
        pending += text
        if pending.utf8.count > 1 << 16 { write(Data()) }
    }

    /// A failure is kept for `finish` to throw.
    func write(_ bytes: Data) {
        defer { pending = "" }
        guard failure == nil else { return }
        attempt { () throws(FileError) in
            let all = pending.isEmpty ? bytes : Data(pending.utf8) + bytes
            if let path {
                if destination == nil { destination = try Destination(path) }
                try destination?.write(all)
            } else if (try? FileHandle.standardOutput.write(contentsOf: all)) == nil {
                throw .system(code: errno)
            }
        }
    }

    func finish(_ text: String = "") throws {
        write(Data(text.utf8))
        if failure == nil { attempt { () throws(FileError) in try destination?.complete() } }
        if let failure { throw failure }
    }

    /// A reader that leaves early, as `head` does, is no failure.
    private func attempt(_ step: () throws(FileError) -> Void) {
        do {
            try step()
        } catch {
            guard case .system(let code) = error, code != EPIPE else { return }
            failure = Failure("cannot write to \(path ?? "standard output"): \(String(cString: strerror(code)))")
        }
    }
}
