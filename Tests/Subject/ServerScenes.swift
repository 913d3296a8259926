import Foundation
import HangarLifecycle
import HangarMonitor

/// As a server's main thread waits for its channel to close.
@inline(never) func park() {
    Thread.detachNewThread {
        doze(1.2)
        say("ready")
        if CommandLine.arguments.contains("--needed") { DispatchQueue.main.async {} }
        dozeUntilGo()
        exit(0)
    }
    #if os(Linux)
        if CommandLine.arguments.contains("--poll-listener") {
            let listener = socket(AF_UNIX, Int32(SOCK_STREAM.rawValue), 0)
            // An address that is only a family has the kernel choose a name.
            var address = sockaddr()
            address.sa_family = sa_family_t(AF_UNIX)
            precondition(bind(listener, &address, socklen_t(MemoryLayout<sa_family_t>.size)) == 0)
            precondition(listen(listener, 1) == 0)
            var wanted = pollfd(fd: listener, events: Int16(POLLIN), revents: 0)
            poll(&wanted, 1, -1)
        }
    #endif
    if CommandLine.arguments.contains("--poll-pipe") {
        var ends: [Int32] = [0, 0]
        precondition(pipe(&ends) == 0)
        var wanted = pollfd(fd: ends[0], events: Int16(POLLIN), revents: 0)
        poll(&wanted, 1, -1)
    }
    DispatchSemaphore(value: 0).wait()
}

/// How often the threads of the process have gone to sleep.
func wakeUps() -> Int {
    var usage = rusage()
    getrusage(RUSAGE_SELF.rawValue, &usage)
    return usage.ru_nvcsw
}

@inline(never) func leak(megabytes: Int) { memset(malloc(megabytes << 20), 1, megabytes << 20) }

extension Subject {
    static func prepareServer(_ scene: String, _ configuration: inout Monitor.Configuration) {
        guard scene == "brief" else { return }
        configuration.hangThreshold = .milliseconds(10)
        configuration.onHang = {
            if let step = $0.labels["step"] { say("\($0.watched) \(step) \($0.duration / .seconds(1))") }
        }
    }

    static func watchedLoops(_ count: Int, _ monitor: Monitor) async -> [EventLoop] {
        let loops = (0..<count).map { _ in EventLoop() }
        for (number, loop) in loops.enumerated() { monitor.watch("loop \(number)", schedule: loop.schedule) }
        for loop in loops { await loop.run {} }
        return loops
    }

    static func onAll(_ loops: [EventLoop], _ job: @escaping @Sendable (Int) -> Void) async {
        await withTaskGroup { group in
            for (number, loop) in loops.enumerated() { group.addTask { await loop.run { job(number) } } }
        }
        await rest()
    }

    @MainActor
    static func playServer(_ scene: String, _ monitor: Monitor) async {
        switch scene {
        case "loops":
            await onAll(await watchedLoops(64, monitor)) { number in
                if number % 2 == 0 {
                    Monitor.withLabels(["request": "\(number)"]) { doze(1.5) }
                } else {
                    monitor.setLabel("request", to: "\(number)")
                    doze(1.5)
                }
            }
        case "closed":
            let ending = EventLoop()
            let stopped = EventLoop()
            monitor.watch("ending", schedule: ending.schedule)
            monitor.watch("dropping") { _ in say("dropped") }
            let watch = monitor.watch("stopped", schedule: stopped.schedule)
            await rest()
            await ending.shutDown()
            watch.stop()
            stopped.schedule { compute(0.4) }
            await rest()
            let before = ending.jobsTaken + stopped.jobsTaken
            try? await Task.sleep(for: .seconds(1))
            say("\(ending.jobsTaken + stopped.jobsTaken - before) more")
        case "dormant":
            let loop = await watchedLoops(1, monitor)[0]
            var pings = 0
            for _ in 0..<30 {
                let before = loop.jobsTaken
                try? await Task.sleep(for: .milliseconds(500))
                pings = loop.jobsTaken - before
                if pings == 0 { break }
            }
            precondition(pings == 0)
            // It blocks in the same system call as it idles in, and uses no CPU there either.
            await loop.run {
                measure("dormant", monitor) { _ = DispatchSemaphore(value: 0).wait(timeout: .now() + 0.5) }
            }
        case "brief":
            await watchedLoops(1, monitor)[0].run { Monitor.withLabels(["step": "brief"]) { doze(0.06) } }
        case "background":
            Lifecycle.shared.isInBackground = true
            doze(0.4)
            monitor.markLaunched()
        case "launched": monitor.markLaunched()
        case "signpost":
            Thread.detachNewThread { burn(0.3) }
            let interval = monitor.beginInterval("Nap")
            doze(0.2)
            interval.end()
        case "leak":
            say("ready")
            for _ in 0..<300 {
                await Monitor.withLabels(["route": "/export"]) {
                    leak(megabytes: 1)
                    await rest()
                }
            }
        case "swelling":
            for _ in 0..<35 {
                leak(megabytes: 2)
                await rest()
            }
        case "mayflies":
            let recording = try? monitor.record(to: "run.hangar")
            await rest()
            for _ in 0..<50 {
                await withCheckedContinuation { done in Thread.detachNewThread { done.resume(returning: burn(0.01)) } }
            }
            try? recording?.finish()
        default: break
        }
    }
}
