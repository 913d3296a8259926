import HangarModel

/// A stretch in which one install used the app. Its last update stands in for a metric payload.
enum SentrySession {
    private static let sieve: Sieve = .members(
        ["sid", "seq", "started", "timestamp", "duration", "status", "abnormal_mechanism"],
        ["attrs": .members(["release", "environment"])])

    static func isSession(_ value: JSONValue) -> Bool {
        value["sid"] != nil && value["started"] != nil && value["attrs"] != nil
    }

    static func finding(in session: JSONValue) -> ReadResult {
        guard let status = session["status"]?.string, status != "ok" else {
            return .rejected(.notKept("a Sentry session that goes on"))
        }
        guard let id = session["sid"]?.string, let start = session["started"].flatMap(Timestamps.read) else {
            return .rejected(.badPayload("is a Sentry session with no id or no start"))
        }
        var identity = Identity()
        identity.source = .sentry
        identity.add(sentryRelease: session["attrs"]?["release"]?.string)
        identity.channel = Channel(sentryEnvironment: session["attrs"]?["environment"]?.string)

        var metrics = Metrics(context: identity.event(.crash).context, date: start)
        let length =
            session["duration"]?.number ?? session["timestamp"].flatMap(Timestamps.read).map { Double($0 - start) }
        // A clock that was set during a session can make it any length.
        metrics.values[.foregroundTime] = length.map { min(max($0, 0), Double(Timestamp.secondsInDay)) }
        metrics.exits[.foreground] =
            exit(status: status, mechanism: session["abnormal_mechanism"]?.string).map { [$0: 1] } ?? [:]

        var report = Report(fingerprint: Report.Fingerprint(hashing: ["session", id.lowercased()]), metrics: metrics)
        report.richness = Report.Rank(
            richness: session["seq"]?.unsigned ?? 0,
            content: Report.Fingerprint(hashing: [status, length?.description]))
        report.text = sieve.text(of: session)
        let labels = SentryScope.envelope(of: session["attrs"]).labels
        report.wrap(in: Envelope(install: session["did"]?.scalarText.flatMap(Install.init), labels: labels))
        return .report(report, warnings: [])
    }

    /// Nil for a session that only broke off, as one does when the user or the system ends the app in the background.
    private static func exit(status: String, mechanism: String?) -> ExitReason? {
        switch status {
        case "crashed": .abnormal
        case "abnormal": mechanism?.hasPrefix("anr") == true ? .watchdog : nil
        default: .normal
        }
    }
}
