import CHangarSystem

/// One run of some code, beside a fixed piece of work that shows how quick the machine was at that moment.
package struct Timing {
    /// Seconds on a CPU.
    let running: Double
    /// Seconds blocked, as on another thread. Time without a CPU says nothing about the code, and is in neither.
    let waiting: Double
    /// The reference work's seconds on a CPU.
    let reference: Double

    /// As it would have been on a machine that does the reference work in this time.
    func seconds(atPaceOf usualReference: Double?) -> Double {
        running * (usualReference.map { reference > 0 ? $0 / reference : 1 } ?? 1) + waiting
    }
}

extension Timing {
    package init(of body: () throws -> Void) rethrows {
        let before = Self.timeOfReferenceWork()
        let (starved, cpu) = (Self.timeStarved(), Self.cpuTime())
        let elapsed = try SuspendingClock().measure(body) / .seconds(1)
        let running = Self.cpuTime() - cpu
        let waiting = max(elapsed - running - (Self.timeStarved() - starved), 0)
        self.init(running: running, waiting: waiting, reference: (before + Self.timeOfReferenceWork()) / 2)
    }

    private static func cpuTime() -> Double { hangar_thread_cpu_time(hangar_thread_current()) }

    /// Darwin does not count it.
    private static func timeStarved() -> Double {
        var times = HangarThreadTimes()
        return hangar_thread_times(hangar_thread_current(), &times) ? times.starved : 0
    }

    /// It allocates, branches and calls, as ordinary code does, so that a busy machine slows both alike. Saved baselines
    /// rest on it, so it never changes.
    @inline(never)
    private static func timeOfReferenceWork() -> Double {
        let start = cpuTime()
        let words: [String] = (0..<2000).map { "reference word \($0 * 7919 % 2003)" }
        precondition(words.sorted().count == words.count)
        return cpuTime() - start
    }
}
