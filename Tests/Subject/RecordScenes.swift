import Foundation
import HangarMonitor
import Observation

@Observable final class Favorites {
    var ids: Set<Int> = []
    var title = ""
}

@inline(never) func toggleFavorite(_ id: Int, in favorites: Favorites) {
    favorites.ids.formSymmetricDifference([id])
    say("toggled")
}

@inline(never) func rename(_ favorites: Favorites) {
    favorites.title += "a"
    favorites.title = "\(now())"
    say("renamed")
}

extension Subject {
    @MainActor
    static func playRecording(_ scene: String, _ monitor: Monitor) async {
        switch scene {
        case "recorded":
            let recording = try? monitor.record(to: "run.hangar")
            say((try? monitor.record(to: "second.hangar")) == nil ? "one at a time" : "two at once")
            let favorites = Favorites()
            let scroll = monitor.beginAnimation("List", isScroll: true)
            for frame in 0..<3 {
                scroll.addFrame(at: now(), interval: 1 / 60)
                if frame > 0 { traceAction("Tap") { toggleFavorite(frame, in: favorites) } }
                if frame > 0 { rename(favorites) }
                traceUpdate("Header") { _ = (favorites.title, compute(0.05)) }
                for id in 0..<20 { _ = traceUpdate("Row", id: id) { favorites.ids.contains(id) } }
                await rest()
            }
            let interval = monitor.beginInterval("Load")
            let before = now(CLOCK_THREAD_CPUTIME_ID)
            compute(0.5)
            doze(0.3)
            say("cpu \(now(CLOCK_THREAD_CPUTIME_ID) - before)")
            interval.end()
            await rest()
            await Task.detached { burn(0.3) }.value
            await rest()
            try? recording?.finish()
        case "untraced":
            var reads = 0
            let name = {
                reads += 1
                return "Row"
            }
            let favorites = Favorites()
            let before = resident()
            for _ in 0..<100_000 { _ = traceUpdate(name()) { favorites.ids } }
            say("\(reads) \(resident() < before + 5_000_000)")
        case "idleUpdates":
            // The loop without the call is taken off.
            var best = [Double.infinity, .infinity]
            for turn in 0..<40 {
                let start = now()
                var number = turn
                for id in 0..<1_000_000 {
                    number = turn % 2 == 0 ? advance(number) : traceUpdate("Row", id: id) { advance(number) }
                }
                best[turn % 2] = min(best[turn % 2], now() - start + (number == 0 ? 1e-9 : 0))
            }
            say("\((best[1] - best[0]) * 1000)")
        case "recordedLoop":
            for pair in 0..<40 {
                let first = lap(isRecorded: pair % 2 == 0, monitor)
                let second = lap(isRecorded: pair % 2 == 1, monitor)
                say("\(pair % 2 == 0 ? first / second : second / first)")
            }
        case "lap": say("\(lap(isRecorded: false, monitor))")
        case "unrecordable":
            do { try monitor.record(to: "/dev/full").finish() } catch { say("\(error)") }
            do { try monitor.record(to: "absent/run.hangar") } catch { say("\(error)") }
        case "unwatched":
            let queue = DispatchQueue(label: "Jobs")
            if CommandLine.arguments.contains("--watch-before") { monitor.watch(queue) }
            if CommandLine.arguments.contains("--watch-and-stop") { monitor.watch(queue).stop() }
            let recording = try? monitor.record(to: "run.hangar")
            if CommandLine.arguments.contains("--watch-during") { monitor.watch(queue) }
            if CommandLine.arguments.contains("--watch-first-half") {
                let watch = monitor.watch(queue)
                doze(0.4)
                watch.stop()
            }
            doze(0.4)
            try? recording?.finish()
        case "recordedBesideAnotherMonitor":
            var configuration = Monitor.Configuration()
            configuration.watchesMainActor = false
            configuration.watchesCooperativePool = false
            let other = Monitor.start(directory: "other", configuration: configuration)
            let queue = DispatchQueue(label: "Jobs")
            let watch = other.watch(queue)
            let recording = try? monitor.record(to: "run.hangar")
            watch.stop()
            doze(0.4)
            try? recording?.finish()
        case "recordedAfterStop":
            monitor.stop()
            do { try monitor.record(to: "run.hangar") } catch { say("\(error)") }
        case "stoppedAsRecordingStarts":
            // Opening a named pipe waits for its reader, which holds the recording's start until the monitor has stopped.
            mkfifo("run.hangar", 0o600)
            Thread.detachNewThread {
                usleep(300_000)
                monitor.stop()
                _ = open("run.hangar", O_RDONLY | O_NONBLOCK)
            }
            do { try monitor.record(to: "run.hangar") } catch { say("\(error)") }
        default: break
        }
    }
}

func resident() -> Int {
    (words(in: "/proc/self/statm").dropFirst().first.flatMap { Int($0) } ?? 0) * Int(getpagesize())
}

@inline(never) private func advance(_ number: Int) -> Int { number &* 31 &+ 7 }

private func lap(isRecorded: Bool, _ monitor: Monitor) -> Double {
    let recording = isRecorded ? try! monitor.record(to: CommandLine.arguments[1] + ".hangar") : nil
    defer { try! recording?.finish() }
    var start = ownTime()
    var number = UInt64.random(in: 1...9)
    for turn in -10..<300 {
        if turn == 0 { start = ownTime() }
        number = scramble(number)
    }
    precondition(number != 0)
    return ownTime() - start
}
