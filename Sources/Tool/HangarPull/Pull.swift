import Foundation
import HangarModel

/// Brings a folder up to date with what App Store Connect has for one app.
///
/// The folder is its only memory. Lists are asked for every time, since weights move, and a log only if no file has it.
package struct Pull {
    package struct Tally {
        package var builds: Int = 0
        package var buildsWithoutData: Int = 0
        package var signatures: Int = 0
        package var signaturesWithoutLogs: Int = 0
        package var crashes: Int = 0
        package var crashesWithoutLogs: Int = 0
        package var hasMetrics: Bool = false
        /// The paths of the files that are new or have changed.
        package var written: Set<String> = []
        package var requests: Int = 0
        /// Why a part was left out, where the rest could be had.
        package var warnings: [String] = []
    }

    package static let usualBuilds: Int = 100
    /// A signature's logs are examples of one pattern, and a few show it as well as many.
    private static let logsOfSignature: Int = 20

    /// After so many parts in a row, the fault is not one part's.
    private static let mostFailuresInARow: Int = 5

    private var failuresInARow: Int = 0
    package private(set) var tally = Tally()
    package var progress: (String) -> Void = { _ in }
    private let api: AppStoreConnect
    private let app: String
    private let folder: String

    package init(app: String, from api: AppStoreConnect, into folder: String) {
        self.app = app
        self.api = api
        self.folder = "\(folder)/\(Self.fileName(app))"
    }

    /// The cheapest and the newest come first, in case the rate limit ends it.
    package mutating func run(newestBuilds: Int) throws {
        defer { tally.requests = api.requests }
        // The filter may let through other ids that begin with this one.
        let apps = try api.list("/v1/apps?filter%5BbundleId%5D=\(Self.encoded(app))&limit=200")?.items ?? []
        guard let id = apps.first(where: { $0.attributes?.bundleId == app }).map({ Self.encoded($0.id) }) else {
            throw PullError("App Store Connect shows this key no app with the bundle id \(app).")
        }
        try attempt("the metrics") { try $0.saveMetrics(ofApp: id) }
        let query = "filter%5Bapp%5D=\(id)&sort=-uploadedDate&include=preReleaseVersion&limit=\(min(newestBuilds, 200))"
        let (builds, included) = try api.list("/v1/builds?\(query)", upTo: newestBuilds) ?? ([], [])
        let versions = Dictionary(included.map { ($0.id, $0.attributes?.version) }) { first, _ in first }
        for (index, build) in builds.enumerated() {
            let version = build.relationships?.preReleaseVersion?.data.flatMap { versions[$0.id] ?? nil }
            let header = SavedAnswer.Header(
                holds: .signature, app: app, buildID: build.id, version: version, build: build.attributes?.version)
            try attempt("the signatures of build \(header.build ?? build.id)") {
                try $0.saveSignatures(of: build.id, under: header, step: "Build \(index + 1) of \(builds.count)")
            }
        }
        try attempt("TestFlight's crashes") { try $0.saveCrashes(ofApp: id) }
    }

    /// A key's role may let it see some parts only, and a lasting fault in one part must not block those after it.
    private mutating func attempt(_ part: String, _ save: (inout Pull) throws -> Void) throws {
        do {
            try save(&self)
            failuresInARow = 0
        } catch let error as PullError where error.status ?? 0 >= 400 && error.status != 401 && error.status != 429 {
            failuresInARow += 1
            guard failuresInARow < Self.mostFailuresInARow else { throw error }
            tally.warnings.append("\(part) were left out, because \(error)")
        }
    }

    private mutating func saveMetrics(ofApp id: String) throws {
        progress("Metrics")
        let type = "application/vnd.apple.xcode-metrics+json"
        guard let response = try api.json(at: "/v1/apps/\(id)/perfPowerMetrics", accepting: type) else { return }
        tally.hasMetrics = response.contains("\"points\"".utf8)
        let path = "\(folder)/metrics.json"
        if tally.hasMetrics {
            try save(
                SavedAnswer(header: .init(holds: .metrics, app: app), response: response), to: path,
                over: .read(at: path))
        }
    }

    private mutating func saveSignatures(of build: String, under header: SavedAnswer.Header, step: String) throws {
        progress(step)
        let listed = try api.list("/v1/builds/\(Self.encoded(build))/diagnosticSignatures?limit=200")?.items ?? []
        tally.builds += 1
        guard !listed.isEmpty else {
            tally.buildsWithoutData += 1
            return
        }
        tally.signatures += listed.count
        let place = "\(folder)/" + Self.fileName("\(header.version ?? "unknown")+\(header.build ?? "")", id: build)
        let totals = Dictionary(
            listed.map { ($0.attributes?.diagnosticType, $0.attributes?.weight ?? 0) }, uniquingKeysWith: +)

        // All the weights are saved before any log, so that the shares are right wherever the pull is cut off.
        var paths: Set<String> = []
        var lackingLogs: [(id: String, path: String)] = []
        for signature in listed {
            let type = signature.attributes?.diagnosticType
            let path = "\(place)/\(Self.fileName(type?.lowercased() ?? "signature", id: signature.id)).json"
            let old = SavedAnswer.read(at: path)
            var new = SavedAnswer(header: header, response: old?.response)
            new.header.id = signature.id
            new.header.diagnosticType = type
            new.header.signature = signature.attributes?.signature
            new.header.weight = signature.attributes?.weight ?? 0
            new.header.listedWeight = totals[type]
            try save(new, to: path, over: old)
            paths.insert(path)
            if new.response == nil { lackingLogs.append((signature.id, path)) }
        }
        try retireSignatures(in: place, except: paths)
        for (index, (id, path)) in lackingLogs.enumerated() {
            progress("\(step), logs of signature \(index + 1) of \(lackingLogs.count)")
            try attempt("the logs of signature \(id)") { try $0.saveLogs(of: id, to: path) }
        }
    }

    /// A store may have a copy of such a file, so the file says that it counts no more.
    private mutating func retireSignatures(in place: String, except listed: Set<String>) throws {
        let paths = (try? FileManager.default.contentsOfDirectory(atPath: place))?.map { "\(place)/\($0)" } ?? []
        for path in paths where !listed.contains(path) {
            guard let old = SavedAnswer.read(at: path), old.header.holds == .signature else { continue }
            var new = old
            new.header.weight = nil
            try save(new, to: path, over: old)
        }
    }

    private mutating func saveLogs(of signature: String, to path: String) throws {
        let address = "/v1/diagnosticSignatures/\(Self.encoded(signature))/logs?limit=\(Self.logsOfSignature)"
        guard let logs = try api.json(at: address, accepting: "application/vnd.apple.diagnostic-logs+json"),
            logs.contains("\"callStackTree\"".utf8), let old = SavedAnswer.read(at: path)
        else {
            tally.signaturesWithoutLogs += 1
            return
        }
        try save(SavedAnswer(header: old.header, response: logs), to: path, over: old)
    }

    private mutating func saveCrashes(ofApp id: String) throws {
        // Naming one field leaves out the others, and among them the tester's address and comment.
        let query = "fields%5BbetaFeedbackCrashSubmissions%5D=createdDate&sort=-createdDate&limit=200"
        let submissions = try api.list("/v1/apps/\(id)/betaFeedbackCrashSubmissions?\(query)")?.items ?? []
        tally.crashes = submissions.count
        for (index, submission) in submissions.enumerated() {
            let path = "\(folder)/testflight/\(Self.fileName("crash", id: submission.id)).json"
            guard SavedAnswer.read(at: path) == nil else { continue }
            progress("TestFlight crash \(index + 1) of \(submissions.count)")
            try attempt("the details of crash \(submission.id)") { try $0.saveCrash(submission.id, to: path) }
        }
    }

    private mutating func saveCrash(_ id: String, to path: String) throws {
        tally.crashesWithoutLogs += 1
        let log: Single? = try api.object(at: "/v1/betaFeedbackCrashSubmissions/\(Self.encoded(id))/crashLog")
        guard let text = log?.data?.attributes?.logText, !text.isEmpty else { return }
        let response = try JSONEncoder().encode(["data": ["attributes": ["logText": text]]])
        try save(
            SavedAnswer(header: .init(holds: .crash, app: app, id: id), response: Array(response)), to: path, over: nil)
        tally.crashesWithoutLogs -= 1
    }

    private mutating func save(_ answer: SavedAnswer, to path: String, over old: SavedAnswer?) throws {
        if try answer.write(to: path, over: old, at: Date()) { tally.written.insert(path) }
    }

    private static func encoded(_ text: String) -> String {
        // Dots alone would be a step in the path.
        let kept = text.allSatisfy { $0 == "." } ? "-_" : "-_."
        return text.addingPercentEncoding(
            withAllowedCharacters: CharacterSet.alphanumerics.union(CharacterSet(charactersIn: kept))) ?? ""
    }

    /// Whatever the server says, this is one plain name. A hash of the id keeps two of one title apart.
    private static func fileName(_ title: String, id: String? = nil) -> String {
        let plain = String(
            title.prefix(120).map { $0.isASCII && ($0.isLetter || $0.isNumber || ".+-".contains($0)) ? $0 : "_" })
        let prefix = plain.hasPrefix(".") || plain.isEmpty ? "_" : ""
        let suffix = id.map { "-" + $0.stableHash.paddedHex } ?? ""
        return prefix + plain + suffix
    }
}
