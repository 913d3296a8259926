import Foundation
import HangarAnalysis
import HangarFiles

@main
enum Main {
    @MainActor
    static func main() {
        let words = Array(CommandLine.arguments.dropFirst())
        // A recorded program inherits how signals are treated, so the recorder sees to them itself.
        let interrupts = words.first == Command.record.name ? nil : takeSignals(for: words.first)
        let status = withExtendedLifetime(interrupts) { run(words) }
        TemporaryPaths.shared.removeAllForGood()
        exit(status.rawValue)
    }

    private static func takeSignals(for command: String?) -> Interrupts {
        // A reader that leaves early, as `head` does, then shows as a failed write, and temporary files are still removed.
        signal(SIGPIPE, SIG_IGN)
        // Likewise a limit on file size, which then gets the same message as a full disk.
        signal(SIGXFSZ, SIG_IGN)
        // The collector takes SIGINT and SIGTERM itself, to let the requests under way end.
        return Interrupts(watching: command == Command.serve.name ? [SIGHUP] : [SIGHUP, SIGINT, SIGTERM])
    }

    @MainActor
    private static func run(_ words: [String]) -> ExitStatus {
        do {
            let (command, arguments) = try Command.parse(words)
            if arguments.has(.version) {
                try Output().finish("hangar \(Help.version)\n")
            } else if let command, !arguments.has(.help) {
                return try command.run(arguments)
            } else {
                try Output().finish(command.map(Help.text) ?? Help.overview)
                if words.isEmpty { return .failure }
            }
            return .done
        } catch {
            Console.say("hangar: \(error)")
            return .failure
        }
    }
}

enum ExitStatus: Int32 {
    case done = 0
    /// A worse release, a broken budget, or a damaged store.
    case failedCheck = 1
    /// Wrong usage, nothing readable, or a rejected file under `--strict`.
    case failure = 2
    /// A check was asked for and could not be made.
    case unchecked = 3

    init(_ outcome: GateOutcome) {
        switch outcome {
        case .passed: self = .done
        case .unchecked: self = .unchecked
        case .failed: self = .failedCheck
        }
    }
}

/// Ends a command with a message.
struct Failure: Error, CustomStringConvertible {
    let description: String

    init(_ description: String) {
        self.description = description
    }
}
