import HangarFiles
import HangarModel

/// Reads App Store Connect's answers: as `hangar pull` saves them, with the build and the weights that they lack, or bare.
final class AppStoreConnectReader: FormatReader {
    func read(object: JSONValue) -> ObjectFindings? {
        if let header = object["appStoreConnect"], header.isObject {
            return ObjectFindings(findings: [
                ReadResult { _ throws(ReadError) in try Self.report(header, response: object["response"]) }
            ])
        }
        if let products = object["productData"], products.isArray {
            return ObjectFindings(findings: Self.findings(in: object, products))
        }
        guard let data = object["data"] else { return nil }
        if data["type"]?.string == "betaCrashLogs" {
            return ObjectFindings(findings: [ReadResult { _ throws(ReadError) in try Self.testersCrash(in: object) }])
        }
        guard data.items.first(where: { _ in true })?["type"]?.string == "diagnosticSignatures" else { return nil }
        let finding = ReadResult { warnings throws(ReadError) in
            if object["links"]?["next"]?.string != nil {
                warnings.append("is one page of a list, and each page counts as a build. hangar pull joins them")
            }
            return try Self.report(ofSignatures: data)
        }
        return ObjectFindings(findings: [finding])
    }

    // MARK: Files from hangar pull

    private static func report(_ header: JSONValue, response: JSONValue?) throws(ReadError) -> Report {
        let app = header["app"]?.string
        let revision = header["revision"]?.unsigned ?? 0
        var report: Report
        switch header["holds"]?.string {
        case "signature":
            report = Report(
                fingerprint: Report.Fingerprint(hashing: ["signature", header["buildID"]?.string, header["id"]?.string])
            )
            // One that Apple no longer lists has no weight. It takes the place of its older copy, and gives no event.
            if let weight = header["weight"], !weight.isNull {
                var signature = try Signature(
                    type: header["diagnosticType"], text: header["signature"], weight: weight.number)
                signature.logs = response.map(DiagnosticLog.all) ?? []
                let release = Release(app: app, version: header["version"]?.string, build: header["build"]?.string)
                report.events = [try signature.event(of: release, listedWeight: header["listedWeight"]?.number ?? 1)]
            }
        case "metrics":
            report = Report(fingerprint: Report.Fingerprint(hashing: ["metrics", app]))
            report.published = response.map { PublishedFigures($0, app: app, revision: revision) }
        case "crash": return try testersCrash(in: response)
        default: throw .badPayload("is from a newer hangar pull than this Hangar reads")
        }
        report.richness = Report.Rank(richness: revision, content: header.fingerprint)
        return report
    }

    private static func testersCrash(in response: JSONValue?) throws(ReadError) -> Report {
        guard let text = response?["data"]?["attributes"]?["logText"]?.text else {
            throw .badPayload("is a TestFlight crash with no log")
        }
        for finding in SystemReader().read(file: ByteStream(bytes: Array(text.bytes)), keepsText: false) ?? [] {
            switch finding {
            case .rejected(let error): throw error
            case .report(var report, _):
                for index in report.events.indices {
                    report.events[index].context.source = .appStoreConnect
                    report.events[index].context.release.channel = .testFlight
                }
                // The same log may have been saved from Xcode, and this copy knows its channel.
                report.richness = Report.Rank(ofSystemEvents: report.events)
                return report
            }
        }
        throw .badPayload("is a TestFlight crash whose log is no crash report")
    }

    // MARK: Bare answers

    private static func findings(in response: JSONValue, _ products: JSONValue) -> [ReadResult] {
        var report = Report(fingerprint: response.fingerprint)
        if products.items.contains(where: { $0["metricCategories"] != nil }) {
            report.published = PublishedFigures(response, app: nil, revision: 0)
            let isEmpty = report.published?.series.isEmpty == true
            return [.report(report, warnings: isEmpty ? ["has Apple's metrics, but no point with a number"] : [])]
        }
        let logs = DiagnosticLog.all(in: response)
        guard !logs.isEmpty else { return [.rejected(.notKept("an answer from App Store Connect with no data yet"))] }
        let finding = ReadResult { _ throws(ReadError) in
            report.events = try logs.map { log throws(ReadError) in try log.event() }
            return report
        }
        return [finding]
    }

    private static func report(ofSignatures list: JSONValue) throws(ReadError) -> Report {
        let signatures = try list.items.map { item throws(ReadError) in
            let attributes = item["attributes"]
            return try Signature(
                type: attributes?["diagnosticType"], text: attributes?["signature"],
                weight: attributes?["weight"]?.number)
        }
        let totals = Dictionary(signatures.map { ($0.kind, $0.weight) }, uniquingKeysWith: +)
        let events = try signatures.map { signature throws(ReadError) in
            try signature.event(of: Release(), listedWeight: totals[signature.kind] ?? 1)
        }
        return Report(fingerprint: list.fingerprint, events: events)
    }
}
