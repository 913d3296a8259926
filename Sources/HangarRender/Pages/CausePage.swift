import HangarAnalysis
import HangarModel

extension Page {
    /// `hangar cause`: one function, in each kind of event that it has a part in.
    package static func cause(_ details: [CauseDetail], inputs: Inputs, showsAll: Bool) -> Page {
        var page: Page = Page()
        for text in details.answer { page.paragraph(text) }
        for detail in details {
            page.heading(detail.heading)
            for text in detail.prose { page.paragraph(text) }
            page.figures(of: detail, showsAll: showsAll)
        }
        page.inputs(inputs)
        return page
    }

    /// Lists, each after a paragraph that is its title, and tables.
    mutating func figures(of detail: CauseDetail, showsAll: Bool) {
        let cause: Cause = detail.cause
        let unit: Unit = cause.group.kind.unit
        let limit: Int = showsAll ? .max : 8
        portions("Lines", detail.lines, limit: limit) { line in
            "\(Format.place(line.line.file, line.line.line) ?? "") in \(Format.list(line.releases.map(\.name), limit: 3))"
        }
        portions("Called from", detail.callers, limit: limit) {
            $0.isEmpty ? "the system, with no app code above it" : $0.joined(separator: " < ")
        }
        if unit != .events { portions("Spent in", detail.libraries, limit: limit) { $0 ?? "the app's own code" } }
        portions("Small callees counted here, as shares of \(cause.group.kind.whole)", cause.rolledUp, limit: limit) {
            "\($0.title), id \($0.causeID)"
        }
        table(
            ["Release", "Reports", "Share in that release"],
            cause.releases.suffix(limit).reversed().map {
                [$0.release.name, Format.count($0.events), Format.percent($0.share)]
            })
        for (title, spread) in [("Device", detail.devices), ("OS", detail.systems)] {
            table(
                [title, "Reports", "Of its \(cause.group.kind.plural)"],
                spread.prefix(limit).map {
                    [$0.name, Format.count($0.events), Format.percent(Double($0.events) / Double($0.groupEvents))]
                })
        }
    }

    private mutating func portions<Item>(
        _ title: String, _ portions: [Portion<Item>], limit: Int, name: (Item) -> String
    ) {
        guard !portions.isEmpty else { return }
        paragraph("\(title):")
        let rest: ArraySlice<Portion<Item>> = portions.dropFirst(min(limit, portions.count))
        let others: Entry = Entry(
            lead: Format.percent(rest.reduce(0) { $0 + $1.share }), title: Format.count(rest.count, "other"))
        entries(
            portions.prefix(limit).map { Entry(lead: Format.percent($0.share), title: name($0.item), isSentence: true) }
                + (rest.isEmpty ? [] : [others]))
    }
}

extension [CauseDetail] {
    var answer: [String] {
        guard let first = first?.cause else { return [] }
        let parts = map(\.cause).map { cause in
            let note = cause.group.isSimulated ? " (simulated)" : cause.group.owner.channel.note
            return "\(Format.percent(cause.share)) of \(cause.group.kind.whole)\(note)"
        }
        let place = (first.line?.shortPlace).map { " at \($0)" } ?? ""
        let newest = first.recent.dropFirst().last.map {
            " In \($0.release.name), its share of \(first.group.kind.whole) is \(Format.percent($0.share))."
        }
        return ["\(first.title)\(place) accounts for \(Format.list(parts)).\(newest ?? "") Its id is \(first.id)."]
            + (first.label.unnamedIn.map { ["To name it, pass the symbols of build \($0) to --symbols."] } ?? [])
    }
}

extension CauseDetail {
    var heading: String {
        let kind: Kind = cause.group.kind
        let size: String = kind.unit == .events ? "" : ", \(Format.amount(cause.weight, kind.unit))"
        return
            "\(kind.plural.sentenceCased) of \(cause.group.owner.appTitle)\(cause.group.sourceNote): \(Format.count(cause.events, "report"))\(size)"
    }

    /// Findings and advice.
    var prose: [String] {
        let callers: String = Format.list(listedUnder.map { "\($0.title) (id \($0.causeID))" })
        return [cause.findings.joined(separator: " ")].filter { !$0.isEmpty }
            + cause.advice.map { "Fix: \($0.item.fix)" }
            + (callers.isEmpty ? [] : ["It is small, so the report lists it under \(callers)."])
    }
}
