import HangarModel

/// What spindump and hang reports measured of one thread.
///
/// They sample a thread whether it runs or waits. The thread's heading gives its CPU time, and the line in which a stack
/// ends may give its state: `(running)`, `(runnable)`, `(suspended)`, or `(blocked by … App [42] thread 0x1a)`.
struct SampledStates {
    /// False for resource reports and `sample`, which record no states.
    let isMeasured: Bool
    let pid: UInt64?
    /// From the thread's heading, and from the report's.
    let cpuTime: Double?
    let sampledTime: Double?

    private var samples: Double = 0
    private var starvedSamples: Double = 0
    private var pagingSamples: Double = 0
    /// By the id of the thread in this process that blocked it.
    private var blockedSamples: [UInt64: Double] = [:]
    /// By the name of the other process that it waited for.
    private var peerSamples: [String: Double] = [:]

    init(isMeasured: Bool, pid: UInt64?, cpuTime: Double?, sampledTime: Double?) {
        self.isMeasured = isMeasured
        self.pid = pid
        self.cpuTime = cpuTime
        self.sampledTime = sampledTime
    }

    /// The id of the thread that kept this one waiting longest.
    var blocker: UInt64? { blockedSamples.max { ($0.value, $1.key) < ($1.value, $0.key) }?.key }

    /// Nil where the report measured nothing beside each sample's state.
    var measurements: Measurements? {
        var seen = Measurements()
        if isMeasured, let cpuTime, let sampledTime, samples > 0 {
            let starved = min(sampledTime * starvedSamples / samples, max(sampledTime - cpuTime, 0))
            seen.running = cpuTime
            seen.starved = starved
            seen.blocked = max(sampledTime - cpuTime - starved, 0)
        }
        if let sampledTime {
            seen.calls = peerSamples.filter { !$0.key.isEmpty }.sorted { ($1.value, $0.key) < ($0.value, $1.key) }.map {
                Measurements.Call(name: "a wait", target: $0.key, seconds: sampledTime * $0.value / samples)
            }
        }
        if pagingSamples > 0 { seen.pagingShare = pagingSamples / samples }
        return seen == Measurements() ? nil : seen
    }

    /// Counts the samples whose stacks end in a line, and returns their state where the report shows it.
    mutating func state(of count: Double, endingIn line: SampledLine, isInFault: Bool) -> ThreadState? {
        guard isMeasured else { return nil }
        samples += count
        let remark = line.text.cut(atLast: "[0x")?.after ?? []
        if remark.has("(running") { return .running }
        if remark.has("(runnable") || remark.has("(preempted") {
            starvedSamples += count
            return .starved
        }
        if let reason = remark.cut(at: "blocked by ")?.after { return wait(for: reason, count: count) }
        // A thread also runs in the kernel, and its CPU time says more than a frame there.
        if let cpuTime, let sampledTime, cpuTime > sampledTime * 0.9, !remark.has("(suspended") { return .running }
        if isInFault { pagingSamples += count }
        if line.isKernel || remark.has("(suspended") { return .blocked }
        // With no mark on the line, only a thread that hardly ever ran leaves no doubt.
        guard let cpuTime, let sampledTime else { return nil }
        return cpuTime < sampledTime * 0.1 ? .blocked : nil
    }

    /// `reason` is such as `turnstile waiting for App [42] [unique pid 7] thread 0x1a)`.
    private mutating func wait(for reason: Line, count: Double) -> ThreadState {
        let owner = reason.split(separator: UInt8(ascii: "[")).dropFirst().lazy
            .compactMap { $0.prefix { $0 != UInt8(ascii: "]") }.number }.first
        guard let owner else { return reason.has(" owned by") ? .blockedOnLock : .blocked }
        guard pid == nil || owner == pid else {
            let process = reason.cut(at: " for ")?.after ?? reason.cut(at: " by ")?.after
            peerSamples[process?.cut(at: " [")?.before.string ?? "", default: 0] += count
            return .blockedOnNetworkOrIPC
        }
        let thread = reason.cut(atLast: "thread ")?.after.prefix { !$0.isSpace && !"),".utf8.contains($0) }.number
        if let thread { blockedSamples[thread, default: 0] += count }
        return .blockedOnLock
    }
}
