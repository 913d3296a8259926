import Foundation
import HangarFiles
import HangarHTTPClient

/// Passes envelopes on to another DSN, on threads of its own, so that a Sentry that is slow or down holds up no upload.
///
/// Envelopes hold what Hangar must not keep, so they wait in memory and never on the disk.
final class Forwarder: Sendable {
    private struct Parcel {
        let body: [UInt8]
        let client: String?
        var size: Int { body.count + 200 }
    }

    private struct Queue {
        var parcels: ArraySlice<Parcel> = []
        var size: Int = 0
        /// Set as the collector stops. What has not gone by then is given up on.
        var deadline: ContinuousClock.Instant?
    }

    private static let senders: Int = 8
    private static let sizeLimit: Int = 48 << 20
    private static let timeToFinish: Duration = .seconds(8)
    private static let mostTries: Int = 20

    private let target: DSN
    private let unpackedLimit: Int
    private let counters: Locked<Counters>
    private let log: Log
    private let queue = Locked(Queue())
    private let arrivals = DispatchSemaphore(value: 0)
    private let running = DispatchGroup()

    init(to target: DSN, unpackedLimit: Int, counters: Locked<Counters>, log: Log) {
        self.target = target
        self.unpackedLimit = unpackedLimit
        self.counters = counters
        self.log = log
    }

    func start() {
        for _ in 0..<Self.senders {
            running.enter()
            Thread.detachNewThread { [self] in
                while let parcel = next() { deliver(parcel) }
                running.leave()
            }
        }
    }

    /// Returns once all that is waiting has gone, or a few seconds have.
    func stop() {
        queue.with { $0.deadline = .now + Self.timeToFinish }
        for _ in 0..<Self.senders { arrivals.signal() }
        running.wait()
    }

    func add(_ body: [UInt8], client: String?) {
        let parcel = Parcel(
            body: body, client: client?.wholeMatch(of: /[A-Za-z0-9._\/+-]{1,100}/) == nil ? nil : client)
        let hasRoom = queue.with { queue in
            guard queue.parcels.isEmpty || queue.size + parcel.size <= Self.sizeLimit else { return false }
            queue.parcels.append(parcel)
            queue.size += parcel.size
            return true
        }
        guard hasRoom else { return giveUp(because: "too many are waiting") }
        arrivals.signal()
    }

    /// Nil once the collector is stopping and none is left.
    private func next() -> Parcel? {
        arrivals.wait()
        return queue.with { queue in
            guard let parcel = queue.parcels.first else { return nil }
            // A slice holds on to what it has dropped.
            queue.parcels[queue.parcels.startIndex] = Parcel(body: [], client: nil)
            queue.parcels.removeFirst()
            queue.size -= parcel.size
            return parcel
        }
    }

    private var isOutOfTime: Bool { queue.with { $0.deadline.map { .now > $0 } ?? false } }

    private func deliver(_ parcel: Parcel) {
        let body = readdressed(parcel.body)
        let headers = [
            "Content-Type: application/x-sentry-envelope",
            "X-Sentry-Auth: Sentry sentry_version=7, sentry_client=\(parcel.client ?? "hangar"), sentry_key=\(target.key)",
        ]
        var call = HTTPCall(
            target.envelopeURL, headers: headers + (body.starts(with: [0x1f, 0x8b]) ? ["Content-Encoding: gzip"] : []),
            body: .post(body))
        call.timeout = 30
        call.sizeLimit = 1 << 20
        for tries in 1...Self.mostTries where !isOutOfTime {
            let reply = call.send { isOutOfTime }
            if (200..<300).contains(reply.status) { return counters.with { $0.forwarded += 1 } }
            let fault = reply.status == 0 ? reply.failure ?? "it gave no answer" : "it answered \(reply.status)"
            // With 429, Sentry says that a quota is used up, and that the envelope is not to come again.
            guard reply.status == 0 || reply.status >= 500 else { return giveUp(because: fault) }
            log.fault("envelopes for \(target.host) will be tried again, because \(fault)")
            let nextTry = ContinuousClock.now + .seconds(min(60, 1 << (tries - 1)))
            while .now < nextTry, !isOutOfTime { Thread.sleep(forTimeInterval: 0.1) }
        }
        giveUp(because: "it did not take them in time")
    }

    private func giveUp(because reason: String) {
        counters.with { $0.lostForwards += 1 }
        log.fault("some envelopes were not passed on to \(target.host), because \(reason)")
    }

    /// A header may name the collector's DSN or its key, and Sentry refuses one that is not its own.
    private func readdressed(_ body: [UInt8]) -> [UInt8] {
        guard var header = EnvelopeHeader(of: body) else { return body }
        var trace = header.members["trace"] as? [String: Any]
        guard header.members["dsn"] != nil || trace?["public_key"] != nil else { return body }
        if header.members["dsn"] != nil { header.members["dsn"] = target.text }
        trace?["public_key"] = target.key
        header.members["trace"] = trace
        guard let line = try? JSONSerialization.data(withJSONObject: header.members) else { return body }
        let text = ByteStream(bytes: body).gunzipped()
        return withExtendedLifetime(text) { Array(line) + text.fill(to: unpackedLimit).dropFirst(header.length) }
    }
}
