import CHangarSystem

/// Takes stacks of other threads.
final class Sampler {
    struct Sample {
        /// Innermost first.
        let addresses: [UInt64]
        var state: ReportFile.State
        var call: ReportFile.Call?
        var lockHolder: HangarThread?
        /// Set for a stack of an earlier moment than the look that gave it.
        var time: Double?
        /// Whether it waits as a thread does that has nothing more to do.
        var isParked: Bool = false
    }

    struct Look {
        let isBlocked: Bool
        /// The running stack that an earlier look asked for, and the one that the thread is blocked in; or neither.
        var samples: [Sample] = []
    }

    private let handle: OpaquePointer?
    private var addresses = [UInt64](repeating: 0, count: HangarFrameLimit)

    init(_ handle: OpaquePointer? = hangar_sampler_open()) {
        self.handle = handle
    }

    /// A sampler that a new thread has opened for itself, while a recording is on.
    static func adopt() -> (sampler: Sampler, thread: HangarThread)? {
        var thread: HangarThread = 0
        return hangar_sampler_adopt(&thread).map { (Sampler($0), thread) }
    }

    deinit {
        if let handle { hangar_sampler_close(handle) }
    }

    /// Whether the thread is blocked is known at once. A running thread's stack is only asked for, and comes later.
    func look(at thread: HangarThread) -> Look? {
        guard let handle else { return nil }
        var raw = HangarSample()
        let first = hangar_sampler_take(handle, thread, &addresses, &raw) ? sample(raw) : nil
        var look = Look(isBlocked: raw.isBlocked, samples: first.map { [$0] } ?? [])
        if look.isBlocked, first?.state == .running, hangar_sampler_take(handle, thread, &addresses, &raw) {
            look.samples.append(sample(raw))
        }
        return look
    }

    /// The earliest stack of a look.
    func take(_ thread: HangarThread) -> Sample? { look(at: thread)?.samples.first }

    /// Whether the thread is blocked and, if it stayed so for long enough to be read, where.
    func lookIfBlocked(at thread: HangarThread) -> Look? {
        guard let handle else { return nil }
        var raw = HangarSample()
        let isTaken = hangar_sampler_take_blocked(handle, thread, &addresses, &raw)
        return Look(isBlocked: raw.isBlocked, samples: isTaken ? [sample(raw)] : [])
    }

    /// The stack that the thread last ran in, if that is new. Such a sampler serves one thread, and nothing else.
    func follow(_ thread: HangarThread) -> (addresses: [UInt64], tick: HangarTick)? {
        var tick = HangarTick()
        guard let handle, hangar_sampler_follow(handle, thread, &addresses, &tick) else { return nil }
        return (Array(addresses.prefix(tick.depth)), tick)
    }

    private func sample(_ sample: HangarSample) -> Sample {
        let state: ReportFile.State =
            switch sample.wait {
            case .none: .running
            case .lock: .blockedOnLock
            case .file: .blockedOnFile
            case .networkOrIPC: .blockedOnNetworkOrIPC
            case .sleep: .asleep
            case .other: .blocked
            }
        let (name, target) = (String(cArray: sample.call), String(cArray: sample.target))
        return Sample(
            addresses: Array(addresses.prefix(sample.depth)), state: state,
            call: name.isEmpty ? nil : ReportFile.Call(name: name, target: target.isEmpty ? nil : target),
            lockHolder: sample.lockHolder == 0 ? nil : sample.lockHolder, time: sample.time > 0 ? sample.time : nil,
            isParked: sample.isParked)
    }
}
