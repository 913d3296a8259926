import HangarAnalysis
import HangarModel

// A mark in words: what the team said, and what the reports have shown since.

extension Standing {
    var function: String { cause?.label.title ?? mark.function }

    /// What the team said.
    var markSentence: String {
        let date = Format.date(mark.time.day)
        let what =
            switch mark.intent {
            case .fixed: "Marked as fixed in \(mark.release ?? "")"
            case .ignored: "Ignored"
            case .open: "Reopened"
            }
        return "\(what) on \(date)\(mark.note.map { ", with the note \"\($0)\"" } ?? "")."
    }

    /// What the reports show. Nil for an open cause.
    var verdictSentence: String? {
        switch outcome {
        case .open: nil
        case .ignored: "It stays out of the status until it grows threefold, and still counts in rates and budgets."
        case .waiting(let wait): "The fix is not confirmed yet: \(reason(for: wait))."
        case .confirmed: "The fix is confirmed. \(evidence)"
        case .failed: "The fix did not work. \(evidence)"
        case .returned: "It has returned. \(evidence)"
        case .grown: "It has grown since. \(evidence)"
        }
    }

    /// The figures behind an outcome that has some.
    var evidence: String {
        guard let change else { return "" }
        let place = change.release.map { "In \($0.name)" } ?? "In the last days"
        let earlier =
            earlierReleases.isEmpty
            ? "before the fix" : "in \(Format.list(earlierReleases.reversed().map(\.name), limit: 3))"
        let then = mark.intent == .ignored ? "when it was marked" : earlier
        let counts = [change.after, before].compactMap(\.self).map { side in
            Format.count(side.reports, "report") + (side.hours > 0 ? " in \(Format.hours(side.hours)) of use" : "")
        }
        let basis =
            change.after.hours > 0 && before?.hours ?? 0 > 0
            ? "" : " Its use is inferred, since no metric payload gives it."
        let renamed = successor.map {
            " \($0.label.title) came as it went: if that is the same code under another name, nothing was fixed."
        }
        guard change.ratio.value.isFinite else {
            return "\(place) it has \(counts[0]), and \(then) it had none of that kind."
        }
        return
            "\(place) its rate is \(Self.part(change.ratio.value)) of that \(then), interval \(Self.part(change.ratio.low)) to "
            + "\(Self.part(change.ratio.high)): \(counts.joined(separator: ", against ")).\(basis)\(state == .confirmed ? renamed ?? "" : "")"
    }

    private static func part(_ ratio: Double) -> String { "\(Format.count(Int((min(ratio, 1e6) * 100).rounded())))%" }

    private func reason(for wait: Wait) -> String {
        switch wait {
        case .release(let hours):
            let need = hours.map { ". About \(Format.hours($0)) of its use would show a whole fix" } ?? ""
            return "no report is from \(mark.release ?? "that release") or later\(need)"
        case .use(let hours?, _): return "it needs about \(Format.hours(hours)) more of use"
        case .use(nil, let times?): return "it needs about \(Format.number(times)) times the use that it has had"
        case .use(nil, nil): return "too few diagnostics have come to settle how far it fell"
        case .goneBefore(let release): return "the cause had already gone in \(release.name), so mark it as fixed there"
        case .metrics: return "metric payloads from before and after it are needed to give the cause a rate"
        case .symbols(let release):
            return "the symbols of \(release.name) are missing, so the function cannot be told in it"
        case .diagnostics: return "the metrics still show such events, and no diagnostic of them has come"
        case .stoppedEverywhere:
            return "the cause has stopped in the older releases too, so something else may have ended it"
        case .baseline: return "there are too few reports from before it to measure a fall against"
        }
    }
}

extension Format {
    fileprivate static func hours(_ hours: Double) -> String {
        hours < 1 ? amount(hours * 3600, .seconds) : count(Int(min(hours, 1e12).rounded()), "hour")
    }
}

extension CauseState {
    /// For a list of causes, where an open one goes without saying.
    var tag: String? {
        switch self {
        case .open: nil
        case .fixed: "marked fixed"
        case .confirmed: "fix confirmed"
        case .returned: "back after a fix"
        case .ignored: "ignored"
        }
    }
}
