import HangarAnalysis
import HangarModel

extension TracePage {
    mutating func totals() {
        threads()
        if !trace.calls.isEmpty {
            page.heading(
                recording.context.source == .instruments
                    ? "System calls, by time" : "System calls that the app's code was seen waiting in")
            showFirst(10, of: trace.calls) { page, shown in page.entries(shown.map(\.entry)) }
        }
        if !trace.signposts.isEmpty {
            page.heading("Signposts, by time")
            showFirst(10, of: trace.signposts) { page, shown in
                page.table(
                    ["", "Count", "Timed", "Sum", "Longest"],
                    shown.map { signpost in
                        [
                            (signpost.category.map { "\($0): " } ?? "") + signpost.name, Format.count(signpost.count),
                            Format.count(signpost.intervals),
                        ]
                            + [signpost.seconds, signpost.longest].map { $0.map(Format.time) ?? "" }
                    })
            }
        }
        guard !trace.leaks.isEmpty else { return }
        page.heading("Leaks, by size")
        showFirst(10, of: trace.leaks) { page, shown in
            page.entries(
                shown.map { leak in
                    let origin = leak.function.map { "from \($0)" + (leak.library.map { " in \($0)" } ?? "") }
                    return Page.Entry(
                        lead: Format.amount(leak.bytes, .bytes),
                        title: "\(leak.object): \(Format.count(leak.count, "object")), \(origin ?? "with no stack")",
                        isSentence: true)
                })
        }
    }

    private mutating func threads() {
        guard !trace.threads.isEmpty else { return }
        page.heading("Threads")
        let hasSamples = !recording.samples.isEmpty
        let hasStates = !recording.states.isEmpty
        let namesProcess = Set(trace.threads.map(\.process)).count > 1
        showFirst(6, of: trace.threads) { page, shown in
            page.table(
                [""] + (hasSamples ? ["Samples"] : []) + (hasStates ? ["Running", "Blocked", "No CPU"] : []),
                shown.map { total in
                    let times =
                        hasStates ? [total.states?.running, total.states?.blocked, total.states?.starved] : []
                    let name =
                        total.thread.title + (total.process.map { namesProcess ? " of \($0)" : "" } ?? "")
                    return [name] + (hasSamples ? [Format.count(total.samples)] : [])
                        + times.map { $0.map(Format.time) ?? "?" }
                })
        }
    }

    mutating func about(_ inputs: Inputs) {
        page.heading("About this recording")
        let setup = recording.setup
        let facts: [String?] = [
            setup.target?.name, setup.duration.map { "\(Format.time($0)) long" }, recording.context.device,
            recording.context.os?.description, setup.template.map { "template \($0)" },
            setup.hangThreshold.map { "hangs from \(Format.time($0))" },
        ]
        if facts.contains(where: { $0 != nil }) {
            page.paragraph(facts.compactMap(\.self).joined(separator: ", ") + ".")
        }
        let missing = Recording.Part.allCases.filter { recording.table(of: $0) == nil }
        guard !recording.isOwn else { return aboutOwn(missing: missing) }
        guard recording.context.source != .profiler else { return aboutProfile() }
        page.list(recording.tables.filter { recording.isExported || $0.use != .unused }.map(\.account))
        guard recording.isExported else { return aboutBundle(missing: missing) }
        if let schemas = setup.schemas {
            let waiting = missing.compactMap { $0.schemas.first(where: schemas.contains) }
            let absent = missing.filter { !$0.schemas.contains(where: schemas.contains) }.map(\.title)
            if !waiting.isEmpty {
                page.paragraph("In the recording, but not among these exports: \(Format.list(waiting, limit: .max)).")
            }
            if !absent.isEmpty { page.paragraph("Not recorded, and so unknown: \(Format.list(absent, limit: .max)).") }
        } else if !missing.isEmpty {
            page.paragraph(
                "Not among these exports, and so unknown: \(Format.list(missing.map { $0.schemas[0] }, limit: .max)).")
        }
        let rejected =
            inputs.rejected.isEmpty
            ? "" : "Rejected \(Format.count(inputs.rejected.count, "input")), wholly or in part. "
        page.paragraph(rejected + "hangar trace --help shows how to export a table.")
    }

    private mutating func aboutBundle(missing: [Recording.Part]) {
        let unused = recording.tables.filter { $0.use == .unused }.map(\.name)
        if !unused.isEmpty {
            page.paragraph("Hangar has no use for \(Format.list(unused, limit: showsAll ? .max : 6)).")
        }
        let unknown = missing.filter { $0 != .leaks }.map(\.title)
        if !unknown.isEmpty {
            page.paragraph("Not recorded or not readable, and so unknown: \(Format.list(unknown, limit: .max)).")
        }
        page.paragraph("Leaks are read only from an export.")
    }

    private mutating func aboutProfile() {
        if let rate = recording.setup.looksPerSecond {
            page.paragraph(
                "Every thread was looked at \(Format.count(rate)) times a second. A wait counts for a cause unless the thread was idle: "
                    + "in an event loop, or in none of the app's code.")
        } else {
            page.paragraph(
                "A profile has only samples" + (recording.setup.hasClock ? "." : ", and this one has no times."))
        }
        if recording.setup.guessesOwners {
            page.paragraph(
                "It names no binaries. Whose code is whose is inferred from names, and its ids differ from those of other sources."
            )
        }
        page.paragraph("Hangs, hitches and updates are unknown: those take the monitor or Instruments.")
    }

    private mutating func aboutOwn(missing: [Recording.Part]) {
        let sources: [Recording.Part: String] = [
            .hitches: "hitches (beginAnimation)", .signposts: "signposts (beginInterval)",
            .updates: "updates (traceUpdate)",
        ]
        let unknown: [String] = missing.compactMap { sources[$0] }
        page.paragraph(
            "States and system calls come from a look every 2 ms on the main actor, and every 10 ms on other threads, so "
                + "shorter ones are often missed."
                + (unknown.isEmpty ? "" : " The app reported no \(Format.list(unknown)), so those are unknown."))
    }
}

extension CallTotal {
    fileprivate var entry: Page.Entry {
        let onMain = mainThreadSeconds > 0 ? "; \(Format.time(mainThreadSeconds)) on the main thread" : ""
        let details: [String?] = [
            caller.map { "\(Format.percent($0.share)) from \($0.title)" }, target.map { "Longest on \($0)" },
        ]
        return Page.Entry(
            lead: Format.time(seconds),
            title:
                "\(name): \(Format.count(count, "call"))\(count > 1 ? ", the longest \(Format.time(longest))" : "")\(onMain)",
            details: details.compactMap(\.self), isSentence: true)
    }
}

extension Recording.Table {
    fileprivate var account: String {
        let fate: String =
            switch use {
            case .used: isWhole ? "" : ", and then it ends early"
            case .unused: "; skipped, as Hangar has no use for it"
            case .superseded: "; skipped, as a better table has the \(part?.title ?? "same")"
            case .refused: "; rejected"
            }
        return "\(name): \(rows == 0 ? "no rows" : Format.count(rows, "row"))\(fate)"
    }
}
