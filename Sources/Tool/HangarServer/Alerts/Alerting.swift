import Foundation
import HangarAnalysis
import HangarAnswers
import HangarModel
import HangarRender
import HangarStore

/// Looks for findings, and tells each webhook of those that it has not heard. The looking has a thread, and so has each
/// webhook, so a receiver that is dead or slow holds up nothing else.
///
/// | | |
/// |---|---|
/// | It looks | At its start, every hour, 5 minutes after any upload, and 3 s after five crashes or a mark. On a large store it rests for ten times as long as a look takes, up to the hour |
/// | Once | The store remembers what each webhook has been told, across restarts and for all collectors that share it. A collector that is killed between the receiver's answer and that note sends the finding again |
/// | A receiver that fails | Has 10 s to answer with a 2xx status. It is tried again after 2 s, then twice as long each time, up to 15 minutes. It holds up no upload, page or other webhook. Redirects are not followed |
/// | Names from reports | Are escaped, or set as code, so that they link to nothing and mention nobody |
/// | The URL | Is a secret: only its host is printed, and only its digest is stored |
final class Alerting: Sendable {
    private static let tick: TimeInterval = 0.25

    private let webhooks: [Webhook]
    private let origin: String
    private let status: StatusCache
    private let openStore: @Sendable () throws -> any Store
    private let counters: Locked<Counters>
    private let log: Log

    /// The findings of the last look, and how many looks there have been.
    private let latest = Locked<(findings: [Finding], look: Int)>(([], 0))
    private let isStopping = Locked<Bool>(false)
    private let calls = DispatchGroup()

    init(
        webhooks: [Webhook], origin: String, status: StatusCache, openStore: @escaping @Sendable () throws -> any Store,
        counters: Locked<Counters>, log: Log
    ) {
        self.webhooks = webhooks
        self.origin = origin
        self.status = status
        self.openStore = openStore
        self.counters = counters
        self.log = log
    }

    func start() {
        guard !webhooks.isEmpty else { return }
        calls.enter()
        Thread.detachNewThread { [self] in
            look()
            calls.leave()
        }
        for webhook in webhooks {
            calls.enter()
            Thread.detachNewThread { [self] in
                serve(webhook)
                calls.leave()
            }
        }
    }

    /// Returns once no call is under way, so that none is sent and left unnoted.
    func stop() {
        isStopping.with { $0 = true }
        calls.wait()
    }

    /// Returns false if the collector is stopping.
    private func pause() -> Bool {
        Thread.sleep(forTimeInterval: Self.tick)
        return !isStopping.with(\.self)
    }

    private func look() {
        let epoch = ContinuousClock.now
        var schedule = AlertSchedule()
        repeat {
            let arrivals = counters.with {
                AlertSchedule.Arrivals(changes: $0.stored + $0.symbolUploads, crashes: $0.crashes, marks: $0.marks)
            }
            let start = ContinuousClock.now - epoch
            guard schedule.isDue(at: start, after: arrivals) else { continue }
            let findings = try? status.fresh()
            if let findings { latest.with { $0 = (findings, $0.look + 1) } }
            schedule.noteLook(from: start, to: .now - epoch, after: arrivals, hasFailed: findings == nil)
        } while pause()
    }

    private func serve(_ webhook: Webhook) {
        var lookServed = 0
        var failures = 0
        var nextTry = ContinuousClock.now
        while pause() {
            let (findings, look) = latest.with(\.self)
            guard look > lookServed, ContinuousClock.now >= nextTry else { continue }
            do {
                if try send(findings, to: webhook) {
                    lookServed = look
                    failures = 0
                } else {
                    nextTry = .now + .milliseconds(.random(in: 200...2000))
                }
            } catch {
                failures += 1
                nextTry = .now + AlertSchedule.backoff(afterFailures: failures)
                counters.with { $0.failedAlerts += 1 }
                log.fault("an alert to \(webhook.host) will be tried again, because \(error)")
            }
        }
    }

    /// Returns false if another collector was calling the webhook.
    private func send(_ findings: [Finding], to webhook: Webhook) throws -> Bool {
        struct DeliveryFailure: Error, CustomStringConvertible { let description: String }
        guard !findings.isEmpty else { return true }
        let ledger = AlertLedger(store: try openStore(), webhook: webhook)
        for finding in findings where !isStopping.with(\.self) {
            let identity = AlertLedger.Identity(finding, for: webhook)
            let isUnsent = { try !ledger.sent().contains(where: identity.isSame) }
            guard try isUnsent() else { continue }
            let hadTurn: Void? = try ledger.inTurn {
                guard try isUnsent() else { return }
                // A call that has begun gets a moment to end, even as the collector stops.
                let grace = ContinuousClock.now + .seconds(2)
                let fault = webhook.post(Alert(finding, origin: origin).body) {
                    isStopping.with(\.self) && .now > grace
                }
                if let fault { throw DeliveryFailure(description: fault) }
                try ledger.noteSent(identity)
                counters.with { $0.alerts += 1 }
            }
            guard hadTurn != nil else { return false }
        }
        return true
    }
}
