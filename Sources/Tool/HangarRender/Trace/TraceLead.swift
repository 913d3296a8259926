import HangarAnalysis
import HangarModel

extension TraceSummary {
    /// The paragraphs that the page leads with.
    var answer: [String] {
        let findings = [hangAnswer, hitchAnswer, updateAnswer, sampleAnswer, otherAnswer].compactMap(\.self)
        // The monitor was recording for certain, so there a part with no rows is an answer.
        let empty = Recording.Part.allCases.compactMap(recording.table).filter {
            $0.rows == 0 && recording.context.source == .instruments
        }.map(\.name)
        let caveats: [String?] = [
            recording.setup.failure.map {
                switch $0 {
                case .status(let status): "The program exited with status \(status)."
                case .signal(let signal): "The program was ended by signal \(signal)."
                }
            },
            recording.setup.watchedSeconds.map {
                "The monitor watched for hangs in only \(Format.time($0)) of the recording, so the rest may have had some."
            },
            empty.isEmpty
                ? nil
                : "No rows in \(Format.list(empty)). Either nothing happened or nothing was recorded; the \(recording.isExported ? "export" : "bundle") "
                    + "does not say which.",
            recording.tables.contains { $0.use == .used && !$0.isWhole }
                ? "\(recording.context.source == .instruments ? "A table" : "The file") ends early, so these figures are of part of the recording."
                : nil,
        ]
        return (findings.isEmpty && empty.isEmpty ? [noAnswer] : findings) + caveats.compactMap(\.self)
    }

    private var noAnswer: String {
        guard !recording.isSampledFromOutside else { return "The program ended before it could be looked at." }
        let others = recording.tables.filter { $0.use == .unused }.map {
            "\($0.name) (\(Format.count($0.rows, "row")))"
        }
        let what: String =
            if !others.isEmpty {
                "Hangar has no use for \(Format.list(others))"
            } else if recording.setup.schemas != nil, recording.tables.isEmpty {
                "This is only a table of contents"
            } else {
                "No table here has rows that can be used"
            }
        return "\(what), so nothing can be said about the app."
            + (recording.isExported ? " The tables to export are listed below." : "")
    }

    private var hangAnswer: String? {
        guard let longest = hangs.max(by: { $0.span.duration < $1.span.duration }) else {
            guard recording.isOwn else { return nil }
            guard recording.table(of: .hangs) != nil else {
                return "Hangs are unknown: the monitor watched nothing for long enough to see one."
            }
            let limit: String = recording.setup.watchedSeconds == nil ? "" : " while it was watched"
            return "\(recording.setup.target?.name ?? "The app") had no hang of 250 ms or more\(limit)."
        }
        let owners = Set(hangs.compactMap(\.process)).sorted()
        let length = "\(Format.time(longest.span.duration.seconds)), at \(Format.moment(longest.span.start))"
        var text = "\(owners.isEmpty ? "The app" : Format.list(owners, limit: 3)) "
        text +=
            hangs.count == 1
            ? "hung once, for \(length)."
            : "hung \(Format.count(hangs.count)) times, for \(Format.time(hangs.seconds)) in all. The longest was \(length)."
        let felt = hangs.count { $0.span.duration >= 250_000_000 }
        if felt < hangs.count {
            text +=
                (hangs.count == 1 ? " That is under" : " \(felt == 0 ? "None" : Format.count(felt)) reached")
                + " the 250 ms from which Apple counts a hang."
        }
        let explained = hangs.reduce(0) { $0 + $1.explained }
        let states = hangs.compactMap(\.states)
        let waiting = states.reduce(0) { $0 + $1.total - $1.running } / hangs.seconds
        if waiting > 0.5 {
            let isMeasured = states.allSatisfy { $0.basis == .measured }
            text +=
                " The thread was \(isMeasured ? "" : "probably ")waiting, not running, for \(Format.percent(waiting)) of the time"
            text += isMeasured ? "." : ", going by its samples."
            if explained < hangs.seconds / 2, !recording.isOwn {
                text += " The syscall table of a System Trace would show what for."
            }
        }
        if let top = summary.causes.filter({ $0.group.kind == .hang }).max(by: { $0.weight < $1.weight }) {
            text +=
                explained < hangs.seconds / 2 ? " Only \(Format.time(explained)) has stacks, and in those the" : " The"
            text +=
                " top cause is \(top.label.title)\(top.placeNote), with \(Format.time(top.weight))."
        } else if hangs.allSatisfy({ $0.samples == nil }), !recording.isOwn {
            text += " Why is unknown: that takes the same run's time-profile table."
        }
        return text
    }

    private var hitchAnswer: String? {
        guard let longest = hitches.max(by: { $0.span.duration < $1.span.duration }) else {
            return recording.setup.animatedSeconds.map { "No frame came late in \(Format.time($0)) of animation." }
        }
        var text = "\(Format.count(hitches.count, "frame")) came late, by \(Format.time(hitches.seconds))"
        if hitches.count > 1 { text += " in all" }
        if let hitchRatio {
            text +=
                ", or \(Format.number(hitchRatio * 1000)) ms for each second \(recording.isOwn ? "of animation" : "recorded")"
        }
        if hitches.count > 1 { text += ". The worst was \(Format.time(longest.span.duration.seconds))" }
        text += ", at \(Format.moment(longest.span.start))."
        let notes = Dictionary(hitches.compactMap(\.note).map { ($0, 1) }, uniquingKeysWith: +)
        if !recording.isOwn, let (note, count) = notes.max(by: { ($0.value, $1.key) < ($1.value, $0.key) }) {
            text += " Instruments says\(hitches.count > 1 ? " of \(Format.count(count))" : ""): \(note)."
        }
        if let top = hitchCauses.first {
            text += " The main thread's top cause meanwhile is \(top.title), with \(Format.time(top.seconds))."
        }
        return text
    }

