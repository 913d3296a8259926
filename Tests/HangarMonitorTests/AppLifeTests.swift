import HangarLifecycle
import Testing

@testable import HangarMonitor

/// These play the part of iOS and macOS.
@Suite struct AppLifeTests {
    private func exit(on platform: String, inBackground: Bool, tasks: [String] = [], signal: String? = nil) -> String {
        var run = RunState(id: "a", origin: ReportFile.Origin(platform: platform, osVersion: "26"))
        run.isInBackground = inBackground
        run.openTasks = tasks
        return ReportFile.Exit(of: run, signal: signal, hang: nil, kills: nil).reason
    }

    @Test func anAppThatIsEndedWhileSuspendedExitedNormally() {
        #expect(exit(on: "iOS", inBackground: true) == "normal")
        #expect(exit(on: "iOS", inBackground: false) == "unknown")
        #expect(exit(on: "iOS", inBackground: true, tasks: ["upload"]) == "taskTimeout")
        #expect(exit(on: "iOS", inBackground: true, signal: "SIGSEGV") == "badAccess")
        #expect(exit(on: "macOS", inBackground: true) == "unknown")
    }

    @Test(arguments: [true, false]) func aLaunchIsInTheForegroundIfTheSystemSaysSo(hasForegroundRole: Bool) {
        let lifecycle = Lifecycle()
        lifecycle.noteLaunch(readsAsBackground: true, hasForegroundRole: hasForegroundRole)
        #expect(lifecycle.isInBackground == !hasForegroundRole)
        lifecycle.isInBackground = false
        let summaryBuilder = SummaryBuilder(
            lifecycle: lifecycle, memory: MemoryWatch(Monitor.Configuration(), lifecycle: lifecycle))
        summaryBuilder.markLaunched()
        #expect((summaryBuilder.summary.launchTime != nil) == hasForegroundRole)
    }

    @Test func aModalLoopAnswersWhileTheMainQueueWaitsAndASleepingOneLetsTheWatcherSleep() {
        let queued = Locked<[@Sendable () -> Void]>([])
        let pinger = Pinger { work in queued.with { $0.append(work) } }
        let pulse = ExecutorPulse(name: "main", pinger: pinger, cadence: Cadence())
        let process = ProcessView(annotations: Annotations())
        #expect(pulse.read(at: uptime() + 1, in: process).isOverdue)
        #expect(!pulse.allowsSleep(until: WakeUpSignal()))

        pinger.noteTurn(isAsleep: true)
        #expect(pulse.read(at: uptime() + 2, in: process).waitingSince == nil)
        #expect(pulse.allowsSleep(until: WakeUpSignal()))

        pinger.noteTurn(isAsleep: false)
        #expect(pulse.read(at: uptime() + 3, in: process).waitingSince != nil)
        #expect(queued.with { $0.count } == 1)
    }

    @Test func aRunKeepsItsLockOutsideAnAppGroup() {
        let path = "/var/mobile/Containers/Shared/AppGroup/1F/Hangar"
        #expect(
            ReportFolder(path: path, host: Host(platform: "iOS"), home: "/app").runs
                == "/app/Library/.hangar-runs-1F-Hangar")
        #expect(ReportFolder(path: path, host: Host(platform: "Linux"), home: "/app").runs == path + "/.hangar-runs")
    }
}
