import Foundation
import HangarSimulation

extension Simulate {
    /// Prints the figures in docs/project/accuracy.md, and returns the claims that failed.
    static func studyCommits(share: Double) throws -> [String] {
        func describe(_ name: String, _ places: [Int?]) {
            row(
                [name, "\(places.count)"]
                    + [1, 3].map { top in percent(places.count { $0 ?? .max <= top }, of: places.count) })
        }
        row(["The fault", "Trials", "First", "Among the first three"])
        let places = try GeneratedHistory.Fault.allCases.enumerated().flatMap { number, fault in
            let own = try (0..<Int((40 * share).rounded(.up))).map {
                try CommitStudy.place(of: fault, seed: UInt64(number * 1000 + $0))
            }
            describe("\(fault)", own)
            return own
        }
        describe("all", places)
        if FileManager.default.fileExists(atPath: ".git") {
            describe(
                "a call in this project's history",
                try CommitStudy.places(inHistoryOf: ".", files: Int((200 * share).rounded(.up))))
        }
        let holds =
            places.count { $0 == 1 } * 100 >= places.count * 80
            && places.count { $0 ?? .max <= 3 } * 100 >= places.count * 95
        return holds ? [] : ["the ranking of commits"]
    }
}