    private var updateAnswer: String? {
        guard updates.count > 0 else {
            guard let top = views.first, let reason = top.reasons.first else { return nil }
            return "\(top.name) has the most causes of updates, led by \(reason.property). "
                + "How long they took is in the swiftui-updates table."
        }
        var text =
            "\(Format.count(updates.count, "view update")) took \(Format.time(updates.seconds)); "
            + "\(updates.long == 0 ? "none" : Format.count(updates.long)) took over 0.5 ms."
        if let top = views.first(where: { $0.kind != .other }), let total = top.total {
            text += " The costliest view is \(top.name), with \(Format.time(total.seconds)) in "
            text += Format.count(total.count, "update")
            text += top.reasons.first.map { ", most often because of \($0.title)." } ?? "."
        }
        return text
    }

    private var sampleAnswer: String? {
        guard let group = profiles.first else { return nil }
        let isCounted = recording.setup.hasClock || recording.setup.samplesTaken != nil
        let unit: String =
            if recording.weightUnit == .cycles {
                "cycles"
            } else if isCounted, !recording.isSampledFromOutside {
                "samples"
            } else {
                "time"
            }
        let count = recording.isSampledFromOutside ? group.weight : recording.sampleCount
        let scope =
            "\(group.group.app.map { "\($0)'s" } ?? "the") \(unit)\(hangs.isEmpty ? "" : " outside hangs")"
        let doubt =
            count >= 100 || !isCounted
            ? "" : " With only \(Format.count(Int(count), "sample")) in all, that may be chance."
        guard let top = group.causes.first else {
            return
                (namesBinaries
                ? "No function of the app's is to blame for \(scope).\(doubt)"
                : "These stacks name no binaries, so the app's code cannot be told from the system's.")
                + (innermost.first.map {
                    " The commonest innermost frame is \($0.item), with \(Format.percent($0.share))."
                } ?? "")
        }
        return "\(top.label.title)\(top.placeNote) has \(Format.percent(top.share)) of \(scope)."
            + doubt
            + (recording.isSampledFromOutside ? " That counts waiting as well as running, over all its threads." : "")
            + (recording.samples.contains { $0.state == .blocked }
                ? " Waiting threads were sampled too, so that need not be CPU time." : "")
    }

    private var otherAnswer: String? {
        var sentences: [String] = []
        if recording.isSampledFromOutside {
            let running = recording.samples.reduce(0) { $0 + ($1.state == .running ? Double($1.weight) / 1e9 : 0) }
            let most = busiest.map { ", \(Format.percent($0.share)) of that in \($0.title)" } ?? ""
            if !threads.isEmpty {
                sentences.append("\(Format.count(threads.count, "thread")) ran for \(Format.time(running))\(most).")
            }
        } else if let first = threads.first(where: { $0.states != nil }), let states = first.states, hangs.isEmpty {
            sentences.append(
                "\(first.thread.name) ran for \(Format.time(states.running)) of \(Format.time(states.total)).")
        }
        // The monitor sees only the calls that wait, so their count would mislead.
        if let top = calls.first, recording.context.source == .instruments {
            sentences.append(
                "\(Format.count(recording.calls.count, "system call")) took \(Format.time(calls.reduce(0) { $0 + $1.seconds })), "
                    + "led by \(top.name) with \(Format.time(top.seconds)).")
        }
        if let top = signposts.first {
            sentences.append(
                top.seconds.map { "The signpost with the most time is \(top.name), with \(Format.time($0))." }
                    ?? "The commonest signpost is \(top.name).")
        }
        if let top = leaks.first {
            sentences.append(
                "\(Format.count(leaks.reduce(0) { $0 + $1.count }, "object")) leaked, "
                    + "\(Format.amount(leaks.reduce(0) { $0 + $1.bytes }, .bytes)) in all, led by \(top.object).")
        }
        if updates.count == 0, !recording.updateGroups.isEmpty {
            sentences.append(
                "SwiftUI worked for \(Format.time(updateGroups.seconds)), in \(Format.count(recording.updateGroups.count, "update group"))."
            )
        }
        if views.isEmpty, !changes.isEmpty {
            sentences.append("SwiftUI saw \(Format.count(recording.changes.count, "change")).")
        }
        return sentences.isEmpty ? nil : sentences.joined(separator: " ")
    }

    var namesBinaries: Bool { recording.stacks.binaries.values.contains { $0.name != nil } }

    /// Each process's samples outside hangs: the recording's target first, then the heaviest.
    var profiles: [GroupSummary] {
        // A recorded command is often a script, which only starts the program that was meant.
        let busy = Dictionary(threads.map { ($0.process, $0.samples) }, uniquingKeysWith: +).max {
            ($0.value, $1.key ?? "") < ($1.value, $0.key ?? "")
        }
        let first = recording.isSampledFromOutside ? busy?.key : recording.setup.target?.name
        let rank: (GroupSummary) -> (Int, Double) = { ($0.group.app == first ? 0 : 1, -$0.weight) }
        return summary.groups.filter { $0.group.kind == .profile }.sorted { rank($0) < rank($1) }
    }
}
