import CHangarSystem

/// Samples one stall, for as long as it lasts.
final class StallSampler {
    private static let trackLimit: Int = 128

    /// As the stall began. An app hears that it has left the screen only once its main thread is free.
    let isInBackground: Bool
    private(set) var threads: Set<HangarThread> = []
    private(set) var seen = HangExemption.Seen(length: 0, hasThread: false)
    private let isOfManyThreads: Bool
    /// By thread for the pool. Zero is the one track of an executor, whichever thread runs it, or time with no thread.
    private var tracks: [HangarThread: StallTrack] = [:]
    private var binaries = BinaryList()

    init(isOfManyThreads: Bool, isInBackground: Bool) {
        self.isOfManyThreads = isOfManyThreads
        self.isInBackground = isInBackground
    }

    /// Samples come less often as a stall goes on, and each weighs the time since the one before.
    var gap: Double { min(seen.length / 200, 0.25) }

    func isDue(atLength length: Double) -> Bool { length - seen.length >= gap }

    /// The most that the process can have been stopped since the last sample, given how long its threads have run.
    func longestPause(upTo now: Double) -> Double {
        tracks.values.map { $0.longestPause(upTo: now) }.min() ?? .infinity
    }

    func sample(_ found: [HangarThread], atLength length: Double, annotations: Annotations) {
        let weight = max(length - seen.length, 0)
        seen.length = length
        seen.hasThread = seen.hasThread || !found.isEmpty
        threads.formUnion(found)
        for thread in found.isEmpty ? [0] : found {
            let key = isOfManyThreads ? thread : 0
            guard let track = tracks[key] ?? (tracks.count < Self.trackLimit ? StallTrack() : nil) else { continue }
            tracks[key] = track
            track.sample(thread == 0 ? nil : thread, weight: weight, annotations: annotations, binaries: &binaries)
        }
        guard !isOfManyThreads, let track = tracks[0] else { return }
        seen.isParkedNow = track.isParked
        seen.parked += track.isParked ? weight : 0
        seen.blocked += track.isBlocked ? weight : 0
    }

    func finish(at end: Double) {
        for track in tracks.values { track.finish(at: end, binaries: &binaries) }
    }

    func event(duration: Double, withExpectedWaits: Bool) -> ReportFile.Event {
        var binaries = binaries
        var accounts = tracks.mapValues { $0.account(withExpectedWaits: withExpectedWaits) }
        // A moment at which the pool's threads were between jobs says nothing against the other moments.
        if isOfManyThreads, accounts[0]?.total ?? 0 < seen.length / 2 { accounts[0] = nil }
        let total = accounts.values.reduce(0) { $0 + $1.total }
        let parts = accounts.values.filter { $0.total > 0 }.sorted { $0.total > $1.total }.map { account in
            account.event(duration: duration * account.total / total) { binaries.unknownFrame() }
        }
        var event = parts.first ?? ReportFile.Event(kind: .hang)
        if parts.count > 1 { event.join(threads: parts) { binaries.unknownFrame() } }
        event.duration = duration
        event.binaries = binaries.binaries
        return event
    }
}

extension ReportFile.Event {
    /// Makes the event of the heaviest thread into that of all. It keeps that thread's labels and lock holder.
    fileprivate mutating func join(threads parts: [Self], unknownFrame: () -> TreeBuilder.Frame) {
        tree = nil
        threads = parts.compactMap { part in
            var unknown = TreeBuilder()
            if part.tree == nil { unknown.add([unknownFrame()], nil, weight: part.duration ?? 0) }
            return part.tree ?? unknown.tree()
        }
        let all = parts.compactMap(\.states)
        states =
            all.count < parts.count
            ? nil
            : ReportFile.States(
                running: all.reduce(0) { $0 + $1.running }, blocked: all.reduce(0) { $0 + $1.blocked },
                starved: all.reduce(0) { $0 + $1.starved })
        var seconds: [ReportFile.Call: Double] = [:]
        for call in parts.flatMap({ $0.calls ?? [] }) {
            seconds[ReportFile.Call(name: call.name, target: call.target), default: 0] += call.seconds ?? 0
        }
        calls = seconds.sorted { $0.value > $1.value }.map {
            ReportFile.Call(name: $0.name, target: $0.target, seconds: $1)
        }
        lockHolder = parts.lazy.compactMap(\.lockHolder).first
    }
}
