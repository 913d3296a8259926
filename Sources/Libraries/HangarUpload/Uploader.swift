import Foundation
import HangarLifecycle

/// Sends a folder of reports to a collector, and deletes each one that the collector has stored.
///
/// ```swift
/// let uploader = Uploader.start(directory: reports, collector: address, token: uploadToken)
/// ```
///
/// An uploader may be used from any thread, and works on a queue of its own. It runs until `stop()` or the program's exit,
/// whether or not it is kept. Several processes may send the same folder to the same collector.
public final class Uploader: Sendable {
    /// What one pass over the folder did.
    ///
    /// ```swift
    /// let outcome = await Uploader.start(directory: "reports", collector: address, token: uploadToken).sendNow()
    /// print(outcome.sent, outcome.remaining)
    /// ```
    public struct Outcome: Sendable, Equatable {
        /// How many reports the collector stored.
        public internal(set) var sent: Int = 0
        /// How many it refused for good. They are kept, under names that end in `.refused.json`.
        public internal(set) var refused: Int = 0
        /// How many are still to be sent.
        public internal(set) var remaining: Int = 0
    }

    private let queue = DispatchQueue(label: "hangar.upload", qos: .utility)
    private let connection: Connection
    private let sender: Locked<ReportSender>

    private init(directory: String, collector: CollectorEndpoint, configuration: Configuration) {
        // Absolute, since the app may change its directory.
        let path = URL(fileURLWithPath: directory).path
        connection = Connection()
        sender = Locked(
            ReportSender(
                outbox: Outbox(path: path), collector: collector, connection: connection,
                configuration: configuration))
    }

    /// Starts sending, and returns at once. It never fails: trouble goes to the configuration's `onTrouble`.
    ///
    /// - Parameters:
    ///   - directory: The monitor's folder, which need not exist yet.
    ///   - collector: An `http` or `https` address, to which `/v1/reports` is added.
    ///   - token: The collector's upload token, or an empty string if it asks for none.
    ///   - configuration: The other settings.
    @discardableResult
    public static func start(
        directory: URL, collector: URL, token: String, configuration: Configuration = Configuration()
    ) -> Uploader {
        start(directory: directory.path, collector: collector, token: token, configuration: configuration)
    }

    /// Starts with the folder at a path.
    @discardableResult
    public static func start(
        directory: String, collector: URL, token: String, configuration: Configuration = Configuration()
    ) -> Uploader {
        let uploader = Uploader(
            directory: directory, collector: CollectorEndpoint(address: collector, token: token),
            configuration: configuration)
        if let interval = configuration.interval {
            let seconds = min(max(interval, .seconds(1)), .seconds(86_400)) / .seconds(1)
            uploader.queue.async { uploader.send(every: seconds) }
        }
        return uploader
    }

    /// Makes a pass over the folder, after any that is under way, and returns when it has ended.
    ///
    /// It cuts short the uploader's own backoff. It sends nothing during a collector's `Retry-After`, while another
    /// process is sending the folder, or after `stop()`. Cancelling the calling task does not end the pass; `stop()` does.
    @discardableResult
    public func sendNow() async -> Outcome {
        await withCheckedContinuation { continuation in
            queue.async { continuation.resume(returning: self.sender.with { $0.send(isUrgent: true) }) }
        }
    }

    /// Stops for good, and returns at once. A request under way is abandoned, and its report stays in the folder.
    public func stop() { connection.close() }

    private func send(every interval: TimeInterval) {
        guard !connection.isClosed else { return }
        let wait = sender.with { sender in
            _ = sender.send(isUrgent: false)
            return sender.wait
        }
        queue.asyncAfter(deadline: .now() + (wait ?? interval)) { self.send(every: interval) }
    }
}

typealias Locked<Value> = HangarLifecycle.Locked<Value>
