import HangarAnalysis
import HangarAnswers
import HangarModel

extension MarksAnswer: Presentable {
    package func document(for audience: Audience) -> Document {
        var document = Document(kind: "Marks", title: "Marked causes")
        if isOfOne, let standing = standings.first {
            let sentences = [
                "\(standing.function), id \(standing.id).", standing.markSentence, standing.verdictSentence,
            ]
            document.lead.paragraph(sentences.compactMap(\.self).joined(separator: " "))
            return document
        }
        let how = audience.isOnCollector ? "A cause's page has the buttons." : "hangar mark does that."
        document.lead.paragraph(
            standings.isEmpty
                ? "No cause is marked as fixed or ignored. \(how)"
                : "\(Format.count(standings.count, "marked cause")), the newest mark first.")
        let shown = standings.prefix(audience.limit(brief: 20, page: 200))
        for standing in shown {
            let details = [standing.markSentence, standing.verdictSentence].compactMap(\.self)
            document.lead.heading(standing.function, facts: "\(standing.state.rawValue), id \(standing.id)")
            document.lead.paragraph(details.joined(separator: " "))
            if standing.cause != nil {
                document.lead.add(.links([Page.Link(title: "The cause", view: .cause, id: standing.id)]))
            }
        }
        if standings.count > shown.count {
            document.lead.note("hangar marks --all shows all \(Format.count(standings.count)).")
        }
        return document
    }

    package var json: JSON {
        guard isOfOne, let standing = standings.first else {
            return JSON(["schema": JSON.schema, "marks": standings, "inputs": inputs])
        }
        return JSON(["schema": JSON.schema]).adding(membersOf: standing.json)
    }
}

extension Standing: JSONConvertible {
    package var json: JSON {
        var hoursNeeded: Double?
        switch outcome {
        case .waiting(.release(let hours)), .waiting(.use(let hours, _)): hoursNeeded = hours
        default: break
        }
        return JSON([
            "id": id, "function": function, "state": state.rawValue, "fixedIn": mark.release, "note": mark.note,
            "marked": Format.dateTime(mark.time), "explanation": verdictSentence, "release": change?.release?.name,
            "ratio": change?.ratio.value, "low": change?.ratio.low, "high": change?.ratio.high,
            "hoursNeeded": hoursNeeded,
        ])
    }
}
