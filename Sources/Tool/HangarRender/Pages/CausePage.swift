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
        let writer = CauseWriter(graphs: graphs, audience: audience, groupCount: shown.count)
        var anchors = Anchors()
        let firstCode = shown.compactMap { code[$0.cause.group] }.first
        document.sections = [
            Document.Section("The code", id: "code") { page in
                guard let firstCode else { return }
                if audience.extent != .page { page.heading("The code") }
                page.code(firstCode, for: audience)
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
            "\(Format.percent($0.share)) of \($0.group.whole)\($0.group.ownerNote)"
        }
        let newest = first.recent.dropFirst().last.map {
            " In \($0.release.name), its share of \(first.group.whole) is \(Format.percent($0.share))."
        }
        let naming = first.label.unnamedIn.map { "To name it, give Hangar the symbols of build \($0)." }
        return [
            "\(first.title)\(first.placeNote) accounts for \(Format.list(parts)).\(newest ?? "") Its id is \(first.id).",
            naming,
        ].compactMap(\.self)
    }
}

extension Page {
    fileprivate var withoutEvents: Page { Page(blocks: blocks.filter { if case .events = $0 { false } else { true } }) }
}

extension Group {
    fileprivate var ownerNote: String { isSimulated ? " (simulated)" : owner.channel.note }
}
