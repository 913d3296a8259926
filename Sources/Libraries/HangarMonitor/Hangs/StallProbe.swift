import CHangarSystem
import HangarPlatform

/// Finds the main actor's longest stall during a test. It looks far more often than a monitor can afford to.
package final class StallProbe: Sendable {
    package struct Finding: Sendable {
        package var seconds: Double = 0
        /// The part in which the thread was ready, and the machine had no CPU for it.
        package var starved: Double = 0
        /// Addresses, innermost first, and the seconds spent in each.
        package var stacks: [[UInt64]: Double] = [:]
    }

    private static let interval: Double = 0.002

    private let pinger: Pinger = .ofMainQueue()
    private let longest = Locked<Finding>(Finding())
    private let isStarted = Locked<Bool>(false)
    private let end = Locked<Double?>(nil)
    private let wakeUp = WakeUpSignal()
    private let finished = DispatchGroup()

    package init() {
        let start = uptime()
        pinger.ping()
        let hasThread = OwnThread.start(named: "hangar.probe", in: finished) { [self] in run(from: start) }
        isStarted.with { $0 = hasThread }
    }

    /// Nil if the system had no thread for the probe, so that nothing was watched.
    package func finish() -> Finding? {
        guard isStarted.with({ $0 }) else { return nil }
        end.with { $0 = uptime() }
        wakeUp.signalForGood()
        finished.wait()
        return longest.with { $0 }
    }

    private func run(from first: Double) {
        let sampler = Sampler()
        var stall = Finding()
        var start = first
        var sampledUpTo = first
        var last: (thread: HangarThread, starved: Double)?
        while true {
            wakeUp.wait(Self.interval)
            let stop = end.with { $0 }
            let now = stop ?? uptime()
            let thread = hangar_thread_of_main_queue()
            if let times = HangarThreadTimes(of: thread) {
                if let last, last.thread == thread { stall.starved += max(times.starved - last.starved, 0) }
                last = (thread, times.starved)
                if stop == nil, let sample = sampler.take(thread) {
                    stall.stacks[sample.addresses, default: 0] += now - sampledUpTo
                    sampledUpTo = now
                }
            }
            guard let answer = pinger.takeAnswer(by: now) ?? stop else { continue }
            stall.seconds = answer - start
            longest.with { if stall.seconds - stall.starved > $0.seconds - $0.starved { $0 = stall } }
            guard stop == nil else { return }
            stall = Finding()
            start = uptime()
            sampledUpTo = uptime()
            pinger.ping()
        }
    }
}
