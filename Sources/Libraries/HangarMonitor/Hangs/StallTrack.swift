import CHangarSystem

/// Samples one thread of a stall. For an executor that moves, that is whichever thread runs it.
final class StallTrack {
    private let sampler = Sampler()
    private lazy var holderSampler = Sampler()
    private var whole = StallAccount()
    /// The part outside expected waits, once there has been one.
    private var unexpected: StallAccount?

    private var last: (thread: HangarThread, times: HangarThreadTimes, time: Double)?
    /// Where the last look found the thread blocked.
    private var wait: (sample: Sampler.Sample, stack: StallAccount.Stack)?
    private var lastCall: Sampler.Sample?
    private(set) var isBlocked: Bool = false

    var isParked: Bool { wait?.sample.isParked ?? false }

    func account(withExpectedWaits: Bool) -> StallAccount { withExpectedWaits ? whole : unexpected ?? whole }

    /// The most that the process can have been stopped since the last sample, given how long the thread has run.
    func longestPause(upTo now: Double) -> Double {
        guard let last else { return .infinity }
        let used = hangar_thread_cpu_time(last.thread)
        guard used >= 0 else { return .infinity }
        return max(now - last.time - (used - last.times.running), 0)
    }

    func sample(_ thread: HangarThread?, weight: Double, annotations: Annotations, binaries: inout BinaryList) {
        var moment = StallAccount.Moment(weight: weight, labels: annotations.labels(of: thread))
        if let thread, let last, let wait, last.thread == thread, hangar_thread_cpu_time(thread) == last.times.running {
            // It has not run, so it is where it was. That keeps the cost down when many threads are blocked.
            self.last?.time = uptime()
            moment.isBlocked = true
            moment.stacks = [wait.stack]
        } else {
            wait = nil
            if let thread { look(at: thread, &moment, binaries: &binaries) }
        }
        isBlocked = moment.isBlocked == true
        moment.holder = wait?.sample.lockHolder.flatMap(holderSampler.take).map { binaries.stack(of: $0) }
        if let thread, annotations.isExpectingWait(on: thread) {
            if unexpected == nil { unexpected = whole }
        } else {
            unexpected?.add(moment)
        }
        whole.add(moment)
    }

    /// Fetches the stack that was last asked for, which after one long system call is the only one.
    func finish(at end: Double, binaries: inout BinaryList) {
        guard let last, let sample = sampler.take(last.thread), sample.time ?? .infinity <= end else { return }
        let moment = StallAccount.Moment(weight: 0, isBlocked: false, stacks: [binaries.stack(of: sample)])
        whole.add(moment)
        unexpected?.add(moment)
    }

    private func look(at thread: HangarThread, _ moment: inout StallAccount.Moment, binaries: inout BinaryList) {
        guard let times = HangarThreadTimes(of: thread), let look = sampler.look(at: thread) else { return }
        if let last, last.thread == thread {
            moment.ran = times.running - last.times.running
            moment.starved = times.starved >= 0 ? times.starved - last.times.starved : nil
        }
        last = (thread, times, uptime())
        let samples = look.samples.map(resumed)
        moment.isBlocked = look.isBlocked
        moment.stacks = samples.map { binaries.stack(of: $0) }
        if let sample = samples.last, let stack = moment.stacks.last, sample.state != .running {
            wait = (sample, stack)
        }
    }

    /// A call that was under way when the process was stopped goes on under another name.
    private func resumed(_ sample: Sampler.Sample) -> Sampler.Sample {
        if sample.call?.name == "restart_syscall", let lastCall, lastCall.addresses == sample.addresses {
            return lastCall
        }
        if sample.call != nil { lastCall = sample }
        return sample
    }
}

extension BinaryList {
    fileprivate mutating func stack(of sample: Sampler.Sample) -> StallAccount.Stack {
        StallAccount.Stack(frames: sample.addresses.map { frame(at: $0) }, state: sample.state, call: sample.call)
    }
}
