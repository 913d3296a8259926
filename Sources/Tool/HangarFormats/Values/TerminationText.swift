import Foundation
import HangarModel

extension Termination {
    /// Takes the facts from `Namespace SIGNAL, Code 0xb`, from `SIGNAL 11` or from a `<RBSTerminateContext| …>` message.
    /// Of the text, only an explanation of a code that Hangar does not know is kept.
    mutating func read(reason text: String) {
        let start = String(text.prefix(4000))
        let bare: [String] = start.split(maxSplits: 2) { $0.isWhitespace || $0 == "," }.prefix(2).map(String.init)
        namespace =
            Self.word(after: "Namespace ", in: start)?.uppercased()
            ?? bare.first.flatMap { $0.allSatisfy { $0.isUppercase || $0 == "_" } ? $0 : nil }
        if start.contains("assertions beyond permitted time") { statedReason = .taskTimeout }
        // An app's own message may follow, and speak of some other code.
        let stated: [String] = bare + [", Code ", "code:", "Code "].compactMap { Self.word(after: $0, in: start) }
        code =
            stated.lazy.compactMap { word in
                word.lowercased().hasPrefix("0x") ? UInt64(word.dropFirst(2), radix: 16) : UInt64(word)
            }.first
        let found = Watchdog(
            event: Self.word(after: "WatchdogEvent:", in: start)
                ?? (start.contains("Failed to terminate gracefully") ? "process-exit" : nil),
            allowance: Self.number(after: "time allowance of", in: start)
                ?? Self.number(after: "gracefully after", in: start),
            visibility: Self.word(after: "WatchdogVisibility:", in: start),
            appCPUPercent: start.range(of: "Elapsed application CPU time").flatMap {
                Self.number(after: ",", in: String(start[$0.upperBound...]))
            }, isOfCPUTime: start.contains("CPU time allowance"))
        watchdog = found == Watchdog() ? nil : found
        if reason == .unknown, namespace != "SIGNAL", let label = start.range(of: "explanation:") {
            let explanation = start[label.upperBound...].prefix { !$0.isNewline && $0 != ">" }.prefix(600)
            message = explanation.isEmpty ? nil : explanation.trimmingCharacters(in: .whitespaces)
        }
    }

    private static func word(after label: String, in text: String) -> String? {
        guard let range = text.range(of: label, options: .caseInsensitive) else { return nil }
        let word: Substring = text[range.upperBound...].drop { $0 == " " }.prefix {
            $0.isLetter || $0.isNumber || "-_.".contains($0)
        }
        return word.isEmpty ? nil : String(word)
    }

    private static func number(after label: String, in text: String) -> Double? {
        word(after: label, in: text).flatMap { Double($0.prefix { $0.isNumber || $0 == "." }.prefix(12)) }
    }
}
