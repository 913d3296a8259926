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
}
