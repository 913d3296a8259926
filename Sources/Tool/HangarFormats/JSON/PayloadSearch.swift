import Foundation
import HangarModel

/// Finds the payloads in a JSON document, bare or inside arrays and envelopes, and offers each object to the readers.
///
/// It walks the parser's tape from front to back, with a list of the objects that it is inside. Those are the payload's
/// envelopes, from which its install and its labels come.
final class PayloadSearch {
    /// One for the document, and one for each layer of JSON kept inside a string.
    private let parsers: [JSONParser] = [JSONParser(), JSONParser(), JSONParser()]
    private let readers: [any FormatReader]
    private let keepsText: Bool
    private var envelopes: EnvelopeStack

    init(readers: [any FormatReader], keys: EnvelopeKeys, keepsText: Bool) {
        self.readers = readers
        self.keepsText = keepsText
        envelopes = EnvelopeStack(keys: keys)
    }

    var usedKeys: Set<String> { envelopes.usedKeys }

    /// Throws, with nothing found, if the text is not one JSON document. The 64 bytes after it must be readable.
    func read(_ text: UnsafeRawBufferPointer, found: (ReadResult) -> Void) throws(ReadError) {
        let root = try parsers[0].parse(text)
        if Self.isTestFlightFeedback(root) { return found(.rejected(.notKept("a tester's feedback"))) }

        var foreignItems: [Int] = []
        var isForeign = true
        for (index, item) in (root.isArray ? Array(root.items) : [root]).enumerated() {
            if search(item, layer: 0, wholeText: root.isArray ? nil : text, found) {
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

    /// Returns whether the value held any report, sound or not. `wholeText` is the value's own text, where that is at hand.
    private func search(
        _ value: JSONValue, layer: Int, isInPayload: Bool = false, wholeText: UnsafeRawBufferPointer? = nil,
        _ found: (ReadResult) -> Void
    ) -> Bool {
        let depth = envelopes.depth
        defer { envelopes.leave(to: depth) }
        var isFound = false
        var place = value
        let end = value.following.index
        while place.index < end {
            envelopes.leaveThoseEnding(by: place, above: depth)
            if place.isObject, let payload = payload(in: place) {
                take(
                    payload, from: place, layer: layer, looksInside: !isInPayload,
                    wholeText: place.index == value.index ? wholeText : nil, found)
                isFound = true
                place = place.following
                continue
            }
            if place.isObject {
                envelopes.enter(place, isPayload: false)
            } else if layer + 1 < parsers.count, let inner = place.embeddedJSON {
                isFound = search(embedded: inner, layer: layer + 1, found) || isFound
            }
            place = place.stepped
        }
        return isFound
    }

    private func payload(in object: JSONValue) -> ObjectFindings? {
        for reader in readers {
            if let findings = reader.read(object: object) { return findings }
        }
        return nil
    }

    private func search(embedded text: Data, layer: Int, _ found: (ReadResult) -> Void) -> Bool {
        do {
            return search(try parsers[layer].parse(copying: text), layer: layer, found)
        } catch {
            let marks = ["\"callStack", "Metrics\"", "\"intervalEntries\""]
            guard marks.contains(where: { text.range(of: Data($0.utf8)) != nil }) else { return false }
            found(.rejected(.badPayload("has a payload in a string that \(error)")))
            return true
        }
    }

    /// A payload is an envelope too: a team may add its keys to Apple's, and may keep more payloads one level inside.
    private func take(
        _ payload: ObjectFindings, from object: JSONValue, layer: Int, looksInside: Bool,
        wholeText: UnsafeRawBufferPointer?, _ found: (ReadResult) -> Void
    ) {
        envelopes.enter(object, isPayload: true)
        defer { envelopes.leave(to: envelopes.depth - 1) }
        let nested = payload.otherMembers.filter { looksInside && search($0, layer: layer, isInPayload: true, found) }

        for finding in payload.findings {
            guard case .report(var report, var warnings) = finding else {
                found(finding)
                continue
            }
            guard nested.isEmpty || report.metrics != nil || !report.events.isEmpty else { continue }
            let own = Envelope(install: payload.install?.scalarText.flatMap(Install.init))
            if let warning = report.wrap(in: own.inside(envelopes.envelope())) { warnings.append(warning) }
            // A reader that sifts out what is personal has made the text itself.
            if keepsText, report.text.isEmpty {
                let omitted = nested + [payload.install].compactMap(\.self)
                report.text = envelopes.text(omitting: omitted, namesInstall: own.install != nil, wholeText: wholeText)
                { self.payload(in: $0) != nil }
            }
            found(.report(report, warnings: warnings))
        }
    }

    /// App Store Connect puts this file beside a tester's crash log. It holds their address and comment, and no stack.
    private static func isTestFlightFeedback(_ document: JSONValue) -> Bool {
        document["appAppleId"] != nil && (document["cfBundleVersion"] ?? document["cfBundleShortVersion"]) != nil
            && !document.members.contains { $0.value.isObject && PayloadShape(of: $0.value) != nil }
    }
}

extension JSONValue {
    /// Envelopes carry `jsonRepresentation()` as a string or, since it is `Data`, in Base64.
    var embeddedJSON: Data? {
        guard let text = text?.bytes, text.count > 40 else { return nil }
        if text[0] == UInt8(ascii: "{") || text[0] == UInt8(ascii: "[") { return Data(text) }
        guard text.starts(with: "ey".utf8) || text.starts(with: "ew".utf8) else { return nil }
        return Data(base64Encoded: Data(text), options: .ignoreUnknownCharacters)
    }
}
