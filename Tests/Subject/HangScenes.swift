import Foundation
import HangarMonitor
import Synchronization

extension Subject {
    @MainActor
    static func playHang(_ scene: String, _ monitor: Monitor) async {
        func step(_ name: String, _ body: () -> Void) async {
            measure(name, monitor, body)
            await rest()
        }
        switch scene {
        case "stalls":
            await step("compute") { compute(0.3) }
            await step("short") { doze(0.2) }
            await step("sleep") { doze(0.3) }
            await step("mixed") { alternate(0.8) }
            await step("borrowed") { relabel(monitor, 0.3) }
        case "waits":
            await step("pipe") { readSlowPipe() }
            await step("socket") { readSlowSocket() }
            await step("file") { waitForFileLock() }
            let lock = NSLock()
            let mutex = Mutex(0)
            await step("NSLock") { waitForLock { body in lock.withLock(body) } }
            await step("Mutex") { waitForLock { body in mutex.withLock { _ in body() } } }
            await step("pthread") { waitForLock(withPthreadMutex) }
        case "expected":
            await step("prompt") { monitor.expectingWait("Face ID") { doze(0.4) } }
            await step("both") {
                monitor.expectingWait("Paste") { doze(0.6) }
                compute(0.4)
            }
            // Another thread's expected wait excuses nothing here.
            Thread.detachNewThread { monitor.expectingWait("Elsewhere") { doze(0.6) } }
            await step("bystander") { doze(0.4) }
        case "executors": await playExecutors(monitor)
        case "starved": await step("starved") { computeAmongRivals(0.6) }
        case "loader": await step("loader") { computeHoldingLoaderLock() }
        case "unsampled":
            await step("unsampled") {
                computeWithoutSignals(0.5)
                doze(0.2)
            }
        case "stopped":
            let animation = monitor.beginAnimation("Spinner")
            await step("stopped") {
                animation.addFrame(at: now(), interval: 0.016)
                doze(0.3)
                say("ready")
                dozeUntilGo()
                doze(0.1)
                animation.addFrame(at: now(), interval: 0.016)
            }
            say("hitches \(animation.hitchCount)")
        case "ongoing": await step("ongoing") { waitForOwnReport() }
        case "held":
            await step("held") {
                say("ready")
                dozeUntilGo()
            }
        case "frames":
            // One animation is still open at the exit.
            let game = Unmanaged.passRetained(monitor.beginAnimation("Game")).takeUnretainedValue()
            let feed = monitor.beginAnimation("Feed", isScroll: true)
            for frame in 0...100 where frame != 50 { game.addFrame(at: Double(frame) / 50, interval: 1 / 50) }
            for frame in 0...100 where !(7...9).contains(frame) {
                feed.addFrame(at: Double(frame) / 100, interval: 0.01)
            }
            feed.end()
        case "stress": await step("stress") { stress(1.5) }
        default: break
        }
    }

    private static func playExecutors(_ monitor: Monitor) async {
        let queue = DispatchQueue(label: "queue")
        let loop = EventLoop()
        let worker = Worker()
        monitor.watch(queue)
        monitor.watch("loop", schedule: loop.schedule)
        monitor.watch("actor") { work in Task { await worker.run(work) } }
        let pinned = PinnedWorker()
        monitor.watch("executor") { work in Task { await pinned.run(work) } }
        await rest()
        // `sync` moves the queue to a thread that has never answered a ping.
        await withCheckedContinuation { done in
            Thread.detachNewThread { done.resume(returning: queue.sync { measure("queue", monitor) { compute(0.4) } }) }
        }
        await rest()
        await withCheckedContinuation { done in
            loop.schedule { done.resume(returning: measure("loop", monitor) { doze(0.4) }) }
        }
        await rest()
        monitor.stopWatching("loop")
        loop.schedule { Thread.sleep(forTimeInterval: 60) }
        await worker.run { measure("actor", monitor) { doze(0.4) } }
        await rest()
        await pinned.run { measure("executor", monitor) { compute(0.4) } }
        await rest()
        await pinned.run { measure("prompt", monitor) { monitor.expectingWait("Face ID") { doze(0.4) } } }
    }
}

private actor Worker {
    func run(_ work: @Sendable () -> Void) { work() }
}

private actor PinnedWorker {
    private let executor = QueueExecutor()

    nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

    func run(_ work: @Sendable () -> Void) { work() }
}

private final class QueueExecutor: SerialExecutor {
    private let queue = DispatchQueue(label: "pinned")

    func enqueue(_ job: consuming ExecutorJob) {
        let job = UnownedJob(job)
        queue.async { job.runSynchronously(on: self.asUnownedSerialExecutor()) }
    }
}
