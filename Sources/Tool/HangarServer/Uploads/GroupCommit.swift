import Foundation
import HangarModel
import HangarPipeline
import HangarStore

/// Commits together all the uploads that arrive while the commit before goes to the disk.
final class GroupCommit: @unchecked Sendable {
    private final class Group: @unchecked Sendable {
        var payloads: [PreparedPayload] = []
        var size: Int = 0
        var isStored: Bool = false
        let done = DispatchGroup()
    }

    /// The most bytes of memory that the uploads waiting for a commit may take.
    private static let backlogLimit: Int = 40_000_000

    let storeLocation: String

    // Unchecked: `queue` has the store, and a group once that has left `next`. Its outcome is read after `done`.
    private let queue = DispatchQueue(label: "hangar.commit")
    private let next = Locked<Group?>(nil)
    private let store: any Store
    private let counters: Locked<Counters>
    private let log: Log

    init(to store: any Store, counters: Locked<Counters>, log: Log) {
        storeLocation = store.location
        self.store = store
        self.counters = counters
        self.log = log
    }

    /// Returns once the payloads are stored for good.
    func commit(_ payloads: [PreparedPayload]) throws(Refusal) {
        let size = payloads.reduce(0) { $0 + $1.size }
        let joined: Group? = next.with { next in
            let group: Group = next ?? Group()
            guard group.size < Self.backlogLimit else { return nil }
            group.payloads += payloads
            group.size += size
            if next == nil { queue.async(group: group.done) { self.write(group) } }
            next = group
            return group
        }
        guard let joined else { throw .later("the store is behind") }
        joined.done.wait()
        guard joined.isStored else { throw .storeFailed }
    }

    /// Commits the payloads apart from any group, and so can return how many of them were new.
    func commitAlone(_ payloads: [PreparedPayload]) throws(Refusal) -> Int {
        let stored: Int? = queue.sync { self.add(payloads) }
        guard let stored else { throw .storeFailed }
        return stored
    }

    /// Moves the last uploads from the write-ahead log into the database, as the collector stops.
    func checkpoint() {
        queue.sync {
            guard (try? store.checkpoint()) != true else { return }
            log.write(
                "warning: the last uploads are safe, but still in the write-ahead log. Copy the store's whole folder.")
        }
    }

    private func write(_ group: Group) {
        next.with { $0 = nil }
        group.isStored = add(group.payloads) != nil
    }

    /// Returns how many were new, or nil if the store failed. It runs on `queue` only.
    private func add(_ payloads: [PreparedPayload]) -> Int? {
        let start: ContinuousClock.Instant = .now
        defer {
            counters.with {
                $0.commits += 1
                $0.commitTime += .now - start
            }
        }
        do {
            let stored = try store.add(payloads, at: .now)
            counters.with {
                $0.stored += stored
                if stored > 0 { $0.crashes += payloads.reduce(0) { $0 + $1.crashCount } }
                $0.duplicates += payloads.count - stored
            }
            return stored
        } catch {
            log.fault("uploads get 503, because \(error)")
            counters.with { $0.failedCommits += 1 }
            return nil
        }
    }
}

extension Refusal {
    /// The cause goes to the log: it may name paths and hosts, and the upload token is no secret.
    static var storeFailed: Refusal { .later("the store cannot be written to now", seconds: 30) }
}
