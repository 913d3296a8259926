import Foundation

/// Makes passes over the folder, and carries out what `ReplyOutcome` and `Schedule` decide.
struct ReportSender {
    let outbox: Outbox
    let collector: CollectorEndpoint
    let connection: Connection
    let configuration: Uploader.Configuration
    var now: @Sendable () -> Date = { Date() }

    private(set) var schedule = Schedule()
    /// False while the folder's copy is behind, as on a full disk.
    private(set) var isScheduleSaved: Bool = true
    /// Reports that are done with but could not be deleted or renamed, and would otherwise go at every pass.
    private(set) var stuck: Set<String> = []

    /// The time until the backoff ends, if there is one.
    var wait: TimeInterval? { schedule.wait(at: now(), isUrgent: false) }

    private var pending: [Outbox.Report] { outbox.reports().filter { !stuck.contains($0.name) } }

    mutating func send(isUrgent: Bool) -> Uploader.Outcome {
        let shared = SharedState(folder: outbox.path)
        var outcome = Uploader.Outcome()
        if !configuration.sendsInstallID { shared.removeInstallID() }
        if let fault = collector.fault {
            configuration.onTrouble?("Hangar cannot upload: \(fault). The reports are kept.")
        } else if !connection.isClosed, !pending.isEmpty {
            shared.withLockIfFree { outcome = takeTurn(with: shared, isUrgent: isUrgent) }
        }
        outcome.remaining = pending.count
        return outcome
    }

    private mutating func takeTurn(with shared: SharedState, isUrgent: Bool) -> Uploader.Outcome {
        if isScheduleSaved { schedule = shared.schedule() }
        let before = schedule
        defer { if schedule != before || !isScheduleSaved { isScheduleSaved = shared.save(schedule) } }

        var outcome = Uploader.Outcome()
        let names = schedule.beginPass(over: pending, at: now(), isUrgent: isUrgent)
        let installID = configuration.sendsInstallID ? shared.installID() : nil
        for name in names {
            guard let body = outbox.contents(of: name) else {
                // The monitor's size cap may have removed it since the listing, which is no trouble.
                if outbox.has(name) { leave(name, because: "cannot be read") }
                continue
            }
            guard let reply = connection.send(collector.request(body: body, installID: installID)) else { break }
            let verdict = ReplyOutcome(reply)
            if verdict == .stored {
                outcome.sent += 1
                if !outbox.remove(name) { leave(name, because: "was stored but cannot be deleted") }
            } else if verdict == .refused {
                outcome.refused += 1
                if !outbox.setAside(name) { leave(name, because: "was refused and cannot be renamed") }
            }
            if let trouble = verdict.trouble(with: name, reply: reply) { configuration.onTrouble?(trouble) }
            let goesOn = schedule.record(
                verdict, for: name, retryAfter: RetryAfter.seconds(in: reply, at: now()), at: now(),
                jitter: .random(in: 0...1))
            guard goesOn else { break }
        }
        return outcome
    }

    private mutating func leave(_ name: String, because reason: String) {
        stuck.insert(name)
        configuration.onTrouble?("Hangar leaves \(outbox.path)/\(name) until the next start: it \(reason).")
    }
}
