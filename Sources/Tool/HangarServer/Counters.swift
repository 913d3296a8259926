import HangarRender

/// What the collector has done since it started.
struct Counters {
    var responses: [Int: Int] = [:]
    var connections: Int = 0
    var stored: Int = 0
    var duplicates: Int = 0
    var symbolUploads: Int = 0
    /// Crashes and kills among the uploads.
    var crashes: Int = 0
    var marks: Int = 0
    var alerts: Int = 0
    var failedAlerts: Int = 0
    var rejected: Int = 0
    var deferredEnvelopes: Int = 0
    var forwarded: Int = 0
    var lostForwards: Int = 0
    var commits: Int = 0
    var failedCommits: Int = 0
    var commitTime: Duration = .zero

    var exposition: Exposition {
        var page = Exposition()
        page.add(
            "responses_total", .counter, "Responses, by status.",
            responses.sorted { $0.key < $1.key }.map { ([("code", "\($0)")], Double($1)) })
        page.add("connections", .gauge, "Open connections.", Double(connections))
        page.add("payloads_stored_total", .counter, "Payloads that were new.", Double(stored))
        page.add("payloads_duplicate_total", .counter, "Payloads that the store had already.", Double(duplicates))
        page.add("inputs_rejected_total", .counter, "Files and documents that gave no report.", Double(rejected))
        page.add("commits_total", .counter, "Groups of uploads that went to the store.", Double(commits))
        page.add("commit_failures_total", .counter, "Groups that the store did not take.", Double(failedCommits))
        page.add("commit_seconds_total", .counter, "Time spent on those groups.", commitTime / .seconds(1))
        page.add("alerts_total", .counter, "Alerts that a webhook took.", Double(alerts))
        page.add("alert_failures_total", .counter, "Tries at an alert that failed.", Double(failedAlerts))
        page.add(
            "envelopes_deferred_total", .counter, "Envelopes that got no answer, to be sent again.",
            Double(deferredEnvelopes))
        page.add("envelopes_forwarded_total", .counter, "Envelopes that the other DSN took.", Double(forwarded))
        page.add(
            "envelopes_not_forwarded_total", .counter, "Envelopes that it refused, or that were given up on.",
            Double(lostForwards))
        return page
    }
}
