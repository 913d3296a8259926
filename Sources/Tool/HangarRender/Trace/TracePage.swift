import HangarAnalysis
import HangarAnswers
import HangarModel

extension TraceAnswer: Presentable {
    /// The answer first, then its findings and its timeline, a part for each kind of row there is, and what was not read.
    package func document(for audience: Audience) -> Document {
        let recording = trace.recording
        let name = recording.setup.target?.name ?? recording.processes.values.first?.name ?? "A recording"
        var document = Document(
            kind: "Trace", title: name + (recording.setup.duration.map { ", recorded for \(Format.time($0))" } ?? ""))
        if let sought { document.lead.paragraph(sought.sentence(in: trace)) }
        if runs.count > 1, let run = recording.setup.run {
            document.lead.paragraph(
                "This is run \(run) of the bundle's \(Format.list(runs.map(String.init))). --run picks another.")
        }
        for text in trace.answer { document.lead.paragraph(text) }
        if !trace.summary.missingSymbols.isEmpty {
            document.lead.add(
                .link(
                    "Some functions have no name, for want of symbols.", toSection: Document.Section.leftOutID,
                    isNeededInText: false))
        }
        document.lead.gaps(in: inputs)
        document.lead.runBudgets(budgets)

        let showsAll = audience.extent == .everything
        func written(_ write: (inout TracePage) -> Void) -> Page {
            var writer = TracePage(trace: trace, showsAll: showsAll)
            write(&writer)
            return writer.page
        }
        let findings = trace.findings.worst(showsAll: showsAll).map {
            ($0.subject.forScript, $0.words.title, $0.words.details)
        }
        document.sections.append(Document.Section("Findings") { if !findings.isEmpty { $0.add(.findings(findings)) } })
        if let chart {
            document.sections.append(Document.Section("Timeline") { $0.add(.figure(.timeline(chart, trace))) })
            let source = recording.isOwn ? "traceUpdate around them" : "the swiftui-causes table"
            let views: Page.Block =
                trace.views.isEmpty
                ? .note("Which views ran, and why, is unknown. That takes \(source).") : .figure(.updateGraphs)
            if recording.context.source != .profiler {
                document.sections.append(Document.Section("Cause and effect", id: "views") { $0.add(views) })
            }
        }
        let totals = written { writer in
            writer.stalls()
            // The graphs have all that these lists do.
            if chart == nil { writer.updates() }
            writer.samples()
            writer.totals()
        }
        let about = written { writer in
            if let chart {
                writer.page.list(
                    chart.cuts(of: trace)
                        + (inputs.rejected + inputs.warnings).sorted().map { "\($0.path): \($0.reason)" })
            }
            writer.missingSymbols()
            writer.about(inputs)
        }
        document.sections += [Document.Section("Totals") { $0 = totals }, .leftOut { $0 = about }]
        return document
    }
}

/// Writes the lists and tables of a recording's document.
struct TracePage {
    let trace: TraceSummary
    let showsAll: Bool
    var page = Page()
    /// The advice that has been spelled out.
    var given: Set<String> = []

    var recording: Recording { trace.recording }

    /// Shows the first few of a list, and says how many more there are.
    mutating func showFirst<Item>(_ limit: Int, of items: [Item], _ show: (inout Page, ArraySlice<Item>) -> Void) {
        let shown = items.prefix(showsAll ? .max : limit)
        show(&page, shown)
        if items.count > shown.count {
            page.paragraph("And \(Format.count(items.count - shown.count)) more, which --all lists in text.")
        }
    }

    mutating func stalls() {
        for group in trace.summary.groups where group.group.kind == .hang {
            let owner = group.group.app.map { "\($0)'s " } ?? ""
            causes(group, "Causes of \(owner)hangs: the \(Format.time(group.weight)) that has stacks")
        }
        list(trace.hangs, "Hangs") { $0 }
        list(trace.hitches, "Hitches") { [recording] in recording.isOwn ? "During \($0)" : "Instruments says: \($0)" }
        guard !trace.hitchCauses.isEmpty else { return }
        page.paragraph(
            "Over all hitches: \(trace.hitchCauses.sentence) These are the main thread's stacks while a frame was "
                + "overdue. Its work began a frame or two earlier, so trust them less for short hitches.")
    }

