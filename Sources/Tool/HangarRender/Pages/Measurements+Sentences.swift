import HangarAnalysis
import HangarModel

extension Measurements {
    /// What the monitor or spindump measured, in sentences. A hang of several threads has their mean.
    var sentences: [String] {
        var sentences = growth?.sentences ?? []
        if isOngoing { sentences.append("It had not ended when this was written.") }
        if let expectation {
            sentences.append("The app expected this wait (\(expectation)), so it counts in no rate and for no cause.")
        }
        if let running, let blocked, let starved {
            let parts: [(seconds: Double, verb: String)] = [
                (running, "ran"), (blocked, "was blocked"), (starved, "waited for a CPU"),
            ]
            let seen = parts.filter { $0.seconds >= 0.001 }.map {
                "\($0.verb) for \(Format.amount($0.seconds, .seconds))"
            }
            if !seen.isEmpty {
                sentences.append("\(executor == .pool ? "On average, a" : "The") thread \(Format.list(seen)).")
            }
        }
        if pagingShare >= 0.1 {
            sentences.append("In \(Format.percent(pagingShare)) of its samples it waited in a page fault.")
        }
        if !calls.isEmpty {
            let seen = calls.map {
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

extension Growth {
    fileprivate var sentences: [String] {
        let rise =
            "from \(Format.amount(from, .bytes)) to \(Format.amount(to, .bytes)) in \(Format.amount(seconds, .seconds))"
        let each = rankedLabels.map { "\(Format.amount($0.value, .bytes)) under \($0.key)" }
        return [
            "Its footprint rose \(rise).",
            secondsLeft.map { "At that rate it would reach its limit in \(Format.amount($0, .seconds))." },
            each.isEmpty
                ? nil : "Over the run it grew by \(Format.list(each)), going by which labels were set meanwhile.",
        ].compactMap(\.self)
    }
}
