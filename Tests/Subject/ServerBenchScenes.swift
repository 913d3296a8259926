import Foundation
import HangarMonitor

extension Subject {
    static func playServerBench(_ scene: String, _ monitor: Monitor) async {
        switch scene {
        case "calm": await idle(loops: Int(CommandLine.arguments[3])!, seconds: Int(CommandLine.arguments[4])!, monitor)
        case "requests":
            monitor.stop()
            for pair in 0..<200 {
                let first = await serve(isMonitored: pair % 2 == 0)
                let second = await serve(isMonitored: pair % 2 == 1)
                say("\(pair % 2 == 0 ? first / second : second / first)")
            }
        default: break
        }
    }

    /// Prints the wake-ups a second, the writes, and the resident bytes after every loop has hung.
    private static func idle(loops count: Int, seconds: Int, _ monitor: Monitor) async {
        let loops = await watchedLoops(count, monitor)
        try? await Task.sleep(for: .seconds(5))
        let runs = CommandLine.arguments[1] + "/.hangar-runs"
        let lastWrite = { (try? FileManager.default.attributesOfItem(atPath: runs))?[.modificationDate] as? Date }
        let before = wakeUps()
        var dates: Set = [lastWrite()]
        for _ in 0..<seconds / 10 {
            try? await Task.sleep(for: .seconds(10))
            dates.insert(lastWrite())
        }
        say("\(Double(wakeUps() - before) / Double(seconds))")
        say("\(dates.count - 1)")
        await onAll(loops) { number in number % 8 == 0 ? compute(1) : doze(1) }
        say("\(resident())")
    }

    /// The CPU time of the whole process for a fixed number of requests, which is what limits a server that is kept busy.
    private static func serve(isMonitored: Bool) async -> Double {
        let folder = CommandLine.arguments[1]
        try? FileManager.default.removeItem(atPath: folder)
        let monitor = isMonitored ? Monitor.start(directory: folder) : nil
        let loops = (0..<2).map { _ in EventLoop() }
        let watches = loops.map { monitor?.watch("loop", schedule: $0.schedule) }
        var start = 0.0
        // The first turn is not timed: starting has a target of its own.
        for requests in [10, 130] {
            start = now(CLOCK_PROCESS_CPUTIME_ID)
            await withTaskGroup { group in
                for loop in loops + loops {
                    group.addTask { for _ in 0..<requests / 2 { await loop.run { answer(isLabelled: isMonitored) } } }
                }
            }
        }
        let used = now(CLOCK_PROCESS_CPUTIME_ID) - start
        for watch in watches { watch?.stop() }
        for loop in loops { await loop.shutDown() }
        monitor?.stop()
        return used
    }

    private static func answer(isLabelled: Bool) {
        let work = { precondition(scramble(UInt64.random(in: 1...9)) != 0) }
        if isLabelled { Monitor.withLabels(["route": "/"], work) } else { work() }
    }
}