    private mutating func list(_ stalls: [Stall], _ title: String, note: (String) -> String) {
        guard !stalls.isEmpty else { return }
        page.heading(stalls.count > 1 ? "\(title), longest first" : title)
        let namesProcess = Set(stalls.map(\.process)).count > 1
        let limit = stalls.contains { $0.states != nil } ? 5 : 10
        showFirst(limit, of: stalls.sorted { $0.span.duration > $1.span.duration }) { page, shown in
            page.entries(
                shown.map { stall in
                    let place =
                        "at \(Format.moment(stall.span.start))"
                        + (stall.process.map { namesProcess ? " in \($0)" : "" } ?? "")
                    return Page.Entry(
                        lead: Format.time(stall.span.duration.seconds),
                        title: place + (stall.note.map { ". \(note($0))" } ?? ""),
                        details: stall.details, isSentence: true)
                })
        }
    }

    mutating func samples() {
        let profiles = trace.namesBinaries ? trace.profiles : []
        for group in profiles.prefix(showsAll ? .max : 3) {
            let count = recording.profileSize(samples: group.weight)
            let owner = group.group.app.map { " of \($0)" } ?? ""
            causes(group, "Profile\(owner)\(trace.hangs.isEmpty ? "" : " outside hangs"), all threads: \(count)")
        }
        if !showsAll, profiles.count > 3 { page.paragraph("In text, --all has the profiles of the other processes.") }
        guard !trace.innermost.isEmpty else { return }
        page.heading("Innermost frames of all samples")
        showFirst(8, of: trace.innermost) { page, shown in
            page.entries(shown.map { Page.Entry(lead: Format.percent($0.share), title: $0.item, isSentence: true) })
        }
        if !trace.namesBinaries, recording.isExported {
            page.paragraph("For causes, export time-profile with Xcode 14.3 or later.")
        }
    }

    private mutating func causes(_ group: GroupSummary, _ heading: String) {
        page.heading(heading)
        let shown = group.causes.prefix(showsAll ? .max : 10)
        var rows = shown.map { cause in
            let size =
                group.group.kind == .hang
                ? "\(Format.time(cause.weight)) in \(Format.count(cause.events, "hang")), " : ""
            let advice = cause.advice.map(\.item.sentence)
            let details: [String?] = [
                Format.place(cause.line?.file, cause.line?.line), "\(size)id \(cause.id)",
                recording.isSampledFromOutside ? cause.measuredStates : nil,
                cause.rolledUp.isEmpty ? nil : "Includes \(Format.count(cause.rolledUp.count, "small callee")).",
            ]
            // The fixes are for a thread that must not wait. Most profiles are of all threads, and know no waits.
            let fixes =
                group.group.kind == .hang || recording.isSampledFromOutside
                ? cause.diagnosis.fixes(besides: &given).map(Page.fix) : []
            return Page.Entry(
                lead: Format.percent(cause.share), title: cause.title,
                details: details.compactMap(\.self) + advice + fixes,
                isStressed: true)
        }
        let rest = group.causes.dropFirst(shown.count)
        if !rest.isEmpty {
            rows.append(
                Page.Entry(
                    lead: Format.percent(rest.reduce(0) { $0 + $1.share }),
                    title: Format.count(rest.count, "smaller cause")))
        }
        page.entries(rows + group.unattributedEntry)
    }

    mutating func missingSymbols() {
        guard !trace.summary.missingSymbols.isEmpty else { return }
        page.heading("Missing symbols")
        page.paragraph(
            "Some frames of these binaries have no name. Pass their dSYMs or unstripped binaries to --symbols.")
        showFirst(5, of: trace.summary.missingSymbols) { page, shown in
            page.list(
                shown.map {
                    "\($0.id) \($0.binary)" + ($0.otherBuilds.isEmpty ? "" : "; the symbols given are of another build")
                })
        }
    }
}
