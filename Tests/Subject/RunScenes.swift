import Foundation
import HangarLifecycle
import HangarMonitor

@inline(never) func trap(_ numbers: [Int]) -> Int { numbers[3] }

/// It rests for two of the monitor's readings between bursts, and gives up in the end.
@inline(never) func burstUntilCPUReport() {
    let end = now() + 120
    while now() < end, !hasReport(endingIn: "cpu-1.json") {
        burn(0.1)
        doze(1.1)
    }
}

@inline(never) func fill(megabytes: Int) {
    let size = megabytes << 20
    let memory = mmap(nil, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0)
    memset(memory!, 1, size)
    munmap(memory, size)
}

extension Subject {
    static func prepare(_ scene: String) -> Monitor.Configuration {
        if scene == "chained" {
            signal(SIGSEGV) { number in
                _ = write(1, "passed on\n", 10)
                signal(number, SIG_DFL)
            }
        }
        if scene == "exiting" { signal(SIGSEGV) { exit($0) } }
        if scene == "recovering" { signal(SIGSEGV) { _ in } }
        var configuration = Monitor.Configuration()
        configuration.version = ProcessInfo.processInfo.environment["HANGAR_APP_VERSION"] ?? "1.0"
        configuration.installID = ProcessInfo.processInfo.environment["SUBJECT_INSTALL"]
        if scene != "rest" { configuration.cgroupDirectory = URL(fileURLWithPath: "cgroup") }
        configuration.onTrouble = { say("trouble: \($0)") }
        configuration.onMemoryWarning = { say("memory \($0) \($1)") }
        if scene == "heir" { configuration.onPreviousExit = { say("\($0.reason) \($0.basis)") } }
        if scene == "busy" {
            configuration.cpuLimit = 0.1
            configuration.cpuWindow = .seconds(8)
        }
        if scene == "bursts" {
            configuration.cpuLimit = 0.045
            configuration.cpuWindow = .seconds(10)
            configuration.watchesCooperativePool = false
        }
        if scene == "periods" { configuration.summaryInterval = .zero }
        if scene == "periods" || scene == "unwatched" {
            configuration.watchesMainActor = false
            configuration.watchesCooperativePool = false
        }
        prepareServer(scene, &configuration)
        if scene == "unwritable", geteuid() == 0 { precondition(setuid(65534) == 0) }
        return configuration
    }

    /// The test says when by making a file. It gives up in the end, so that a failed test leaves no process.
    static func waitForGo() async {
        say("ready")
        for _ in 0..<300 where access("go", F_OK) != 0 { await rest() }
    }

    @MainActor
    static func playRun(_ scene: String, _ monitor: Monitor) async {
        switch scene {
        case "forever":
            say("ready")
            doze(60)
        case "idle": await waitForGo()
        case "task":
            Lifecycle.shared.isInBackground = true
            _ = Lifecycle.shared.noteTask(named: "upload")
            await waitForGo()
        case "shutdown":
            _ = Lifecycle.shared.events.add { say("\($0)") }
            let period = ShutdownGracePeriod(.milliseconds(10))
            BackgroundTaskRunner(source: period).start("upload") { try await Task.sleep(for: .seconds(60)) }
            await waitForGo()
            await period.shutDown()
        case "recovering":
            await withCheckedContinuation { done in
                Thread.detachNewThread {
                    var none = sigset_t()
                    pthread_sigmask(SIG_SETMASK, &none, nil)
                    raise(SIGSEGV)
                    done.resume()
                }
            }
            await waitForGo()
        case "crash", "chained", "exiting": crash()
        case "overflow": say("\(descend(0))")
        case "trap": say("\(trap([]))")
        case "threads":
            let start = now() + 0.05
            for _ in 0..<4 {
                Thread.detachNewThread {
                    while now() < start {}
                    crash()
                }
            }
            await waitForGo()
        case "busy": await Task.detached { burn(1.5) }.value
        case "bursts": await Task.detached { burstUntilCPUReport() }.value
        case "spin": await Task.detached { burn(30) }.value
        case "shrink":
            // From here on no file can grow, as on a disk that has filled.
            var limit = rlimit(rlim_cur: 0, rlim_max: 0)
            #if os(Linux)
                setrlimit(Int32(RLIMIT_FSIZE.rawValue), &limit)
            #else
                setrlimit(RLIMIT_FSIZE, &limit)
            #endif
            doze(0.3)
        case "unwritable": doze(0.3)
        case "release":
            doze(0.3)
            await rest()
            if ProcessInfo.processInfo.environment["HANGAR_APP_VERSION"] == "2.0" { readSlowPipe() }
            try? await Task.sleep(for: .seconds(2))
        case "periods":
            fill(megabytes: 100)
            monitor.signpost("Filled")
            await waitForGo()
        case "metrics":
            let scroll = monitor.beginAnimation("Feed", isScroll: true)
            for frame in [0, 1, 2, 5, 6, 7, 8, 9, 10] { scroll.addFrame(at: Double(frame) * 0.01, interval: 0.01) }
            scroll.end()
            let sync = monitor.beginInterval("Sync")
            burn(0.02)
            sync.end()
            _ = monitor.beginInterval("Sync")
            monitor.markLaunched()
            Lifecycle.shared.isInBackground = true
            Lifecycle.shared.isInBackground = false
            await rest()
            for _ in 0..<2 { monitor.markResumed() }
        default: break
        }
    }
}
