import HangarAnalysis
import HangarAnswers
import HangarModel

extension MissingSymbolsAnswer: Presentable {
    package var json: JSON { JSON(["schema": JSON.schema, "missingSymbols": missing]) }

    package func document(for audience: Audience) -> Document {
        let title =
            missing.isEmpty
            ? "These reports lack none of the app's symbols"
            : "Symbols are missing for \(Format.count(missing.count, "build"))"
        var document = Document(kind: "Symbols", title: title)
        if missing.isEmpty, !audience.isOnCollector {
            document.lead.paragraph("No stored report lacks the app's symbols.")
        }
        document.sections = [Document.Section("Missing") { $0.missingSymbols(missing, for: audience) }]
        guard audience.isOnCollector else { return document }
        document.lead.note(
            #"From a release job: curl --fail-with-body -T dSYMs.zip -H "Authorization: Bearer $HANGAR_ADMIN_TOKEN" "$COLLECTOR/v1/symbols""#
        )
        document.sections.append(
            Document.Section("Stored") { $0 = .symbolFiles(stored.sorted { ($0.added, $0.id) > ($1.added, $1.id) }) })
        return document
    }
}
