import CHangarSystem

/// Reports the busiest threads' stacks when the process uses more CPU over a window than its limit allows.
struct CPUWatch {
    private struct Followed {
        let sampler = Sampler()
        /// The thread's CPU time at the last look.
        var total: Double
    }

    private static let threadLimit: Int = 4
    /// A server that is always busy would otherwise fill the folder with the same report.
    private static let reportLimit: Int = 5

    private var account: CPUAccount
    private var reports: Int = 0
    private var nextSample: Double = 0
    private var busiest = BusiestThreads()
    private var followed: [HangarThread: Followed] = [:]

    init(limit: Double, window: Double) {
        account = CPUAccount(limit: limit, window: window)
    }

    mutating func step(at now: Double) -> ReportFile.Event? {
        guard reports < Self.reportLimit else { return nil }
        if now >= nextSample, !followed.isEmpty {
            nextSample = now + account.window / 500
            sample(at: now)
        }
        guard account.isReadingDue(at: now) else { return nil }
        switch account.addReading(processCPUTime(), at: now) {
        case .rest:
            stopFollowing()
            return nil
        case .sample:
            followBusiest()
            return nil
        case .report(let excess):
            stopFollowing()
            reports += 1
            return Self.event(of: excess)
        }
    }

    private static func event(of excess: CPUAccount.Excess) -> ReportFile.Event {
        var binaries = BinaryList()
        var tree = TreeBuilder()
        for sample in excess.samples {
            tree.add(sample.addresses.map { binaries.frame(at: $0) }, .running, weight: sample.weight)
        }
        return ReportFile.Event(
            kind: .cpu, duration: excess.used, sampledDuration: excess.stretch, binaries: binaries.binaries,
            tree: tree.tree())
    }

    private mutating func stopFollowing() {
        busiest = BusiestThreads()
        follow([:])
    }

    private mutating func followBusiest() {
        var totals: [HangarThread: Double] = [:]
        for thread in listThreads() where thread != hangar_thread_current() {
            totals[thread] = HangarThreadTimes(of: thread)?.running
        }
        let chosen = busiest.rank(totals).prefix(Self.threadLimit)
        follow(totals.filter { chosen.contains($0.key) })
    }

    /// Follows these threads and no others. Each comes with its CPU time so far.
    private mutating func follow(_ totals: [HangarThread: Double]) {
        for thread in followed.keys where totals[thread] == nil {
            followed[thread] = nil
            account.forgetOwedWork(of: thread)
        }
        for (thread, total) in totals where followed[thread] == nil {
            followed[thread] = Followed(total: total)
        }
    }

    private mutating func sample(at now: Double) {
        for (thread, entry) in followed {
            guard let total = HangarThreadTimes(of: thread)?.running else { continue }
            followed[thread]?.total = total
            guard total > entry.total else { continue }
            account.addWork(total - entry.total, of: thread, at: now)
            if let sample = entry.sampler.take(thread), sample.state == .running {
                account.addStack(sample.addresses, of: thread)
            }
        }
    }
}
