import HangarAnalysis
import HangarAnswers
import HangarModel

extension EventListAnswer: Presentable {
    package func document(for audience: Audience) -> Document {
        if subject == .event, let event = events.first { return Self.document(of: event) }
        var document = Document(
            kind: "Events", title: subject == .install ? "One install's events" : "The latest events")
        let count = "\(mayHaveMore ? "The newest " : "")\(Format.count(events.count, "event"))"
        document.lead.paragraph(
            events.isEmpty ? "No event matches." : "\(count), newest first. Times are the devices' own.")
        document.lead.gaps(in: inputs)
        document.lead.add(.events(events))
        document.sections = [
            .leftOut { page in
                page.missingSymbols(totals.summary.missingSymbols, for: audience)
                page.inputs(inputs, for: audience)
            }
        ]
        return document
    }

    private static func document(of listed: ListedEvent) -> Document {
        var blocks = Page.event(listed.detail, path: listed.path, showsAll: true).blocks
        var document = Document(kind: "Event", title: listed.detail.title.sentenceCased)
        if case .plain(.heading(let heading, _))? = blocks.first {
            document = Document(kind: "Event", title: heading)
            blocks.removeFirst()
        }
        var links = listed.detail.summary.causes.prefix(5).map {
            Page.Link(title: $0.label.title, view: .cause, id: $0.id)
        }
        if listed.detail.event.install != nil, let id = listed.detail.id {
            links.append(Page.Link(title: "This install's events", view: .events, items: ["install-of": [id]]))
        }
        document.lead.add(.links(links))
        document.sections = [Document.Section("What happened", id: "event") { $0.blocks = blocks }]
        return document
    }

    package var json: JSON {
        JSON([
            "schema": JSON.schema, "events": events.map { $0.detail.json(path: $0.path) },
            "missingSymbols": totals.summary.missingSymbols, "inputs": inputs,
        ])
    }
}

extension ListedEvent {
    static let columnTitles: [String] = ["When", "What", "Where", "Release", "Device", "Labels"]

    /// One for each of `columnTitles`.
    var columns: [String] {
        let context = detail.event.context
        let device = [context.device.map(DeviceName.title), context.os?.description].compactMap(\.self)
        let minute = detail.event.date.map { String(Format.spacedDateTime($0).dropLast(":00".count)) }
        let place = detail.summary.causes.first?.label.title ?? (detail.stack.isEmpty ? "No stack" : "System code")
        return [
            minute ?? "No date", detail.title.sentenceCased, place,
            context.release.name + context.release.channel.note, device.joined(separator: ", "),
            context.labels.map { "\($0.key)=\($0.value)" }.joined(separator: ", "),
        ]
    }
}
