// A program with known shares of running, sleeping and waiting, for `hangar record`. It links nothing of Hangar's.
// It is built with plain `swiftc -O`, so it has no frame pointers.
import Foundation

/// The seconds that each function really took, which it prints as it ends.
nonisolated(unsafe) var spent: [String: Double] = [:]
nonisolated(unsafe) var sink: UInt64 = 0
nonisolated(unsafe) let mutex: UnsafeMutablePointer<pthread_mutex_t> = .allocate(capacity: 1)
let asked = DispatchSemaphore(value: 0)
let taken = DispatchSemaphore(value: 0)

func seconds(on clock: clockid_t = CLOCK_MONOTONIC) -> Double {
    var time = timespec()
    clock_gettime(clock, &time)
    return Double(time.tv_sec) + Double(time.tv_nsec) / 1e9
}

@inline(__always) func timed(_ name: String, _ body: () -> Void) {
    let start = seconds()
    body()
    spent[name, default: 0] += seconds() - start
}

@inline(__always) func churn(_ steps: Int, seed: UInt64) {
    var value = sink | seed
    for _ in 0..<steps { value = (value ^ value >> 13) &* 0x9e37_79b9_7f4a_7c15 &+ seed }
    sink = value
}

@inline(never) func spin() {
    timed("spin()") {
        let end = seconds() + 0.1
        while seconds() < end { churn(20_000, seed: 1) }
    }
}

@inline(never) func nap() { timed("nap()") { usleep(60_000) } }

@inline(never) func contend() {
    timed("contend()") {
        asked.signal()
        taken.wait()
        pthread_mutex_lock(mutex)
        pthread_mutex_unlock(mutex)
    }
}

func startLockHolder() {
    pthread_mutex_init(mutex, nil)
    Thread.detachNewThread {
        while true {
            asked.wait()
            pthread_mutex_lock(mutex)
            taken.signal()
            usleep(40_000)
            pthread_mutex_unlock(mutex)
        }
    }
}

@inline(never) func inner() async {
    await Task.yield()
    spin()
    nap()
    contend()
    sink += 1
}

@inline(never) func middle() async {
    await inner()
    sink += 2
}

@inline(never) func outer(rounds: Int) async {
    for _ in 0..<rounds { await middle() }
}

@inline(never) func parse(_ steps: Int) { churn(steps, seed: 3) }
@inline(never) func render(_ steps: Int) { churn(steps, seed: 5) }

/// Waits in `epoll_wait` between bursts of work, and counts the waits that ended early or late.
@inline(never) func serve(rounds: Int) {
    let poller = epoll_create1(0)
    var event = epoll_event()
    for round in 0..<rounds {
        churn(50_000, seed: 7)
        let limit: Int32 = round % 100 == 0 ? 50 : 1
        let start = seconds()
        let result = epoll_wait(poller, &event, 1, limit)
        spent["interrupted", default: 0] += result < 0 || seconds() - start < Double(limit) / 1000 ? 1 : 0
        spent["late", default: 0] += seconds() - start - Double(limit) / 1000
    }
}

/// The semaphore's `wait` has neither call frame information nor a frame record.
@inline(never) func awaitSignal() { timed("awaitSignal()") { _ = asked.wait(timeout: .now() + 0.5) } }

@main enum Planted {
    static func main() async {
        let words = ProcessInfo.processInfo.arguments
        let count = Int(words[2]) ?? 0
        switch words[1] {
        case "plain":
            startLockHolder()
            plain(rounds: count)
        case "async":
            startLockHolder()
            await Task.detached { await outer(rounds: count) }.value
        case "work":
            // `count` is the percentage of its usual work that `parse` does.
            timed("all") {
                for _ in 0..<10 {
                    parse(count * 300_000)
                    render(100 * 300_000)
                }
            }
        case "semaphore": awaitSignal()
        case "serve": serve(rounds: count)
        default: idle(threads: count)
        }
        print(String(decoding: (try? JSONEncoder().encode(spent)) ?? Data(), as: UTF8.self))
    }

    @inline(never) static func plain(rounds: Int) {
        for _ in 0..<rounds {
            spin()
            nap()
            contend()
        }
    }

    /// Runs beside so many idle threads, until its input ends.
    @inline(never) static func idle(threads: Int) {
        for _ in 0..<threads { Thread.detachNewThread { asked.wait() } }
        Thread.detachNewThread { while true { spin() } }
        _ = readLine()
        exit(0)
    }
}
