import Foundation
import HangarModel
import HangarPipeline
import HangarStore

/// Commits together all the uploads that arrive while the commit before goes to the disk.
final class GroupCommit: @unchecked Sendable {
    private final class Group: @unchecked Sendable {
        var documents: [Document] = []
        var bulk: Int = 0
        var isStored: Bool = false
        let done: DispatchGroup = DispatchGroup()
    }

    /// In `Document.bulk`: some tens of megabytes.
    private static let backlogLimit: Int = 2_500_000

    // Unchecked: `queue` has the store, and a group once that has left `next`. Its outcome is read after `done`.
    private let queue: DispatchQueue = DispatchQueue(label: "hangar.commit")
    private let next: Locked<Group?> = Locked(nil)
    private let store: any Store
    private let counters: Locked<Counters>
    private let log: Log

    init(to store: any Store, counters: Locked<Counters>, log: Log) {
        self.store = store
        self.counters = counters
        self.log = log
    }

    /// Returns once the documents are stored for good.
    func commit(_ documents: [Document]) throws(Refusal) {
        let bulk: Int = documents.reduce(0) { $0 + $1.bulk }
        let joined: Group? = next.with { next in
            let group: Group = next ?? Group()
            guard group.bulk < Self.backlogLimit else { return nil }
            group.documents += documents
            group.bulk += bulk
            if next == nil { queue.async(group: group.done) { self.write(group) } }
            next = group
            return group
        }
        guard let joined else { throw .later("the store is behind") }
        joined.done.wait()
        guard joined.isStored else { throw .storeFailed }
    }

    /// For when the collector stops.
    func checkpoint() {
        queue.sync {
            guard (try? store.checkpoint()) != true else { return }
            log.write(
                "warning: the last uploads are safe, but still in the write-ahead log. Copy the store's whole folder.")
        }
    }

    private func write(_ group: Group) {
        next.with { $0 = nil }
        let start: ContinuousClock.Instant = .now
        do {
            let stored: Int = try store.add(group.documents, at: .now)
            group.isStored = true
            counters.with {
                $0.stored += stored
                $0.duplicates += group.documents.reduce(-stored) { $0 + $1.reports.count }
            }
        } catch {
            log.fault("uploads get 503, because \(error)")
            counters.with { $0.failedCommits += 1 }
        }
        counters.with {
            $0.commits += 1
            $0.commitTime += .now - start
        }
    }
}

extension Refusal {
    /// The cause goes to the log: it may name paths and hosts, and the upload token is no secret.
    static var storeFailed: Refusal { .later("the store cannot be written to now", seconds: 30) }
}
