import Foundation
import HangarModel

/// Finds the payloads in a JSON document, bare or inside arrays and envelopes. One thread uses it at a time.
package final class ReportReader {
    package enum Finding {
        /// With a warning for each value that had to count as unknown.
        case report(Report, warnings: [String])
        case rejected(ReadError)
    }

    /// For one document, after unpacking.
    package static let sizeLimit: Int = 256 << 20

    /// One for the document, and one for each layer of JSON kept inside a string.
    private let parsers: [JSONParser] = [JSONParser(), JSONParser(), JSONParser()]
    private var fields: FieldReader = FieldReader()

    package init() {}

    /// Throws, with nothing found, if the text is not one JSON document. The 64 bytes after it must be readable.
    package func read(_ text: UnsafeRawBufferPointer, found: (Finding) -> Void) throws(ReadError) {
        let root: JSONValue = try parsers[0].parse(text)
        if Self.isTestFlightFeedback(root) { return found(.rejected(.testFlightFeedback)) }
        var foreignItems: [Int] = []
        var isForeign: Bool = true
        for (index, item) in (root.isArray ? Array(root.items) : [root]).enumerated() {
            if search(item, layer: 0, found) {
                isForeign = false
            } else if foreignItems.count < 100 {
                foreignItems.append(index)
            }
        }
        if isForeign { return found(.rejected(.foreign)) }
        for index in foreignItems {
            found(.rejected(.badPayload("item \(index) of the array is no report that Hangar knows")))
        }
    }

    /// Returns whether the value held any report, sound or not. It looks inside a payload for others one level deep.
    private func search(_ value: JSONValue, layer: Int, isInPayload: Bool = false, _ found: (Finding) -> Void) -> Bool {
        var isFound: Bool = false
        var place: JSONValue = value
        let end: Int = value.following.index
        while place.index < end {
            let shape: PayloadShape? = place.isObject ? PayloadShape(of: place) : nil
            if shape != nil || place["hangarMonitor"] != nil {
                let strangers: [JSONValue] = isInPayload ? [] : shape?.strangers(in: place) ?? []
                let isEnvelope: Bool = strangers.count { search($0, layer: layer, isInPayload: true, found) } > 0
                do throws(ReadError) {
                    let report: Report =
                        if let shape { try fields.report(place, shape: shape) { found(.rejected($0)) } } else {
                            try MonitorReader(place).report()
                        }
                    let warnings: [String] = fields.takeWarnings()
                    if !isEnvelope || report.metrics != nil || !report.events.isEmpty {
                        found(.report(report, warnings: warnings))
                    }
                } catch {
                    _ = fields.takeWarnings()
                    found(.rejected(error))
                }
                isFound = true
                place = place.following
                continue
            }
            if place.isObject, let finding = ReportSequence.finding(in: place) {
                found(finding)
                isFound = true
                place = place.following
                continue
            }
            if layer + 1 < parsers.count, let text = place.text, let inner = Self.embeddedJSON(text.bytes) {
                do {
                    isFound = search(try parsers[layer + 1].parse(copying: inner), layer: layer + 1, found) || isFound
                } catch {
                    if Self.mentionsMetricKit(inner) {
                        found(.rejected(.badPayload("has a payload in a string that \(error)")))
                        isFound = true
                    }
                }
            }
            place = place.stepped
        }
        return isFound
    }

    /// App Store Connect puts this file beside a tester's crash log. It holds their address and comment, and no stack.
    private static func isTestFlightFeedback(_ document: JSONValue) -> Bool {
        document["appAppleId"] != nil && (document["cfBundleVersion"] ?? document["cfBundleShortVersion"]) != nil
            && !document.members.contains { $0.value.isObject && PayloadShape(of: $0.value) != nil }
    }

    /// Envelopes carry `jsonRepresentation()` as a string or, since it is `Data`, in Base64.
    private static func embeddedJSON(_ text: UnsafeRawBufferPointer) -> Data? {
        guard text.count > 40 else { return nil }
        if text[0] == UInt8(ascii: "{") || text[0] == UInt8(ascii: "[") { return Data(text) }
        guard text.starts(with: "ey".utf8) || text.starts(with: "ew".utf8) else { return nil }
        return Data(base64Encoded: Data(text), options: .ignoreUnknownCharacters)
    }

    private static func mentionsMetricKit(_ text: Data) -> Bool {
        ["\"callStack", "Metrics\"", "\"intervalEntries\""].contains { text.range(of: Data($0.utf8)) != nil }
    }
}
