import Foundation
import HangarAnalysis
import HangarModel
import HangarSimulation

extension Simulate {
    private static let fixPlan: [(study: FixStudy, trials: Double)] = [
        (FixStudy(works: true, installs: 1000, days: 7), 100),
        (FixStudy(works: true, installs: 1000, hasIDs: false, days: 7), 40),
        (FixStudy(works: false, installs: 1000, days: 28), 40),
        (FixStudy(works: false, installs: 1000, hasIDs: false, days: 28), 20),
        (FixStudy(works: false, installs: 100, days: 28), 200),
    ]

    /// Prints the figures in docs/project/accuracy.md, and returns the claims that failed.
    static func studyFixes(share: Double) throws -> [String] {
        row(["The fix", "Installs", "Ids", "Days", "Trials", "Ever confirmed", "Ever called failed or returned"])
        return try fixPlan.compactMap { study, planned in
            let trials = try (0..<Int((planned * share).rounded(.up))).concurrentMap { trial in
                Result { try study.states(in: trial) }
            }.map { try $0.get() }
            let confirmed = trials.count { $0.contains(.confirmed) }
            let returned = trials.count { $0.contains(.returned) }
            row([
                study.works ? "works" : "does nothing", "\(study.installs)", study.hasIDs ? "yes" : "no",
                "\(study.days)", "\(trials.count)",
                percent(confirmed, of: trials.count), percent(returned, of: trials.count),
            ])
            let holds =
                study.works
                ? confirmed * 10 >= trials.count * 9 && returned * 20 <= trials.count : confirmed * 20 <= trials.count
            return holds ? nil : "a fix that \(study.works ? "works" : "does nothing"), \(study.installs)"
        }
    }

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

    private static func percent(_ count: Int, of total: Int) -> String {
        String(format: "%.1f%%", Double(count) / Double(max(total, 1)) * 100)
    }
}
