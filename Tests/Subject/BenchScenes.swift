import Foundation
import HangarMonitor

/// Each step waits for the last, so its speed hardly depends on what shares the core.
@inline(never) func scramble(_ seed: UInt64) -> UInt64 {
    var number = seed
    for _ in 0..<500_000 { number = (number ^ number >> 29) &* 0x9e37_79b9_7f4a_7c15 }
    return number
}

/// The time that the thread has run or waited for a CPU. Unlike the wall clock, it leaves out what a hypervisor takes.
func ownTime() -> Double { now(CLOCK_THREAD_CPUTIME_ID) + starved("/proc/thread-self") }

extension Subject {
    @MainActor
    static func playBench(_ scene: String, _ monitor: Monitor) async {
        switch scene {
        case "loop":
            // A machine's speed drifts by more than the monitor costs, so short rounds with and without it take turns.
            monitor.stop()
            for pair in 0..<300 {
                let first = await round(isMonitored: pair % 2 == 0)
                let second = await round(isMonitored: pair % 2 == 1)
                say("\(pair % 2 == 0 ? first / second : second / first)")
            }
        case "rest":
            let start = now(CLOCK_PROCESS_CPUTIME_ID)
            try? await Task.sleep(for: .seconds(30))
            say("\((now(CLOCK_PROCESS_CPUTIME_ID) - start) / 30)")
            // Sampling and writing take memory of their own.
            compute(1)
            await rest()
            say("\((words(in: "/proc/self/statm").dropFirst().first.flatMap { Int($0) } ?? 0) * Int(getpagesize()))")
        case "edges":
            // The extra milliseconds move each stall against the pings.
            for turn in 0..<40 {
                try? await Task.sleep(for: .milliseconds(200 + turn))
                let start = now()
                (turn % 4 < 2 ? compute : doze)(turn % 2 == 0 ? 0.3 : 0.2)
                say("\(now() - start)")
            }
        default: break
        }
    }

    @MainActor
    private static func round(isMonitored: Bool) async -> Double {
        let folder = CommandLine.arguments[1]
        try? FileManager.default.removeItem(atPath: folder)
        let monitor = isMonitored ? Monitor.start(directory: folder) : nil
        defer { monitor?.stop() }
        var start = ownTime()
        var number = UInt64.random(in: 1...9)
        for turn in -10..<130 {
            // The first turns are not timed: starting has a target of its own.
            if turn == 0 { start = ownTime() }
            number = scramble(number)
            await Task.yield()
        }
        precondition(number != 0)
        return ownTime() - start
    }
}
