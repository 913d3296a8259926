import HangarAnalysis
import HangarModel

/// Why the newest release's process ended, on screen and off, beside the release before it.
struct ExitTables {
    let newest: ReleaseSummary
    let previous: ReleaseSummary?

    var markup: Markup {
        let sides: [Markup] = Visibility.allCases.map { "<div>\(table($0))</div>" }
        let warnings: Markup = Page.PlainBlock.list(newest.warnings.map { "Warning: \($0)" }).markup
        let note: Markup = .note(
            "Counted in \(newest.release.name). Rates are per foreground hour. "
                + "The bars compare the counts within a table, and leave out normal exits.")
        return """
            \(note)<div class="exits">\(sides)</div>\
            \("<div class=warnings>\(warnings)</div>", if: !newest.warnings.isEmpty)
            """
    }

    private func table(_ side: Visibility) -> Markup {
        let title = side.rawValue.sentenceCased
        guard let exits = newest.exits[side] else {
            return .paragraph("\(title) exits are unknown: these payloads do not count them.")
        }
        let present = exits.map(\.reason)
        let reasons =
            present + (previous?.exits[side] ?? []).map(\.reason).filter { !present.contains($0) }
        guard !reasons.isEmpty else { return .paragraph("No \(side.rawValue) exits were counted.") }
        let most = exits.filter { $0.reason != .normal }.map(\.count).max() ?? 0
        let rows: [[Markup]] = reasons.map { reason in
            let count = exits.first { $0.reason == reason }?.count ?? 0
            let bar: Markup = .bar(Double(count) / Double(max(most, 1)))
            let rates: [Markup] = [newest, previous].compactMap(\.self).map {
                "\(text: Self.rate(reason, side, in: $0))"
            }
            return ["\(text: reason.title.sentenceCased)\(bar, if: reason != .normal)", "\(text: Format.count(count))"]
                + rates
        }
        return .table([title, "Exits", "Per hour"] + (previous.map { ["In \($0.release.name)"] } ?? []), cells: rows)
    }

    private static func rate(_ reason: ExitReason, _ side: Visibility, in entry: ReleaseSummary) -> String {
        guard let exits = entry.exits[side], entry.foregroundHours ?? 0 > 0 else { return "unknown" }
        return exits.first { $0.reason == reason }.map { $0.perForegroundHour.map(Format.number) ?? "unknown" } ?? "0"
    }
}
