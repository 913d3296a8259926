import HangarAnalysis
import HangarModel

extension Measurements {
    /// What the monitor or spindump measured, in sentences.
    var sentences: [String] {
        var sentences: [String] = []
        if isOngoing { sentences.append("It had not ended when this was written.") }
        if let expectation {
            sentences.append("The app expected this wait (\(expectation)), so it counts in no rate and for no cause.")
        }
        if let running, let blocked, let starved {
            let parts: [(seconds: Double, verb: String)] = [
                (running, "ran"), (blocked, "was blocked"), (starved, "waited for a CPU"),
            ]
            let seen: [String] = parts.filter { $0.seconds >= 0.001 }.map {
                "\($0.verb) for \(Format.amount($0.seconds, .seconds))"
            }
            if !seen.isEmpty { sentences.append("The thread \(Format.list(seen)).") }
        }
        if pagingShare >= 0.1 {
            sentences.append("In \(Format.percent(pagingShare)) of its samples it waited in a page fault.")
        }
        if !calls.isEmpty {
            let seen: [String] = calls.map {
                "\($0.name)\($0.target.map { " on \($0)" } ?? "") (\(Format.amount($0.seconds, .seconds)))"
            }
            sentences.append("It sat in \(Format.list(seen, limit: 3)).")
        }
        if !labels.isEmpty {
            sentences.append(
                "Labels: \(labels.sorted { $0.key < $1.key }.map { "\($0)=\($1)" }.joined(separator: ", ")).")
        }
        return sentences
    }
}
