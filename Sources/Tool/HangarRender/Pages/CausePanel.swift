import HangarAnalysis
import HangarAnswers
import HangarModel

extension Page {
    private typealias Card = (title: String?, block: PlainBlock)

    /// All about one cause in one group: findings and advice, its flame graph, then lines, callers, releases and devices.
    mutating func panel(
        of detail: CauseDetail, stacks: GroupStacks?, slicing: Slicing?, showsHistory: Bool = false,
        for audience: Audience
    ) {
        let cause = detail.cause
        let findings = ([cause.sightings].compactMap(\.self) + cause.findings).joined(separator: " ")
        if !findings.isEmpty { paragraph(findings) }
        for advice in cause.advice { add(.advice(advice.item.fix)) }
        if !detail.listedUnder.isEmpty {
            paragraph(
                "It is small, so the report lists it under \(Format.list(detail.listedUnder.map { "\($0.title) (id \($0.causeID))" }))."
            )
        }
        if showsHistory { add(.figure(.history(detail))) }
        if let stacks { add(.figure(.flameGraph(stacks, cause: detail))) }

        let limit = audience.limit(brief: 8, page: 8)
        // The newest releases show whether it has gone, and must not crowd out those that have it.
        let wanted = cause.releases.suffix(limit / 2) + cause.releases.filter { $0.events > 0 }.suffix(limit)
        let listed = cause.releases.filter { part in
            cause.releases.count <= limit || wanted.contains { $0.release == part.release }
        }
        var releases = listed.reversed().map { [$0.release.name, Format.count($0.events), Format.percent($0.share)] }
        if listed.count < cause.releases.count {
            releases.append(["\(Format.count(cause.releases.count - listed.count)) more", "", ""])
        }
        var cards: [Card?] = [
            Self.card("Lines", detail.lines, limit: limit) { line in
                "\(Format.place(line.line.file, line.line.line) ?? "") in \(Format.list(line.releases.map(\.name), limit: 3))"
            },
            Self.card("Called from", detail.callers, limit: limit) {
                $0.isEmpty ? "the system, with no app code above it" : $0.joined(separator: " < ")
            },
            Self.card("Spent in", cause.group.kind.unit == .events ? [] : detail.libraries, limit: limit) {
                $0 ?? "the app's own code"
            },
            Self.card(
                "Small callees counted here, as shares of \(cause.group.whole)", cause.rolledUp, limit: limit
            ) { "\($0.title), id \($0.causeID)" },
            (nil, .table([["Release", cause.group.reportsTitle, "Share in that release"]] + releases)),
        ]
        for dimension in [ReportDimension.device, .os] where dimension != slicing?.dimension {
            cards.append(Self.card(of: detail, by: dimension, limit: limit))
        }
        if let slicing {
            cards.append(Self.card(of: detail, by: slicing.dimension, limit: audience.limit(brief: 31, page: 100)))
        }
        add(.cards(cards.compactMap(\.self)))
        if let folding = slicing?.foldingNote { note(folding) }
    }

    private static func card(of detail: CauseDetail, by dimension: ReportDimension, limit: Int) -> Card? {
        let all = detail.spreads[dimension] ?? []
        let rows = all.shown(by: dimension, limit: limit, value: \.value).map { spread in
            [
                spread.value.title(in: dimension), Format.count(spread.events),
                Format.percent(Double(spread.events) / Double(spread.groupEvents)),
            ]
        }
        let rest = all.count > rows.count ? [["\(Format.count(all.count - rows.count)) more", "", ""]] : []
        let group = detail.cause.group
        let titles = [dimension.title, group.reportsTitle, "Of its \(group.kind.plural)"]
        return rows.isEmpty ? nil : (nil, .table([titles] + rows + rest))
    }

    private static func card<Item>(_ title: String, _ portions: [Portion<Item>], limit: Int, name: (Item) -> String)
        -> Card?
    {
        guard !portions.isEmpty else { return nil }
        var entries = portions.prefix(limit).map {
            Entry(lead: Format.percent($0.share), title: name($0.item), isSentence: true)
        }
        let rest = portions.dropFirst(entries.count)
        if !rest.isEmpty {
            entries.append(
                Entry(lead: Format.percent(rest.reduce(0) { $0 + $1.share }), title: Format.count(rest.count, "other")))
        }
        return (title, .entries(entries))
    }
}

extension Cause {
    /// When it was seen, and by how many, among the reports that pass the filters.
    fileprivate var sightings: String? {
        let parts = [days.map(Format.period), installsTitle.map { "on \($0)" }].compactMap(\.self)
        return parts.isEmpty ? nil : "Seen \(parts.joined(separator: ", "))."
    }
}
