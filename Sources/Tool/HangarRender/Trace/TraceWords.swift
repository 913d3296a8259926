import Foundation
import HangarAnalysis
import HangarModel

extension Format {
    /// As `amount`, and finer below 10 ms.
    package static func time(_ seconds: Double) -> String {
        switch seconds {
        case 0: "0 ms"
        case ..<0.000_999_5: "\(number(seconds * 1e6)) µs"
        case ..<0.9995: "\(number(seconds * 1e3)) ms"
        default: "\(number(seconds)) s"
        }
    }

    /// A place on the recording's clock.
    static func moment(_ time: Nanoseconds) -> String { String(format: "%.3f s", time.seconds) }
}

extension Recording {
    /// Whether the monitor made it.
    var isOwn: Bool { context.source == .monitor }

    /// Whether it is made of Instruments' exports, of which the user may have left some out.
    var isExported: Bool { context.source == .instruments && !setup.isFromBundle }

    /// How much a profile of so many samples is.
    func profileSize(samples: Double) -> String {
        if let rate = setup.looksPerSecond { return "\(Format.time(samples / Double(rate))), running or waiting" }
        guard setup.hasClock || setup.samplesTaken != nil else { return Format.time(samples / 1000) }
        return weightUnit == .cycles ? "by cycles" : Format.amount(samples, .samples)
    }
}

extension Cause {
    var measuredStates: String? {
        let parts = diagnosis.states.filter { $0.share >= 0.005 }.map { "\($0.item.title) \(Format.percent($0.share))" }
        return parts.isEmpty ? nil : "Measured: \(Format.list(parts))."
    }
}

extension SoughtCause {
    func sentence(in trace: TraceSummary) -> String {
        guard let label else {
            let absence = "Cause \(id) is on no stack of this run."
            if trace.recording.setup.guessesOwners {
                return "\(absence) But this profile names no binaries, and an id is made from one."
            }
            guard !trace.summary.missingSymbols.isEmpty else { return absence }
            return "\(absence) But some functions have no name, for want of symbols."
        }
        let found = "Cause \(id), \(label.title), is in this run, \(extent(in: trace.recording))."
        guard hangs == 0 else {
            return "\(found) It is in \(Format.count(hangs, "hang")), for \(Format.time(secondsInHangs))."
        }
        guard trace.recording.table(of: .hangs) != nil else { return found }
        return "\(found) It is in no hang\(trace.recording.setup.watchedSeconds == nil ? "" : " that was seen")."
    }

    private func extent(in recording: Recording) -> String {
        let calls: String = Format.time(secondsInCalls)
        guard share > 0 || secondsInCalls == 0 else { return "but only in system calls, which take \(calls)" }
        let sampled = "with \(Format.percent(share)) of the time that has stacks"
        guard secondsInCalls > 0, !recording.isSampledFromOutside else { return sampled }
        return "\(sampled). That leaves out waits outside hangs, and its system calls take \(calls) in all"
    }
}

extension Recording.Part {
    var title: String {
        switch self {
        case .hangs, .hitches, .samples, .signposts, .leaks: rawValue
        case .threadStates: "thread states"
        case .systemCalls: "system calls"
        case .updates: "view updates"
        case .updateGroups: "update groups"
        case .updateCauses: "causes of updates"
        case .changes: "state changes"
        }
    }
}

extension Recording.Update.Kind {
    var title: String { self == .body ? "view body" : rawValue }
}

extension FunctionShare {
    var title: String { label.title + (line?.shortPlace.map { " at \($0)" } ?? "") }
}

extension [FunctionShare] {
    /// The heaviest few, and what no app function accounts for.
    var sentence: String {
        let rest = 1 - reduce(0) { $0 + $1.share }
        let named = Format.list(map { "\($0.title) (\(Format.percent($0.share)))" }, limit: 3)
        return named + (rest >= 0.1 ? "; \(Format.percent(rest)) has no function of the app's to blame." : ".")
    }
}

extension StateTotals {
    func sentence(of duration: Double) -> String {
        guard let starved else {
            return "Inferred from samples: running for \(Format.time(running)), and blocked or waiting for a CPU for "
                + "\(Format.time(blocked))."
        }
        let parts: [(String, Double)] = [
            ("running", running), ("blocked", blocked), ("waiting for a CPU", starved),
            ("in no recorded state", total < duration * 0.99 ? duration - total : 0),
        ]
        return "Measured: \(Format.list(parts.filter { $1 > 0 }.map { "\($0) for \(Format.time($1))" }))."
    }
}

extension Stall {
    /// Whether so little of it has a stack that the causes may be beside the point.
    var isThinlySampled: Bool { explained < span.duration.seconds / 2 }

    var details: [String] {
        var lines = states.map { [$0.sentence(of: span.duration.seconds)] } ?? []
        if explained > 0 {
            let extent = "\(isThinlySampled ? "Only " : "")\(Format.time(explained)) of it has stacks"
            let leaf = innermost.map { " The commonest innermost frame is \($0)." } ?? ""
            lines.append(
                causes.isEmpty
                    ? "\(extent), none in a function known to be the app's.\(leaf)" : "\(extent): \(causes.sentence)")
        } else if samples == 0 {
            lines.append("The thread has no sample in it, so the cause is unknown.")
        }
        if !calls.isEmpty {
            let named = calls.map { call in
                "\(call.name)\(call.target.map { " on \($0)" } ?? "") (\(Format.count(call.count)), \(Format.time(call.seconds)))"
            }
            lines.append("System calls: \(Format.list(named, limit: 3)).")
        }
        if let updates, updates.count > 0 {
            lines.append(
                "\(Format.count(updates.count, "view update")) began in it, taking \(Format.time(updates.seconds)).")
        }
        return lines
    }
}
