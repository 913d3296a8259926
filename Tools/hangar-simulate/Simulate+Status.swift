import Foundation
import HangarAnalysis
import HangarSimulation

extension Simulate {
    /// `found` is the least share of the trials in which all that was planted must be found.
    private static let statusPlan: [(study: RolloutStudy, trials: Double, found: Double)] = [
        (RolloutStudy(.quarterMore, installs: 100), 200, 0.9), (RolloutStudy(.littleMore, installs: 1000), 50, 0.9),
        (RolloutStudy(.doubling, installs: 100), 200, 0.9), (RolloutStudy(.doubling, installs: 1000), 40, 0.9),
        (RolloutStudy(.doubling, installs: 1000, hasIDs: false), 40, 0.9),
        (RolloutStudy(.regressionAndIncident, installs: 1000), 40, 0.8),
        (RolloutStudy(.oneModel, installs: 1000), 40, 0.9),
        (RolloutStudy(.crashesInNewCause, installs: 100_000), 20, 0.9),
        (RolloutStudy(.crashesInOldCauses, installs: 100_000), 20, 0.9),
        (RolloutStudy(.unchanged, installs: 100), 200, 0), (RolloutStudy(.unchanged, installs: 1000), 20, 0),
        (RolloutStudy(.unchanged, installs: 1000, hasIDs: false), 40, 0),
        (RolloutStudy(.wrongClocks, installs: 100), 60, 0), (RolloutStudy(.lostDays, installs: 100), 60, 0),
        (RolloutStudy(.rolledBack, installs: 100), 60, 0), (RolloutStudy(.crashLoop, installs: 100), 60, 0),
        (RolloutStudy(.crashLoop, installs: 100, hasIDs: false), 60, 0),
    ]

    /// Prints the figures in docs/project/accuracy.md, and returns the claims that failed.
    static func studyStatus(share: Double) throws -> [String] {
        let header = ["Scenario", "Installs", "Ids", "Trials", "Found", "A false finding", "Which"]
        row(header)
        row(header.map { _ in "---" })
        var failures: [String] = []
        for (study, planned, least) in statusPlan {
            let trials = Int((planned * share).rounded(.up))
            let tally = try study.run(trials: trials)
            let kinds = Dictionary(grouping: tally.falseFindings) { "\($0.shape) in \($0.measure?.name ?? "a cause")" }
            row([
                study.scenario.rawValue, "\(study.installs)", study.hasIDs ? "yes" : "no", "\(trials)",
                study.scenario.isQuiet ? "" : percent(tally.found, of: trials),
                percent(tally.falseFindings.count, of: trials),
                kinds.map { "\($0): \($1.count)" }.sorted().joined(separator: ", "),
            ])
            if Double(tally.found) < least * Double(trials) || tally.falseFindings.count * 20 > trials {
                failures.append("\(study.scenario), \(study.installs)")
            }
        }
        FileHandle.standardOutput.write(Data("\n".utf8))
        return failures
    }
}
