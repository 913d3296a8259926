import CHangarSystem

/// What the app says about itself: its labels, and the waits that it expects.
final class Annotations: Sendable {
    struct Wait {
        let reason: String
        let thread: HangarThread
        let start: Double
        var end: Double?
    }

    private struct Labels {
        var ofProcess: [String: String] = [:]
        /// Has an entry for the thread of each watched event loop.
        var ofLoops: [HangarThread: [String: String]] = [:]
    }

    private static let waitLimit: Int = 10_000

    private let labels = Locked<Labels>(Labels())
    private let waits = Locked<(all: [Int: Wait], last: Int)>(([:], 0))

    /// The narrower a label's scope, the more it counts.
    func labels(of thread: HangarThread?) -> [String: String] {
        guard let thread else { return labels.with { $0.ofProcess } }
        return labels.with { $0.ofProcess.merging($0.ofLoops[thread] ?? [:]) { $1 } }
            .merging(ScopedLabels.labels(of: thread)) { $1 }
    }

    /// Every label that is set anywhere, as `key=value`.
    var allLabels: Set<String> {
        let sets = labels.with { [$0.ofProcess] + $0.ofLoops.values } + ScopedLabels.sample
        return Set(sets.joined().map { "\($0.key)=\($0.value)" })
    }

    func setLabel(_ key: String, to value: String?) {
        labels.with { labels in
            let thread = labels.ofLoops.isEmpty ? 0 : hangar_thread_current()
            if labels.ofLoops[thread]?.setLabel(key, to: value) == nil { labels.ofProcess.setLabel(key, to: value) }
        }
    }

    func addLoop(on thread: HangarThread) { labels.with { $0.ofLoops[thread] = $0.ofLoops[thread] ?? [:] } }

    func removeLoop(on thread: HangarThread) { labels.with { $0.ofLoops[thread] = nil } }

    func beginWait(_ reason: String) -> Int {
        let wait = Wait(reason: reason.shortened, thread: hangar_thread_current(), start: uptime())
        return waits.with { waits in
            waits.last += 1
            waits.all[waits.last] = wait
            return waits.last
        }
    }

    func endWait(_ number: Int) {
        let now = uptime()
        // Waits too short to matter are dropped at once, so that a loop of them takes no memory.
        waits.with {
            if now - ($0.all[number]?.start ?? 0) < 0.001 { $0.all[number] = nil } else { $0.all[number]?.end = now }
        }
    }

    /// Behind a hang that never ends, only the latest are kept.
    func forgetWaits(endedBefore moment: Double) {
        waits.with { waits in
            guard !waits.all.isEmpty else { return }
            let oldest = waits.all.count > Self.waitLimit ? waits.last - Self.waitLimit / 2 : 0
            waits.all = waits.all.filter { number, wait in wait.end.map { $0 >= moment && number > oldest } ?? true }
        }
    }

    func isExpectingWait(on thread: HangarThread) -> Bool {
        waits.with { $0.all.values.contains { $0.end == nil && $0.thread == thread } }
    }

    /// The parts of a stretch that these threads spent in expected waits, and the reason of the longest.
    func expectedWaits(during stretch: Range<Double>, on threads: Set<HangarThread>) -> (
        parts: [Range<Double>], reason: String?
    ) {
        let all: [(range: Range<Double>, reason: String)] = waits.with { Array($0.all.values) }
            .filter { threads.isEmpty || threads.contains($0.thread) }
            .map { (($0.start..<($0.end ?? .infinity)).clamped(to: stretch), $0.reason) }
            .filter { !$0.range.isEmpty }.sorted { $0.range.lowerBound < $1.range.lowerBound }
        var parts: [Range<Double>] = []
        for (range, _) in all where range.upperBound > parts.last?.upperBound ?? -.infinity {
            parts.append(max(range.lowerBound, parts.last?.upperBound ?? -.infinity)..<range.upperBound)
        }
        return (parts, all.max { $0.range.length < $1.range.length }?.reason)
    }
}
