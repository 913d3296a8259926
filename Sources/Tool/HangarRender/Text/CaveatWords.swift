import HangarAnalysis
import HangarModel

extension Caveat {
    var sentence: String {
        let longest = "\(Format.count(Int(Metrics.longestCounted))) s"
        return switch self {
        case .veryLongHangs(let count, let share):
            "\(Format.percent(share)) of the hang time is in \(Format.count(count, "hang")) of over \(longest). "
                + "A comparison counts a hang as \(longest) at most; reports and budgets count all of it."
        case .impossibleHangTime(let payloads):
            "The hang time is longer than the foreground time in \(Format.count(payloads, "payload")), so the mean "
                + "hang rate is probably too high."
        case .states(let count):
            "The payloads include \(Format.count(count, "state")) from OS 27 reports, of which one day can have several. "
                + "A state's use is the time spent in it, which need not be time in the foreground."
        case .sessions:
            "There are no MetricKit metrics, so each of Sentry's sessions counts as a payload, and its length as use. "
                + "That is not Apple's foreground time."
        case .untimedExits(let count):
            "No rate includes \(Format.count(count, "abnormal exit")) in payloads that give no foreground time."
        }
    }
}

extension ReleaseSummary {
    var warnings: [String] { caveats.map(\.sentence) + signpostWarnings }

    /// For a page that speaks of several releases. `name` may shorten what came from outside.
    func caveatSentences(name: (String) -> String = { $0 }) -> [String] {
        caveats.map { "Warning for \(name(release.name)): \($0.sentence)" }
    }
}
