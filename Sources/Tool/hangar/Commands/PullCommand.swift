import Foundation
import HangarDigests
import HangarPull
import HangarRender

extension Command {
    static let pull = Command(
        name: "pull", operands: "app-store-connect --app BUNDLE-ID -o FOLDER",
        summary: "Save Apple's hang logs, metrics and crashes.",
        details:
            "It saves what App Store Connect has for an app, as files that every command reads. Sign in with --key, or with "
            + "the key's text in HANGAR_ASC_KEY, or with a ready token in HANGAR_ASC_TOKEN. Running it again resumes, and "
            + "fetches only the logs that are new. It has never met Apple's server.",
        options: [.pulledApp, .folder, .key, .keyID, .issuer, .builds, .origin],
        examples: [
            "hangar pull app-store-connect --app com.example.shop -o apple/ \\\n    --key AuthKey_2X9R4HXF34.p8 --issuer \"$ISSUER_ID\""
        ],
        keywords: (position: 1, words: ["app-store-connect"])
    ) { arguments in
        guard arguments.operands.map({ $0.lowercased() }) == ["app-store-connect"],
            let app = arguments[.pulledApp].last,
            let folder = arguments[.folder].last, !folder.isEmpty, folder != "-"
        else {
            throw Failure("say what to pull, as in: hangar pull app-store-connect --app com.example.shop -o apple/")
        }
        let builds = try arguments.number(.builds, upTo: 100_000) ?? Pull.usualBuilds
        let api = try AppStoreConnect(
            origin: arguments[.origin].last ?? AppStoreConnect.appleOrigin, credentials: credentials(arguments))
        let progress = ProgressLine()
        api.onPause = { seconds in
            progress.clear()
            Console.say("The server is busy or out of reach. Trying again in \(seconds) s.")
        }
        var pull = Pull(app: app, from: api, into: folder)
        pull.progress = { progress.show($0) }
        do {
            defer { progress.clear() }
            try pull.run(newestBuilds: builds)
        } catch  where !pull.tally.written.isEmpty {
            throw Failure(
                "\(error) Saved so far: \(Format.count(pull.tally.written.count, "file")). The same command fetches the rest."
            )
        }
        for warning in pull.tally.warnings { Console.say("warning: \(warning)") }
        let lines = account(of: pull.tally, app: app, folder: folder, isCutShort: pull.tally.builds == builds)
        try Output().finish(lines.flatMap { Wrapping.screen.lines(of: $0) }.map { $0 + "\n" }.joined())
        return .done
    }

    private static func credentials(_ arguments: Arguments) throws -> Credentials {
        let environment = ProcessInfo.processInfo.environment.mapValues {
            $0.trimmingCharacters(in: .whitespacesAndNewlines)
        }
        .filter { !$0.value.isEmpty }
        let path = arguments[.key].last
        if path == nil, let token = environment["HANGAR_ASC_TOKEN"] {
            guard token.wholeMatch(of: /[A-Za-z0-9_.=-]+/) != nil else {
                throw Failure("HANGAR_ASC_TOKEN is not a JSON Web Token.")
            }
            return .token(token)
        }
        // The flag's value is not printed, since it may be the key itself.
        let text =
            path.map { try? FileHandle(forReadingAtPath: $0)?.read(upToCount: 1 << 16) }
            ?? environment["HANGAR_ASC_KEY"].map { Data($0.utf8) }
        guard let text else {
            throw Failure(
                path == nil
                    ? "sign in with --key and a .p8 file, or set HANGAR_ASC_KEY or HANGAR_ASC_TOKEN."
                    : "--key takes the path of a .p8 file, and that one cannot be read.")
        }
        guard let key = SigningKey(pem: Array(text)) else {
            throw Failure(
                "the key is not one of App Store Connect's, which are .p8 files with a private key on the curve P-256.")
        }
        let idInName = path?.firstMatch(of: /(?:Auth|Api)Key_([A-Za-z0-9]+)\.p8$/).map { String($0.1) }
        guard let id = arguments[.keyID].last ?? idInName else { throw Failure("give the key's id with --key-id.") }
        return .key(key, id: id, issuer: arguments[.issuer].last.flatMap { $0.isEmpty ? nil : $0 })
    }

    private static func account(of tally: Pull.Tally, app: String, folder: String, isCutShort: Bool) -> [String] {
        let withData = tally.builds - tally.buildsWithoutData
        let crashes = tally.crashes - tally.crashesWithoutLogs
        var lines = [
            "\(app): \(Format.count(tally.signatures, "signature")) in \(Format.count(withData, "build")), and "
                + "\(Format.count(crashes, "TestFlight crash log")). \(Format.count(tally.requests, "request")); "
                + "\(Format.count(tally.written.count, "file")) new or changed."
        ]
        let lacking = [
            tally.hasMetrics ? nil : "the metrics",
            tally.buildsWithoutData > 0 ? Format.count(tally.buildsWithoutData, "build") : nil,
            tally.signaturesWithoutLogs > 0
                ? "the logs of \(Format.count(tally.signaturesWithoutLogs, "signature"))" : nil,
            tally.crashesWithoutLogs > 0 ? Format.count(tally.crashesWithoutLogs, "TestFlight crash log") : nil,
        ].compactMap(\.self)
        if !lacking.isEmpty {
            lines.append(
                "Apple has no data yet for \(lacking.joined(separator: ", ")). It needs some days and enough use in the App Store."
            )
        }
        if isCutShort { lines.append("Older builds were not looked at. --builds takes in more.") }
        if tally.hasMetrics || withData + crashes > 0 { lines.append("Next: hangar report \(folder)") }
        return lines
    }
}

extension Option {
    fileprivate static let pulledApp = Option(name: "app", value: "BUNDLE-ID", help: "The app's bundle id.")
    fileprivate static let folder = Option(name: "output", letter: "o", value: "FOLDER", help: "Where the files go.")
    fileprivate static let key = Option(name: "key", value: "FILE", help: "The API key's .p8 file.")
    fileprivate static let keyID = Option(name: "key-id", value: "ID", help: "Its id, unless the file's name has that.")
    fileprivate static let issuer = Option(
        name: "issuer", value: "ID", help: "The issuer id of a team's key. An individual's key has none.")
    fileprivate static let builds = Option(
        name: "builds", value: "N", help: "How many of the newest builds to look at: \(Pull.usualBuilds) unless set.")
    fileprivate static let origin = Option(name: "origin", value: "URL", help: "A server to ask in place of Apple's.")
}
