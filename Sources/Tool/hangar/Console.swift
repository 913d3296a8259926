import Foundation
import HangarModel
import HangarRender

/// Progress, warnings and errors, which go to standard error.
enum Console {
    /// In a log a message is one line, so that no path in it is broken.
    static func say(_ message: String) {
        let lines = isatty(STDERR_FILENO) == 1 ? Wrapping.screen.lines(of: message, rest: "  ") : [message.printable]
        write(lines.map { $0 + "\n" }.joined())
    }

    static func write(_ text: String) {
        try? FileHandle.standardError.write(contentsOf: Data(text.utf8))
    }

    /// Names what was not read. Paths are kept whole, on one line with their reasons, for `grep` and for copying.
    static func account(for inputs: Inputs, showsAll: Bool) {
        let lists: [(word: String, notes: [Inputs.Note], limit: Int)] = [
            ("skipped", inputs.skipped, 5), ("warning", inputs.warnings, 10), ("rejected", inputs.rejected, 50),
        ]
        for (word, notes, limit) in lists {
            let shown = notes.prefix(showsAll ? .max : limit)
            write(
                shown.map { "\(word): \($0.path == "-" ? "standard input" : $0.path): \($0.reason)".printable + "\n" }
                    .joined())
            if notes.count > shown.count {
                say("\(word): \(Format.count(notes.count - shown.count)) more, which --all lists")
            }
        }
    }
}

/// Shows how far a long run has come: in place on a terminal, and as a line now and then in a log.
final class ProgressLine {
    private let isTerminal: Bool = isatty(STDERR_FILENO) == 1
    private var due: ContinuousClock.Instant = .now + .seconds(2)
    private var isShowing: Bool = false

    func update(filesDone: Int, files: Int, payloads: Int) {
        show("Read \(Format.count(filesDone)) of \(Format.count(files, "file")), \(Format.count(payloads, "payload"))")
    }

    func show(_ progress: @autoclosure () -> String) {
        guard ContinuousClock.now >= due else { return }
        due = .now + (isTerminal ? .milliseconds(200) : .seconds(10))
        isShowing = isTerminal
        let text = progress()
        Console.write(isTerminal ? "\r\(text)\u{1b}[K" : text + "\n")
    }

    func clear() {
        if isShowing { Console.write("\r\u{1b}[K") }
        isShowing = false
    }
}
