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

    private let budget: Double
    private let window: Double
    private var history: [(time: Double, used: Double)] = []
    private var reports: Int = 0
    private var nextSample: Double = 0
    private var threadTimes: [HangarThread: Double] = [:]
    private var busy: [HangarThread: Busy] = [:]
    /// Only the samples within the window are kept: a program may stay just under the limit for days, doing other work.
    private var samples: [(time: Double, addresses: [UInt64], weight: Double)] = []

    init(limit: Double, window: Double) {
        self.window = max(window, 0.5)
        budget = limit * self.window
    }

    mutating func step(at now: Double) -> ReportFile.Event? {
        guard reports < Self.reportLimit else { return nil }
        if now >= nextSample, !busy.isEmpty {
            nextSample = now + window / 500
            sample(at: now)
        }
        guard now - (history.last?.time ?? -.infinity) >= min(window / 20, 1) else { return nil }
        history.append((now, processCPUTime()))
        history.removeAll { $0.time < now - window }
        forgetWork(upTo: history[0].time)
        let used = history[history.count - 1].used - history[0].used
        // Sampling begins well before the limit, since by then the work that used the time may be over.
        guard used >= budget / 4 else {
            if !threadTimes.isEmpty { reset() }
            return nil
        }
        guard used > budget else {
            chooseThreads()
            return nil
        }
        defer {
            reset()
            history = []
            reports += 1
        }
        var binaries = BinaryList()
        var tree = TreeBuilder()
        for sample in samples {
            tree.add(sample.addresses.map { binaries.frame(at: $0) }, .running, weight: sample.weight)
        }
        return ReportFile.Event(
            kind: .cpu, duration: used, sampledDuration: now - history[0].time, binaries: binaries.binaries,
            tree: tree.tree())
    }

    private mutating func forgetWork(upTo start: Double) {
        samples.removeAll { $0.time <= start }
        for thread in busy.keys { busy[thread]?.unsampled.removeAll { $0.time <= start } }
    }

    private mutating func reset() {
        threadTimes = [:]
        busy = [:]
        samples = []
    }

    private mutating func chooseThreads() {
        let before = threadTimes
        threadTimes = [:]
        for thread in listThreads() where thread != hangar_thread_current() {
            threadTimes[thread] = HangarThreadTimes(of: thread)?.running
        }
        let gains: [(thread: HangarThread, total: Double, gain: Double)] = threadTimes.map {
            ($0, $1, $1 - (before[$0] ?? 0))
        }
        let chosen = busy
        busy = [:]
        for entry in gains.filter({ $0.gain > 0 }).sorted(by: { $0.gain > $1.gain }).prefix(Self.threadLimit) {
            busy[entry.thread] = chosen[entry.thread] ?? Busy(used: entry.total)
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
