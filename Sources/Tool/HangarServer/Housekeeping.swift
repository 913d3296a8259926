import Foundation
import HangarAnalysis
import HangarModel
import HangarPipeline
import HangarRender
import HangarStore

/// Removes what is past the retention and chunks that nobody came back for, and settles the store as uploads come.
struct Housekeeping {
    /// A question adds up this many payloads of a release sooner than its roll-ups are written again.
    private static let backlog: Int = 200

    /// How long it may keep a large upload waiting. It goes on in its next round.
    private static let longestTurn: Duration = .seconds(5)

    let openStore: @Sendable () throws -> any Store
    let retention: Timestamp?
    let ownership: Ownership
    let largeJobs: LargeJobs
    let chunks: ChunkFolder
    let counters: Locked<Counters>
    let log: Log

    func run(until stop: DispatchSemaphore) {
        var nextPrune: Timestamp = 0
        var settled: Int?
        repeat {
            chunks.removeAbandoned(at: Date())
            do {
                let changes = counters.with { $0.stored + $0.duplicates + $0.symbolUploads }
                if let retention, nextPrune <= .now {
                    // If this fails, it is tried again in an hour.
                    nextPrune = .now + 3600
                    let removed = try openStore().prune(before: .now - retention, isDryRun: false).removed
                    if removed > 0 { log.write("Removed \(Format.count(removed, "payload")) past the retention.") }
                    nextPrune = .now + Timestamp.secondsInDay
                    settled = nil
                }
                guard changes != settled else { continue }
                if try settle(until: stop) { settled = changes }
            } catch is CancellationError {
                return
            } catch {
                log.fault("housekeeping failed, because \(error)")
            }
        } while stop.wait(timeout: .now() + 10) == .timedOut
    }

    /// Returns false if it gave way to an upload before it was done.
    private func settle(until stop: DispatchSemaphore) throws -> Bool {
        struct GivingWay: Error {}
        largeJobs.begin()
        defer { largeJobs.end() }
        let deadline = ContinuousClock.now + Self.longestTurn
        let store = try openStore()
        try store.prepare(for: ownership)
        do {
            try store.settle(backlog: Self.backlog) { _ in
                if stop.wait(timeout: .now()) == .success { throw CancellationError() }
                if largeJobs.waiting > 0, ContinuousClock.now > deadline { throw GivingWay() }
            }
        } catch is GivingWay {
            return false
        }
        return true
    }
}
