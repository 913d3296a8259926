import Foundation
import HangarAnalysis
import HangarSimulation

/// Prints the figures in the manual, and exits with 1 if a claim fails.
@main
enum Simulate {
    private static let plan: [(population: Population, devices: Int, trials: Double)] = [
        (.plain, 5000, 100), (.plain, 500, 200), (.plain, 50, 500),
        (.wide, 5000, 20), (.wide, 500, 100), (.persistent, 500, 500),
    ]

    private static let youngPlan: [(population: Population, devices: Int, trials: Double)] = [
        (.plain, 5000, 20), (.plain, 500, 200), (.persistent, 500, 200),
    ]

    static func main() throws {
        let words = CommandLine.arguments.dropFirst()
        let studies = words.filter(["status", "compare", "fixes", "commits"].contains)
        let arguments = words.filter { !studies.contains($0) }
        guard arguments.count <= 1, let share = Double(arguments.first ?? "1"), share > 0, share <= 1000 else {
            FileHandle.standardError.write(
                Data("usage: hangar-simulate [status|compare|fixes|commits] [SHARE OF THE TRIALS, such as 0.1]\n".utf8))
            exit(2)
        }
        let wants: (String) -> Bool = { studies.isEmpty || studies.contains($0) }
        var failures = wants("status") ? try studyStatus(share: share) : []
        if wants("compare") { failures += try studyYoungReleases(share: share) + studyReleases(share: share) }
        if wants("fixes") { failures += try studyFixes(share: share) }
        if wants("commits") { failures += try studyCommits(share: share) }
        print(failures.isEmpty ? "\nEvery claim holds." : "\nFailed: \(failures.joined(separator: "; "))")
        exit(failures.isEmpty ? 0 : 1)
    }

    /// Returns the claims that failed.
    private static func studyYoungReleases(share: Double) throws -> [String] {
        let header = [
            "Fleet", "Devices", "Trials", "Candidate", "Compare 1", "Compare 3", "Budget 1", "Budget 3",
            "Planted found",
        ]
        row(header)
        row(header.map { _ in "---" })
        var failures: [String] = []
        for (population, devices, planned) in youngPlan {
            let trials = Int((planned * share).rounded(.up))
            let tallies = try YoungReleaseStudy(population, devices: devices, trials: trials).run()
            for scenario in YoungRelease.allCases {
                guard let tally = tallies[scenario] else { continue }
                let counts = [
                    tally.verdicts[.failed], tally.verdicts[.unchecked], tally.budgets[.failed],
                    tally.budgets[.unchecked], tally.plantedFound,
                ]
                let shares = counts.map { percent($0 ?? 0, of: trials) }
                row([population.rawValue, "\(devices)", "\(trials)", scenario.rawValue] + shares)
                if !holds(scenario, tally, devices: devices, trials: trials) {
                    failures.append("\(population), \(devices), \(scenario)")
                }
            }
        }
        FileHandle.standardOutput.write(Data("\n".utf8))
        return failures
    }

    private static func holds(_ scenario: YoungRelease, _ tally: YoungReleaseStudy.Tally, devices: Int, trials: Int)
        -> Bool
    {
        let isRare: (Int?) -> Bool = { ($0 ?? 0) * 20 <= trials }
        let isCaught: (Int?) -> Bool = { ($0 ?? 0) * 10 >= trials * 9 }
        return switch scenario {
        case .quietFirstDay: isRare(tally.verdicts[.failed]) && tally.verdicts[.passed] == nil
        case .crashStorm: (devices < 5000 || isCaught(tally.verdicts[.failed])) && tally.verdicts[.passed] == nil
        case .smallUnchanged: isRare(tally.verdicts[.failed]) && isRare(tally.budgets[.failed])
        case .smallBad: isCaught(tally.verdicts[.failed]) && isCaught(tally.budgets[.failed])
        }
    }

    /// Returns the claims that failed.
    private static func studyReleases(share: Double) throws -> [String] {
        row([
            "Fleet", "Devices", "Trials", "Candidate", "Worse", "Better", "Same", "Plain rate up 10%",
            "An interval missed", "Planted found", "Old blamed", "Old credited", "Use left out",
        ])
        row([String](repeating: "---", count: 13))
        var failures: [String] = []
        for (population, devices, trials) in plan {
            let study = Study(population, devices: devices, trials: Int((trials * share).rounded(.up)))
            // The persistent fleet is there for false alarms, which take many trials to measure.
            let tallies = try study.run(population == .persistent ? [.unchanged] : Scenario.allCases)
            for scenario in Scenario.allCases {
                guard let tally = tallies[scenario] else { continue }
                let counts =
                    [Verdict.worse, .better, .same].map { tally.verdicts[$0] ?? 0 } + [
                        tally.looksWorse, tally.intervalMissed, tally.plantedFound, tally.oldBlamed, tally.oldCredited,
                    ]
                let shares = counts.map { Double($0) / Double(tally.trials) } + [tally.leftOut]
                row(
                    [population.rawValue, "\(devices)", "\(tally.trials)", scenario.rawValue]
                        + shares.map { String(format: "%.1f%%", $0 * 100) })
                if !holds(scenario, tally, in: study) { failures.append("\(population), \(devices), \(scenario)") }
            }
        }
        return failures
    }

    private static func holds(_ scenario: Scenario, _ tally: Tally, in study: Study) -> Bool {
        let isRare: (Int) -> Bool = { $0 * 20 <= tally.trials }
        let isCaught: (Int) -> Bool = { study.devices < 5000 || $0 * 10 >= tally.trials * 9 }
        return switch scenario {
        case .unchanged, .moreOldPhones: isRare(tally.verdicts[.worse] ?? 0)
        case .moreHangs: isCaught(tally.hangRateWorse)
        case .newCause, .newLongCause:
            isCaught(tally.plantedFound) && isRare(tally.oldBlamed) && isRare(tally.oldCredited)
        case .newShortCause: isCaught(tally.hangRateWorse) && isRare(tally.oldBlamed)
        }
    }

    static func percent(_ count: Int, of total: Int) -> String {
        String(format: "%.1f%%", Double(count) / Double(max(total, 1)) * 100)
    }

    /// Unbuffered, since the rows come minutes apart.
    static func row(_ cells: [String]) {
        FileHandle.standardOutput.write(Data("| \(cells.joined(separator: " | ")) |\n".utf8))
    }
}
