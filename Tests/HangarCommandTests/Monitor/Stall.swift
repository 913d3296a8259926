import Foundation
import TestSupport
import Testing

/// A stall as the child measured it, beside what was reported under its label.
struct Stall {
    /// With more, a bound would be too wide to catch a wrong length. So a noisier scene is played again.
    static let noiseLimit = 0.15

    let length: Double
    let ran: Double
    let starved: Double
    /// How long the machine kept the monitor from looking, up to `noiseLimit`. It widens the bounds.
    let noise: Double
    let hangs: [Value]

    var tolerance: Double { 0.05 + noise }

    /// The longest, since a busy machine may add others while the label is still set.
    var hang: Value { hangs.max { $0.duration.number ?? 0 < $1.duration.number ?? 0 } ?? Value(nil) }

    func expect(in function: String?, lasting: Double? = nil, sourceLocation: SourceLocation = #_sourceLocation) throws
    {
        let duration = try #require(hang.duration.number, sourceLocation: sourceLocation)
        #expect(abs(duration - (lasting ?? length)) <= tolerance, sourceLocation: sourceLocation)
        if let function { #expect(hang.causes[0].function.text == function, sourceLocation: sourceLocation) }
    }

    func seconds(_ state: String) throws -> Double { try #require(hang.states[state].number) }
}

extension Monitored {
    /// Plays a scene, which must print nothing but its measurements.
    func stalls(_ words: String...) throws -> (String) throws -> Stall {
        var lines: [Substring] = []
        for _ in 0..<5 {
            try? FileManager.default.removeItem(atPath: scratch["reports"])
            let outcome = try scratch.run(["timeout", "120", subject, "reports"] + words)
            try #require(outcome.status == 0)
            try #require(outcome.errors == "")
            lines = outcome.output.split(separator: "\n")
            let noises = lines.compactMap { $0.split(separator: " ").last.flatMap { Double($0) } }
            if noises.allSatisfy({ $0 <= Stall.noiseLimit }) { break }
        }
        return try stalls(said: lines)
    }

    func stalls(said lines: [Substring]) throws -> (String) throws -> Stall {
        let events = try events
        var stalls: [String: Stall] = [:]
        for words in lines.map({ $0.split(separator: " ") }) {
            let step = String(words[0])
            let figures = words.compactMap { Double($0) }
            try #require(figures.count == 4, "the child said \(words)")
            stalls[step] = Stall(
                length: figures[0], ran: figures[1], starved: figures[2], noise: min(figures[3], Stall.noiseLimit),
                hangs: events.filter { $0.labels.step.text == step })
        }
        return { [stalls] in try #require(stalls[$0]) }
    }
}
