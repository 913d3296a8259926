import TestSupport
import Testing

/// Runs `hangar` on `Tests/Fixtures/cases`: inputs on which a plausible answer is the wrong one.
protocol CaseSuite {
    var scratch: Scratch { get }
}

let casesFolder = "\(repository)/Tests/Fixtures/cases"

extension CaseSuite {
    /// In `line`, a word with a slash is a path among the cases. `L` passes Larder's symbols, and `S` the sample's.
    func run(_ line: String) throws -> Outcome { try scratch.hangar(words(line)) }

    /// Whatever the exit status.
    func json(_ line: String) throws -> Value { try Value(parsing: run("\(line) --format json").output) }

    /// With its wrapping undone.
    func text(_ line: String) throws -> String { try run(line).output.flowed }

    private func words(_ line: String) -> [String] {
        line.split(separator: " ").flatMap { word in
            switch word {
            case "L": ["--symbols", "\(casesFolder)/symbols/Larder"]
            case "S": ["--symbols", "\(repository)/Tests/Fixtures/TwoReleases/dSYMs"]
            case "SAMPLE": sample
            default: [word.contains("/") ? "\(casesFolder)/\(word)" : String(word)]
            }
        }
    }
}

extension Value {
    /// A document's causes, with their shares in whole percents.
    var shares: [String: Int] {
        let pairs = self.causes.items.map { ($0.function.text ?? "", Int((($0.share.number ?? 0) * 100).rounded())) }
        return Dictionary(pairs, uniquingKeysWith: +)
    }
}
