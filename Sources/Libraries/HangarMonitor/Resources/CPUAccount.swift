import CHangarSystem

/// Adds up the process's use of the CPU over a sliding window, with the stacks that explain it. Times are seconds.
///
/// Only what lies within the window is kept: a program may stay just under the limit for days, doing other work.
struct CPUAccount {
    enum Decision: Equatable {
        case rest
        /// Sampling begins well before the limit, since by then the work that used the time may be over.
        case sample
        case report(Excess)
    }

    /// A use of the CPU that passed the limit. Its samples may account for only a part of it.
    struct Excess: Equatable {
        let used: Double
        let stretch: Double
        let samples: [Sample]
    }

    /// What one thread used between two looks, and the stack that stands for it.
    struct Sample: Equatable {
        let time: Double
        let weight: Double
        let addresses: [UInt64]
    }

    let window: Double
    private let budget: Double
    private var readings: [(time: Double, total: Double)] = []
    private var samples: [Sample] = []
    /// What each thread has used since it was last caught running. Its next stack stands for all of that.
    private var owed: [HangarThread: [(time: Double, weight: Double)]] = [:]

    /// `limit` is a share of one core.
    init(limit: Double, window: Double) {
        self.window = max(window, 0.5)
        budget = limit * self.window
    }

    func isReadingDue(at now: Double) -> Bool { now - (readings.last?.time ?? -.infinity) >= min(window / 20, 1) }

    mutating func addWork(_ seconds: Double, of thread: HangarThread, at now: Double) {
        owed[thread, default: []].append((now, seconds))
    }

    mutating func addStack(_ addresses: [UInt64], of thread: HangarThread) {
        for work in owed.removeValue(forKey: thread) ?? [] {
            samples.append(Sample(time: work.time, weight: work.weight, addresses: addresses))
        }
    }

    /// For a thread that is no longer followed, whose next stack may be of other work.
    mutating func forgetOwedWork(of thread: HangarThread) { owed[thread] = nil }

    /// `total` is the CPU time that the process has used since it began.
    mutating func addReading(_ total: Double, at now: Double) -> Decision {
        readings.append((now, total))
        readings.removeAll { $0.time < now - window }
        let first = readings[0]
        forgetWork(upTo: first.time)
        let used = total - first.total
        guard used > budget else { return used >= budget / 4 ? .sample : .rest }
        // The next window begins with the next reading, which so forgets all of this one's work.
        readings = []
        return .report(Excess(used: used, stretch: now - first.time, samples: samples))
    }

    private mutating func forgetWork(upTo moment: Double) {
        samples.removeAll { $0.time <= moment }
        owed = owed.mapValues { $0.filter { $0.time > moment } }
    }
}
