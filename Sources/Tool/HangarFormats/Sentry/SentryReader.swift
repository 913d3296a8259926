import HangarFiles
import HangarModel

/// Reads what Sentry's SDKs send: envelopes, and events and sessions that were saved alone.
final class SentryReader: FormatReader {
    private let parser = JSONParser()
    /// For the sifted text, which is parsed while the original is still in use.
    private let siftedParser = JSONParser()
    private let metricKit = MetricKitReader()

    func recognises(file head: UnsafeRawBufferPointer) -> Bool { SentryEnvelope.opens(head, parser: parser) }

    func read(file: ByteStream, keepsText: Bool) -> [ReadResult]? {
        let text = file.fill(to: ReportReader.sizeLimit + 1)
        guard text.count <= ReportReader.sizeLimit else { return [.rejected(.tooLarge(limit: ReportReader.sizeLimit))] }
        let findings = SentryEnvelope.all(in: text, parser: parser).flatMap(findings)
        let others = findings.filter { if case .rejected(.notKept) = $0 { false } else { true } }
        return others.isEmpty ? [findings.first ?? .rejected(.notKept("a Sentry envelope of other items"))] : others
    }

    func read(object: JSONValue) -> ObjectFindings? {
        if SentrySession.isSession(object) { return ObjectFindings(findings: [SentrySession.finding(in: object)]) }
        guard SentryEvent.isEvent(object) else { return nil }
        // A store keeps an event's attachments as members of it.
        let attachments = SentryAttachments(diagnostic: object["mxdiagnostic"], flameGraph: object["flamegraph"])
        return ObjectFindings(findings: [finding(ofEvent: object, with: attachments)])
    }

    private func findings(in envelope: SentryEnvelope) -> [ReadResult] {
        var findings: [ReadResult] = []
        var attachments = SentryAttachments()
        var payloads: [ReadResult] = []
        for item in envelope.items where item.type == "attachment" {
            let isFlameGraph = item.attachmentType == "event.flamegraph"
            guard isFlameGraph || item.fileName?.hasPrefix("MX") == true else { continue }
            guard let value = try? parser.parse(item.bytes) else {
                findings.append(.rejected(.badPayload("has an attachment from MetricKit that is not valid JSON")))
                continue
            }
            if isFlameGraph {
                attachments.take(flameGraph: value)
            } else if case .loneDiagnostic = PayloadShape(of: value) {
                attachments.take(diagnostic: value)
            } else {
                payloads += (value.isArray ? Array(value.items) : [value]).flatMap(wholePayload)
            }
        }
        var sender = Envelope()
        for item in envelope.items where item.type == "event" || item.type == "session" {
            do throws(ReadError) {
                let value = try parser.parse(item.bytes)
                if item.type == "event" { sender = SentryScope.envelope(of: value) }
                findings.append(
                    item.type == "event" ? finding(ofEvent: value, with: attachments) : SentrySession.finding(in: value)
                )
            } catch {
                findings.append(.rejected(.badPayload("has a Sentry \(item.type) that \(error)")))
            }
        }
        for finding in payloads {
            findings.append(finding.updatingReport { report in _ = report.wrap(in: sender) })
        }
        return findings + [envelope.fault].compactMap { $0.map(ReadResult.rejected) }
    }

    /// Some apps attach MetricKit's own payloads by hand, and those are MetricKit's like any others.
    private func wholePayload(_ value: JSONValue) -> [ReadResult] {
        guard value.isObject, let otherMembers = metricKit.read(object: value)?.otherMembers else { return [] }
        var text: [UInt8] = []
        value.write(to: &text, omitting: otherMembers + value["crashDiagnostics"].list.flatMap(\.personalParts))
        let findings = (try? siftedParser.parse(copying: text)).flatMap(metricKit.read(object:))?.findings ?? []
        return findings.map { finding in finding.updatingReport { $0.text = text } }
    }

    private func finding(ofEvent event: JSONValue, with attachments: SentryAttachments) -> ReadResult {
        ReadResult { warnings throws(ReadError) in
            let text = attachments.added(to: SentryEvent.sieve.text(of: event))
            var report = try SentryEvent(siftedParser.parse(copying: text)).report(warnings: &warnings)
            report.text = text
            if let warning = report.wrap(in: SentryScope.envelope(of: event)) { warnings.append(warning) }
            return report
        }
    }
}

/// The two attachments that have more of MetricKit's tree than their event does, as text to keep.
private struct SentryAttachments {
    private var diagnostic: [UInt8] = []
    private var flameGraph: [UInt8] = []

    init(diagnostic: JSONValue? = nil, flameGraph: JSONValue? = nil) {
        if let diagnostic { take(diagnostic: diagnostic) }
        if let flameGraph { take(flameGraph: flameGraph) }
    }

    mutating func take(diagnostic value: JSONValue) {
        diagnostic = []
        value.write(to: &diagnostic, omitting: value.personalParts)
    }

    mutating func take(flameGraph value: JSONValue) {
        flameGraph = []
        value.write(to: &flameGraph)
    }

    /// The event's text with the better of them as one more member.
    func added(to event: [UInt8]) -> [UInt8] {
        guard event.count > 2, event.last == UInt8(ascii: "}"), !diagnostic.isEmpty || !flameGraph.isEmpty else {
            return event
        }
        let member = diagnostic.isEmpty ? #","flamegraph":"#.utf8 + flameGraph : #","mxdiagnostic":"#.utf8 + diagnostic
        return event.dropLast() + member + "}".utf8
    }
}

extension JSONValue {
    /// The members of a MetricKit diagnostic that are not kept: an exception's message may hold what a user typed.
    fileprivate var personalParts: [JSONValue] {
        let reason = self["diagnosticMetaData"]?["objectiveCexceptionReason"]
        return [reason?["composedMessage"], reason?["arguments"]].compactMap(\.self)
    }
}
