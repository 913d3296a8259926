import HangarAnalysis
import HangarModel

extension TracePage {
    mutating func updates() {
        if trace.updates.count > 0 {
            page.heading("View updates")
            let rows =
                trace.updatesByKind.map { ($0.kind.title.sentenceCased, $0.total) } + [("All", trace.updates)]
            page.table(
                ["", "Updates", "Elapsed", "Orange", "Red"],
                rows.map {
                    [
                        $0, Format.count($1.count), Format.time($1.seconds), Format.count($1.orange),
                        Format.count($1.red),
                    ]
                })
            let open = trace.updates.unfinished
            page.paragraph(
                "Orange is over 0.5 ms and red over 1 ms. Updates nest, so their times don't add up."
                    + (open > 0 ? " \(Format.count(open)) had not ended when the recording did." : ""))
        }
        views(trace.views.filter { $0.kind == .body || $0.kind == .representable }, "Views, by time", limit: 10)
        views(trace.views.filter { $0.kind == .other }, "Other updates, by time", limit: 5)
        views(
            trace.views.filter { $0.kind == nil }, "Effects with no timed update",
            limit: trace.updates.count > 0 ? 3 : 10)
        if !recording.updateGroups.isEmpty {
            page.heading(
                "Longest of \(Format.count(recording.updateGroups.count, "update group")), \(Format.time(trace.updateGroups.seconds)) in all"
            )
            page.entries(
                trace.updateGroups.longest.map { group in
                    Page.Entry(
                        lead: Format.time(group.span.duration.seconds),
                        title: "at \(Format.moment(group.span.start))"
                            + (recording[group.label].map { ": \($0)" } ?? ""))
                })
        }
        guard !trace.changes.isEmpty else { return }
        page.heading("State changes, by count")
        showFirst(5, of: trace.changes) { page, shown in
            page.entries(shown.map { Page.Entry(lead: Format.count($0.count), title: $0.property) })
        }
    }

    private mutating func views(_ views: [ViewSummary], _ heading: String, limit: Int) {
        guard !views.isEmpty else { return }
        page.heading(heading)
        showFirst(limit, of: views) { page, shown in page.entries(shown.map(\.entry)) }
    }
}

extension ViewSummary {
    fileprivate var entry: Page.Entry {
        var details: [String] = []
        if let total {
            let long = [(total.orange, "orange"), (total.red, "red")].filter { $0.0 > 0 }.map {
                ", \(Format.count($0)) \($1)"
            }.joined()
            let longest = total.longest.map {
                (total.count > 1 ? "; the longest \(Format.time($0.duration.seconds))" : "")
                    + ", at \(Format.moment($0.start))"
            }
            details.append("\(Format.count(total.count, "update"))\(long)\(longest ?? "").")
            if total.unnecessary > 0 { details.append("\(Format.count(total.unnecessary)) of them changed nothing.") }
        }
        if checks.count > 0 {
            details.append(
                "\(Format.count(checks.count, "check")) ended without a run, taking \(Format.time(checks.seconds)).")
        }
        if !reasons.isEmpty {
            let named = reasons.prefix(3).map { reason in
                let actions =
                    reason.actions.isEmpty ? "" : " in \(Format.list(reason.actions.sorted(), limit: 2))"
                let checks = reason.checks == 0 ? "" : ", and \(Format.count(reason.checks, "check"))"
                return reason.title + (reason.writer.map { ", written by \($0)" } ?? "") + actions
                    + " (\(Format.count(reason.updates))\(checks))"
            }
            let rest = reasons.count > 3 ? ["\(Format.count(reasons.count - 3)) more"] : []
            details.append("Because of \(Format.list(named + rest)).")
        }
        if !inside.isEmpty { details.append("Inside the long ones: \(inside.sentence)") }
        return Page.Entry(
            lead: total.map { Format.time($0.seconds) } ?? "?",
            title: name + (kind == .representable ? " (representable)" : ""),
            details: details, isStressed: true)
    }
}

extension UpdateReason {
    var title: String { ([.parent: "its parent ", .action: "the action "][kind] ?? "") + property }
}
