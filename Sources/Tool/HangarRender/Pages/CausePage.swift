import HangarAnalysis
import HangarAnswers
import HangarModel

extension CauseAnswer: Presentable {
    /// One function, in each kind of event that it has a part in.
    package func document(for audience: Audience) -> Document {
        var document = Document(kind: "Cause", title: details.first?.cause.label.title ?? "")
        for text in lead { document.lead.paragraph(text) }
        if let standing {
            document.lead.paragraph(
                [standing.markSentence, standing.verdictSentence].compactMap(\.self).joined(separator: " "))
        }
        document.lead.gaps(in: inputs)
        if let id = details.first?.cause.id { document.lead.add(.markForm(id: id, mark: standing?.mark)) }
        if audience.extent == .page {
            let ticket = MarkdownText().text(self.document(for: Audience(.brief)).page.withoutEvents)
            document.lead.add(.copy(title: "As Markdown, for a ticket", text: ticket))
        }

        let realFirst = details.filter { !$0.cause.group.isSimulated } + details.filter(\.cause.group.isSimulated)
        let shown = realFirst.prefix(audience.limit(brief: .max, page: ReportAnswer.appsOnPage))
        let writer = CauseWriter(graphs: graphs, audience: audience, causeCounts: shown.map { _ in 0 })
        var anchors = Anchors()
        let codes = shown.compactMap { code[$0.cause.group] }
        document.sections = [
            Document.Section("The code", id: "code") { page in
                guard let first = codes.first else { return }
                if audience.extent != .page { page.heading("The code") }
                page.code(first, for: audience)
            }
        ]
        document.sections += shown.map { detail in
            let group = detail.cause.group
            let title = group.kind.plural.sentenceCased + group.sourceNote + group.ownerNote
            return Document.Section(title, id: anchors.next(for: detail.cause), isSimulated: group.isSimulated) {
                page in
                let size = group.hasAmounts ? ", \(Format.amount(detail.cause.weight, group.unit))" : ""
                page.heading(
                    "\(group.kind.plural.sentenceCased) of \(group.owner.appTitle)\(group.sourceNote)",
                    facts: group.reports(detail.cause.events) + size)
                if group.isSimulated { page.add(.caution(Page.simulatedNote)) }
                page.panel(
                    of: detail, stacks: writer.stacks(of: group), slicing: slicing, showsHistory: true, for: audience)
            }
        }
        document.sections.append(
            Document.Section("Latest events", id: "events") { page in
                guard !latestEvents.isEmpty, let id = details.first?.cause.id else { return }
                page.add(.events(latestEvents))
                page.add(.links([Page.Link(title: "More of its events", view: .events, items: ["cause": [id]])]))
            })
        document.sections.append(
            .leftOut { page in
                if details.count > shown.count {
                    page.paragraph(
                        "\(Format.count(details.count - shown.count, "more section")) not shown: choose an app by its bundle id."
                    )
                }
                page.inputs(inputs, for: audience)
                page.method(for: audience)
            })
        return document
    }

    private var lead: [String] {
        guard let first = details.first?.cause else { return [] }
        let parts = details.map(\.cause).map {
            "\(Format.percent($0.share)) of \($0.group.kind.whole)\($0.group.ownerNote)"
        }
        let place = (first.line?.shortPlace).map { " at \($0)" } ?? ""
        let newest = first.recent.dropFirst().last.map {
            " In \($0.release.name), its share of \(first.group.kind.whole) is \(Format.percent($0.share))."
        }
        let naming = first.label.unnamedIn.map { "To name it, give Hangar the symbols of build \($0)." }
        return [
            "\(first.title)\(place) accounts for \(Format.list(parts)).\(newest ?? "") Its id is \(first.id).", naming,
        ].compactMap(\.self)
    }
}

extension Page {
    fileprivate var withoutEvents: Page { Page(blocks: blocks.filter { if case .events = $0 { false } else { true } }) }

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
                "Small callees counted here, as shares of \(cause.group.kind.whole)", cause.rolledUp, limit: limit
            ) { "\($0.title), id \($0.causeID)" },
            (nil, .table([["Release", "Reports", "Share in that release"]] + releases)),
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
        return rows.isEmpty
            ? nil
            : (nil, .table([[dimension.title, "Reports", "Of its \(detail.cause.group.kind.plural)"]] + rows + rest))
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
        let period = days.map { days in
            days.count == 1
                ? "on \(Format.date(days.lowerBound))"
                : "from \(Format.date(days.lowerBound)) to \(Format.date(days.upperBound))"
        }
        let parts = [period, installsTitle.map { "on \($0)" }].compactMap(\.self)
        return parts.isEmpty ? nil : "Seen \(parts.joined(separator: ", "))."
    }
}

extension Group {
    fileprivate var ownerNote: String { isSimulated ? " (simulated)" : owner.channel.note }
}

/// Gives each cause on a page its address. One function can be a cause in several groups, and the first gets `#id`.
struct Anchors {
    private var uses: [String: Int] = [:]

    mutating func next(for cause: Cause) -> String {
        guard uses.updateValue(1, forKey: cause.id) != nil else { return cause.id }
        let name = "\(cause.id)-\(cause.group.kind.rawValue)"
        let count = uses[name, default: 0] + 1
        uses[name] = count
        return count == 1 ? name : "\(name)-\(count)"
    }
}
