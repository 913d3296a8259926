import HangarModel

/// The six shapes of MetricKit JSON. Content tells them apart, since the old API still writes its own on OS 27.
enum PayloadShape {
    case metricPayload
    case diagnosticPayload
    case loneDiagnostic
    case bareTree
    case metricReport(entries: JSONValue)
    case diagnosticReport(Kind?, body: JSONValue)

    /// An envelope can look like a payload by chance, so it asks for two signs. A known list of diagnostics needs no second.
    init?(of object: JSONValue) {
        var keys: Int = 0
        for (key, value) in object.members {
            keys += 1
            if key.hasSuffix("Diagnostics"), value.isArray, FieldReader.kind(under: key) != nil || object.hasTimeStamp {
                // A team may have merged a day's two payloads into one object.
                self = object.members.contains { Self.isMetricSection($0.0) } ? .metricPayload : .diagnosticPayload
            } else if key.hasSuffix("Diagnostic"), value["callStackTree"] != nil, value["diagnosticMetaData"] == nil {
                self = .diagnosticReport(FieldReader.kind(under: key), body: value)
            } else if Self.isMetricSection(key),
                object.hasTimeStamp || object["metaData"] ?? object["appVersion"] != nil
            {
                self = .metricPayload
            } else if "metaData" ~= key, value["appBuildVersion"] != nil, object.hasTimeStamp {
                self = .metricPayload
            } else if "intervalEntries" ~= key, value.isArray {
                self = .metricReport(entries: value)
            } else if "diagnosticMetaData" ~= key, value.isObject {
                self = .loneDiagnostic
            } else if "callStacks" ~= key || "callStackThreads" ~= key, value.isArray {
                self = .bareTree
            } else {
                continue
            }
            return
        }
        // Kinds with no diagnostics are left out, which can leave nothing but the dates.
        guard keys == 2, object.hasTimeStamp, object["timeStampEnd"] != nil else { return nil }
        self = .diagnosticPayload
    }

    /// The members of an old payload that Apple did not write. A team's envelope may keep more payloads there.
    func otherMembers(in payload: JSONValue) -> [JSONValue] {
        switch self {
        case .metricPayload, .diagnosticPayload:
            payload.members.compactMap { key, value in
                let isApples: Bool =
                    Self.isMetricSection(key) || "metaData" ~= key || key.hasSuffix("Diagnostics") && value.isArray
                return isApples ? nil : value
            }
        default: []
        }
    }

    private static func isMetricSection(_ key: JSONValue.Text) -> Bool {
        switch key {
        case "applicationTimeMetrics", "applicationResponsivenessMetrics", "animationMetrics",
            "applicationLaunchMetrics", "applicationExitMetrics", "memoryMetrics", "cpuMetrics", "gpuMetrics",
            "diskIOMetrics", "networkTransferMetrics", "displayMetrics", "cellularConditionMetrics",
            "locationActivityMetrics", "signpostMetrics", "diskSpaceUsageMetrics":
            true
        default: false
        }
    }
}

extension JSONValue {
    fileprivate var hasTimeStamp: Bool { self["timeStampBegin"] != nil }
}

extension FieldReader {
    /// A damaged diagnostic goes to `reject`, and the payload's others are kept.
    mutating func report(_ payload: JSONValue, shape: PayloadShape, reject: (ReadError) -> Void) throws(ReadError)
        -> Report
    {
        var fingerprint = PayloadFingerprint(of: payload)
        var report = Report(fingerprint: fingerprint.value)
        switch shape {
        case .metricReport(let entries):
            report.metrics = metricReport(payload, entries: entries)
        case .bareTree:
            report.events = [try event(nil, tree: payload, facts: nil, environment: nil, date: nil)]
        case .loneDiagnostic:
            report.events = [
                try oldDiagnostic(payload, kind: Self.kind(ofMetadata: payload["diagnosticMetaData"]), date: nil)
            ]
            report.events[0].fingerprint = fingerprint.value.low
        case .diagnosticReport(let kind, let body):
            guard let kind else { throw .badPayload("holds a kind of diagnostic that is new to Hangar") }
            report.events = [
                try event(
                    kind, tree: body["callStackTree"], facts: body, environment: payload["environment"],
                    date: date(of: payload))
            ]
            report.events[0].lastDate = lastDate(of: payload, from: report.events[0].date)
        case .metricPayload, .diagnosticPayload:
            if case .metricPayload = shape { report.metrics = metricPayload(payload) }
            var faults: [ReadError] = []
            report.events = diagnostics(in: payload, fingerprint: &fingerprint, faults: &faults)
            report.fingerprint = fingerprint.value
            if report.events.isEmpty, report.metrics == nil, let fault = faults.first { throw fault }
            faults.forEach(reject)
        }
        return report
    }

