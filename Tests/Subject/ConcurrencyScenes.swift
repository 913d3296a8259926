import Foundation
import HangarMonitor

@inline(never) func outer() async {
    await middle()
    say("")
}

@inline(never) func middle() async {
    await inner()
    say("")
}

@inline(never) func inner() async {
    await Task.yield()
    compute(0.4)
    doze(0.4)
    say("")
}

@inline(never) func waitForSemaphore(_ seconds: Double) {
    _ = DispatchSemaphore(value: 0).wait(timeout: .now() + seconds)
}

@inline(never) func giveUp() { fatalError("no \"cart\" 7") }

@inline(never) func insist() { try! { throw CancellationError() }() }

@inline(never) func demand(_ count: Int) { precondition(count > 0, "count is \(count)") }

private actor Ledger {
    func audit() { compute(0.5) }

    func nap() { doze(0.5) }
}

extension Subject {
    @MainActor
    static func playConcurrency(_ scene: String, _ monitor: Monitor) async {
        let cores = ProcessInfo.processInfo.activeProcessorCount
        switch scene {
        case "semaphore":
            let bystander = Task.detached {
                await Monitor.withLabels(["route": "/health"]) { try? await Task.sleep(for: .seconds(1)) }
            }
            await Task.detached {
                await Monitor.withLabels(["route": "/export"]) {
                    await Task.yield()
                    waitForSemaphore(0.6)
                }
            }.value
            await bystander.value
        case "pool":
            let tasks = (0..<cores).map { number in Task.detached { number == 0 ? compute(1) : doze(1) } }
            for task in tasks { await task.value }
        case "beside":
            let held = Task.detached(priority: .low) { waitForSemaphore(2) }
            try? await Task.sleep(for: .milliseconds(700))
            await Task.detached { doze(0.5) }.value
            await held.value
        case "heldTask":
            Task.detached { waitForSemaphore(60) }
            await waitForGo()
        case "succession":
            await Task.detached { for _ in 0..<60 { await Task.detached { doze(0.02) }.value } }.value
        case "healthy":
            await withTaskGroup { group in
                for _ in 0..<cores {
                    group.addTask {
                        for _ in 0..<100 {
                            doze(0.002)
                            try? await Task.sleep(for: .milliseconds(8))
                        }
                    }
                }
            }
        case "taskOnMutex": await Task.detached { waitForLock(withPthreadMutex) }.value
        case "taskOnPipe": await Task.detached { readSlowPipe() }.value
        case "corruptStack": hangOnCorruptStack()
        case "corruptChain":
            for link in BrokenLink.allCases {
                await Task.detached {
                    await Monitor.withLabels(["link": link.rawValue]) { await awaitCorruptChain(link) }
                }.value
                await rest()
            }
        case "awaiting": await Task.detached { await outer() }.value
        case "actor":
            let ledger = Ledger()
            monitor.watch(ledger)
            await rest()
            await Task.detached { await ledger.audit() }.value
            await rest()
            await Task.detached { await ledger.nap() }.value
        case "taskOverflow": say("\(await Task.detached { descend(0) }.value)")
        case "threadOverflow":
            Thread.detachNewThread { say("\(descend(0))") }
            await waitForGo()
        case "fatalError": giveUp()
        case "try": insist()
        case "precondition": demand(0)
        default: break
        }
    }
}
