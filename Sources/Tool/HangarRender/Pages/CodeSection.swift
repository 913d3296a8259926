import HangarModel
import HangarRepository

extension Page {
    /// A cause's lines, its owners, and the commits that may have brought it.
    mutating func code(_ code: CodeAnswer, for audience: Audience) {
        if let source = code.source {
            paragraph("\(source.file):\(source.line), as it was in \(code.question.release.name):")
            let width = String(source.firstLine + source.context.count - 1).count
            let lines = zip(source.firstLine..., source.context).map { number, text in
                "\(number == source.line ? ">" : " ") \(String(number).padded(to: width, onLeft: true))  \(text.replacing("\t", with: "    "))"
            }
            add(.plain(.listing(lines, url: source.url)))
            if !source.isInFunction {
                add(
                    .caution(
                        "That line does not seem to be in \(code.question.function.title), so the build may be of other code than this commit's."
                    ))
            }
        }
        if let owners = code.owners {
            paragraph(
                owners.isEmpty ? "CODEOWNERS gives its file no owner." : "Owned by \(Format.list(owners, limit: 10)).")
        }
        commits(of: code, limit: audience.limit(brief: 5, page: 10))
        for text in code.notes { paragraph(text) }
    }

    private mutating func commits(of code: CodeAnswer, limit: Int) {
        guard let arrival = code.question.arrival else {
            return paragraph(
                "No earlier release is shown to have less of it, so there is no range of commits to look through.")
        }
        guard let commits = code.commits else { return }
        let range = "between \(arrival.lastGood.name) and \(arrival.firstBad.name)"
        guard !commits.isEmpty else {
            return paragraph(
                "No commit \(range) changed it or its callers, unless a merge did. Look at what it calls, at packages, and at data and flags."
            )
        }
        paragraph(
            "It came \(range). These commits changed it or its callers, the likeliest first. The order is inferred from their edits."
        )
        entries(
            commits.prefix(limit).map { commit in
                Entry(
                    lead: String(commit.id.prefix(8)), title: commit.subject,
                    details: ["\(commit.author), \(commit.date.prefix(10)). \(commit.reason)"],
                    isSentence: true, url: commit.url)
            })
        if commits.count > limit { note("And \(Format.count(commits.count - limit, "less likely commit")).") }
    }
}

extension CodeAnswer: JSONConvertible {
    package var json: JSON {
        JSON([
            "source": source.map { source in
                JSON([
                    "file": source.file, "line": source.line, "text": source.text, "context": source.context,
                    "firstLine": source.firstLine,
                    "release": question.release.name, "inFunction": source.isInFunction, "commit": source.commit,
                    "url": source.url,
                ])
            },
            "owners": owners ?? [], "lastGood": question.arrival?.lastGood.name,
            "firstBad": question.arrival?.firstBad.name,
            "commits": (commits ?? []).map {
                JSON([
                    "id": $0.id, "subject": $0.subject, "author": $0.author, "date": $0.date, "reason": $0.reason,
                    "url": $0.url,
                ])
            },
            "codeNotes": notes,
        ])
    }
}