    private mutating func diagnostics(
        in payload: JSONValue, fingerprint: inout PayloadFingerprint, faults: inout [ReadError]
    ) -> [Event] {
        let date = date(of: payload)
        let lastDate = lastDate(of: payload, from: date)
        var twins: [UInt64: UInt64] = [:]
        var events: [Event] = []
        for (key, list) in payload.members where key.hasSuffix("Diagnostics") {
            for (index, entry) in list.items.enumerated() {
                let own = PayloadFingerprint(of: entry).value
                fingerprint.add(own, under: key)
                do throws(ReadError) {
                    guard let kind = Self.kind(under: key) else { throw .badPayload("is a kind that is new to Hangar") }
                    guard entry["callStackTree"] ?? entry["diagnosticMetaData"] != nil else {
                        throw .badPayload("has neither a call stack tree nor metadata")
                    }
                    var event = try oldDiagnostic(entry, kind: kind, date: date)
                    event.lastDate = lastDate
                    // A payload that lists the same diagnostic twice says that it happened twice.
                    event.fingerprint = own.low &+ twins[own.low, default: 0]
                    twins[own.low, default: 0] += 1
                    events.append(event)
                } catch {
                    if faults.count < 100 { faults.append(.badPayload("\(key.string.prefix(80))[\(index)] \(error)")) }
                }
            }
        }
        return events
    }

    private mutating func oldDiagnostic(_ entry: JSONValue, kind: Kind?, date: Timestamp?) throws(ReadError) -> Event {
        let metadata: JSONValue? = entry["diagnosticMetaData"]
        var event: Event = try event(
            kind, tree: entry["callStackTree"], facts: metadata, environment: metadata, date: date)
        event.hangType = (entry["hangType"] ?? metadata?["hangType"])?.string
        return event
    }
}

/// Reads MetricKit's JSON, in any of its shapes.
///
/// Old payloads are localised: `5.400 Sek.`, `79 041 кБ`, `1,830秒`. An unknown unit word stands for the unit that its
/// key has always had. A kilobyte is 1,000 bytes. Where `1.250` could be either of two numbers, it is a thousand and
/// more for milliseconds and kilobytes; for seconds, the payload's region decides, or a point is decimal if the system
/// is one that no longer localises. Apple has not been seen to write a fraction at all.
///
/// Apple documents little of this JSON. These readings come from others' reports or from inference, not from device
/// data:
///
/// - Hang, launch and disk-write trees start at the outermost frame. One that plainly ends with dyld calling the app is
///   turned round.
/// - A hang or launch is its attributed thread, or else its first. Other threads are not counted.
/// - Sampled callers' offsets already have 1 taken off, as in real CPU trees. On arm64, Hangar takes it off where they
///   do not.
/// - In sampled system reports, an async caller's offset is the first byte of the part that will resume. Where symbols
///   show such a start, the offset is kept as it is.
/// - OS 27 trees follow the old conventions, and only the longest interval of a metric report counts: the others
///   overlap it.
/// - From OS 26, a crash may repeat an address once for each function inlined there. Such a run is shown once when its
///   length is exactly that number.
/// - The keys of `diskSpaceUsageMetrics` are its API's property names.
final class MetricKitReader: FormatReader {
    private var fields = FieldReader()

    func read(object: JSONValue) -> ObjectFindings? {
        guard let shape = PayloadShape(of: object) else { return nil }
        var findings: [ReadResult] = []
        do throws(ReadError) {
            let report = try fields.report(object, shape: shape) { findings.append(.rejected($0)) }
            findings.append(.report(report, warnings: fields.takeWarnings()))
        } catch {
            _ = fields.takeWarnings()
            findings.append(.rejected(error))
        }
        return ObjectFindings(findings: findings, otherMembers: shape.otherMembers(in: object))
    }
}
