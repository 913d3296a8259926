import HangarAnalysis
import HangarAnswers
import HangarModel

// What was left out or could not be named, and how the rest is known. Every document ends with that.

extension Document.Section {
    static let leftOutID: String = "left-out"

    static func leftOut(_ write: (inout Page) -> Void) -> Document.Section {
        Document.Section("Left out", id: leftOutID, write)
    }
}

extension Page {
    static let simulatedNote: String =
        "These are Xcode's test payloads. Their figures and stacks are made up, and are kept apart from real ones."

    mutating func simulatedNotice(_ owner: Release) {
        heading("Simulated data", facts: owner.app ?? "no bundle id")
        add(.caution(Self.simulatedNote))
    }

    /// For under the answer, so that a reader who stops there still learns that it rests on part of the input.
    /// Beside plain text, standard error says that.
    mutating func gaps(in inputs: Inputs) {
        guard !inputs.rejected.isEmpty || inputs.filtered > 0 else { return }
        add(.link(inputs.account, toSection: Document.Section.leftOutID, isNeededInText: false))
    }

    /// A page has no standard error, so it lists the files itself.
    mutating func inputs(_ inputs: Inputs, for audience: Audience) {
        paragraph(inputs.account)
        for (title, notes) in [
            ("Rejected", inputs.rejected), ("Warnings", inputs.warnings), ("Skipped", inputs.skipped),
        ] where audience.extent == .page && !notes.isEmpty {
            heading(title)
            list(notes.sorted().map { "\($0.path): \($0.reason)" })
        }
    }

    mutating func method(for audience: Audience) {
        guard audience.extent == .page else { return }
        heading("Measured and inferred")
        list([
            "Measured: rates, percentiles and exits come from metric payloads. Hang and launch times arrive as histograms, so they are as fine as their buckets.",
            "Sampled: shares and flame graphs say where the time went, and not how often.",
            "Inferred: the advice, from the names on a stack or the system calls that it sat in.",
        ])
    }

    mutating func missingSymbols(_ wanted: [Summary.MissingSymbols], for audience: Audience) {
        guard !wanted.isEmpty else { return }
        heading("Missing symbols")
        let place = audience.isOnCollector ? "PUT /v1/symbols" : "--symbols, or to hangar symbols add"
        paragraph("Pass the dSYMs or unstripped binaries with these ids to \(place). The first would name the most.")
        let shown = wanted.prefix(audience.limit(brief: 10, page: 100))
        entries(
            shown.enumerated().map { index, entry in
                let releases = Format.list(entry.releases.map { $0.name + $0.channel.note }, limit: 3)
                var details = ["On the stack in \(Format.count(entry.events, "report")) from \(releases)."]
                if !entry.otherBuilds.isEmpty {
                    let builds = Format.list(entry.otherBuilds.map(\.description), limit: 2)
                    details.append("The symbols given for \(entry.binary) are of another build: \(builds).")
                }
                return Entry(lead: "\(index + 1).", title: "\(entry.id) \(entry.binary)", details: details)
            })
        if wanted.count > shown.count { paragraph("And \(Format.count(wanted.count - shown.count)) more.") }
    }
}

extension Inputs {
    var account: String {
        var parts = ["Read \(Format.count(read, "payload"))"]
        if duplicates > 0 { parts.append("dropped \(Format.count(duplicates, "duplicate"))") }
        if !rejected.isEmpty { parts.append("rejected \(Format.count(rejected.count, "input"))") }
        if !skipped.isEmpty { parts.append("skipped \(Format.count(skipped.count, "other file"))") }
        var text = Format.list(parts) + "."
        if filtered > 0 {
            text += " The filters left out \(Format.count(filtered)) of the metric payloads and diagnostics"
            text += undated > 0 ? ", \(Format.count(undated)) of them for having no date." : "."
        }
        return text
    }
}
