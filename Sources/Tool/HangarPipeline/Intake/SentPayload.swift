import Foundation
import HangarModel

/// One payload as `hangar ingest --server` sends it: its text, and what was around it in its file.
package struct SentPayload: Codable, Sendable {
    let file: String
    let path: String
    let install: String?
    let labels: [String: String]
    package let text: Data

    init(_ found: FoundReport) {
        file = found.file
        path = found.path
        install = found.report.envelope.install?.id
        labels = found.report.envelope.labels
        text = Data(found.report.text)
    }
}
