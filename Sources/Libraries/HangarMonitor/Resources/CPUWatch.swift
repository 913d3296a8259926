import CHangarSystem

/// Reports the busiest threads' stacks when the process uses more CPU over a window than its limit allows.
struct CPUWatch {
    private struct Busy {
        let sampler = Sampler()
        /// The thread's CPU time at the last look.
        var used: Double
        /// What it used between looks since it was last caught running. The next stack stands for all of that.
        var unsampled: [(time: Double, weight: Double)] = []
    }

    private static let threadLimit: Int = 4
    /// A server that is always busy would otherwise fill the folder with the same report.
    private static let reportLimit: Int = 5

    private var window: CPUWindow
    private var reports: Int = 0
    private var nextSample: Double = 0
    private var busiest = BusiestThreads()
    private var busy: [HangarThread: Busy] = [:]
    /// Only the samples within the window are kept: a program may stay just under the limit for days, doing other work.
    private var samples: [(time: Double, addresses: [UInt64], weight: Double)] = []

    init(limit: Double, window: Double) {
        self.window = CPUWindow(limit: limit, length: window)
    }

    mutating func step(at now: Double) -> ReportFile.Event? {
        guard reports < Self.reportLimit else { return nil }
        if now >= nextSample, !busy.isEmpty {
            nextSample = now + window.length / 500
            sample(at: now)
        }
        guard window.isDue(at: now) else { return nil }
        let (start, decision) = window.count(processCPUTime(), at: now, latestStack: samples.lazy.map(\.time).max())
        forgetWork(upTo: start)
        switch decision {
        case .rest:
            reset()
            return nil
        case .sample:
            chooseThreads()
            return nil
        case .report(let excess):
            defer { reset() }
            reports += 1
            return event(of: excess)
        }
    }

    private func event(of excess: CPUWindow.Excess) -> ReportFile.Event {
        var binaries = BinaryList()
        var tree = TreeBuilder()
        for sample in samples {
            tree.add(sample.addresses.map { binaries.frame(at: $0) }, .running, weight: sample.weight)
        }
        return ReportFile.Event(
            kind: .cpu, duration: excess.used, sampledDuration: excess.stretch, binaries: binaries.binaries,
            tree: tree.tree())
    }

    private mutating func forgetWork(upTo start: Double) {
        samples.removeAll { $0.time <= start }
        for thread in busy.keys { busy[thread]?.unsampled.removeAll { $0.time <= start } }
    }

    private mutating func reset() {
        busiest = BusiestThreads()
        busy = [:]
        samples = []
    }

    private mutating func chooseThreads() {
        var totals: [HangarThread: Double] = [:]
        for thread in listThreads() where thread != hangar_thread_current() {
            totals[thread] = HangarThreadTimes(of: thread)?.running
        }
        let chosen = busy
        busy = [:]
        for thread in busiest.rank(totals).prefix(Self.threadLimit) {
            busy[thread] = chosen[thread] ?? totals[thread].map { Busy(used: $0) }
        }
    }

    private mutating func sample(at now: Double) {
        for (thread, var entry) in busy {
            guard let used = HangarThreadTimes(of: thread)?.running else { continue }
            if used > entry.used { entry.unsampled.append((now, used - entry.used)) }
            entry.used = used
            if let sample = entry.sampler.take(thread), sample.state == .running {
                samples += entry.unsampled.map { ($0.time, sample.addresses, $0.weight) }
                entry.unsampled = []
            }
            busy[thread] = entry
        }
    }
}
