import Foundation
import HangarTesting

/// Measures how often `expectNoSlower`'s rule catches a 1.5-fold slowdown, and how often it fails unchanged code.
/// It prints a line for each kind of work: its name, the trials, those caught, and those failed by mistake.
@main enum Trials {
    private static let trials: Int = 20
    nonisolated(unsafe) private static var sink: Int = 0

    static func main() {
        let text = Data(
            ("[" + (0..<300).map { #"{"id":"\#($0)","name":"Place \#($0)"}"# }.joined(separator: ",") + "]").utf8)
        let numbers: [Int] = (0..<8000).map { $0 * 7919 % 10_007 }
        let kinds: KeyValuePairs<String, () -> Void> = [
            "decoding": { sink &+= (try? JSONDecoder().decode([[String: String]].self, from: text))?.count ?? 0 },
            "sorting": { sink &+= numbers.sorted()[1] },
            "arithmetic": { for _ in 0..<400_000 { sink = (sink ^ sink >> 13) &* 6_364_136_223_846_793_005 &+ 1 } },
        ]
        for (name, work) in kinds {
            let timing: (Int) -> Timing = { repeats in Timing { for _ in 0..<repeats { work() } } }
            // All the baselines come first, so that the machine has time to change before each is used.
            let baselines = (0..<trials).map { _ in Baseline(runs: 10) { timing(4) } }
            let failures = [6, 4].map { repeats in
                baselines.count { baseline in baseline.excess(tolerance: 0.1, runs: 10) { timing(repeats) } != nil }
            }
            print(name, trials, failures[0], failures[1])
        }
    }
}
