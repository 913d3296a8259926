import CHangarSystem

/// Samples the running threads and follows their states, a step at a time, on one thread.
struct Profiler {
    private struct Followed {
        var sampler = Sampler()
        var track: StateTrack
    }

    /// Half the kernel's usual tick, so that each tick's stack is collected before the next comes.
    static let interval: Double = 0.002
    /// Other threads than the main actor's have their states looked at every so many steps.
    private static let stepsPerLook: Int = 5
    private static let stepsPerCensus: Int = 25
    private static let threadLimit: Int = 12
    /// After a longer gap the process was probably stopped, and nothing is known of that time.
    private static let longestGap: Double = 0.5

    private let writer: RecordingWriter
    private let blockedSampler = Sampler()
    private var followed: [HangarThread: Followed] = [:]
    private var mainTrack = StateTrack(.main)
    private var census = ThreadCensus()
    private var steps: Int = 0
    private var lastStep: Double = uptime()

    init(writer: RecordingWriter) {
        self.writer = writer
    }

    mutating func step() {
        let now = uptime()
        let main = hangar_thread_of_main_queue()
        if now - lastStep > Self.longestGap { endStates(at: lastStep) }
        // A thread that lives for a few milliseconds would be gone before the next census.
        while let (sampler, thread) = Sampler.adopt() {
            if followed[thread] == nil {
                followed[thread] = Followed(sampler: sampler, track: StateTrack(.thread(thread)))
            }
        }
        for (thread, entry) in followed {
            guard let (stack, tick) = entry.sampler.follow(thread) else { continue }
            let weight = tick.weight > 0 ? tick.weight : min(now - lastStep, 5 * Self.interval)
            let lane: Lane = tick.isOnMainQueue ? .main : .thread(thread)
            writer.add(.sample(lane, time: tick.time > 0 ? tick.time : now, weight: weight, stack: stack))
        }
        if steps % Self.stepsPerCensus == 0 || main != 0 && followed[main] == nil { choose(besides: main, at: now) }
        // Between its jobs, the main queue of an async `main` has no thread.
        if main == 0 {
            mainTrack.enter(StateTrack.Stretch(state: .asleep), at: now).forEach(writer.add)
        } else {
            Self.look(at: main, with: blockedSampler, &mainTrack, at: now).forEach(writer.add)
        }
        if steps % Self.stepsPerLook == 0 { lookAtThreads(besides: main, at: now) }
        steps += 1
        lastStep = now
    }

    mutating func endStates(at time: Double) {
        mainTrack.enter(nil, at: time).forEach(writer.add)
        for thread in followed.keys { followed[thread]?.track.enter(nil, at: time).forEach(writer.add) }
    }

    /// While a thread runs the main queue, its states go to the main lane and not to its own.
    private mutating func lookAtThreads(besides main: HangarThread, at now: Double) {
        for thread in followed.keys {
            guard var track = followed[thread]?.track else { continue }
            if thread == main {
                track.enter(nil, at: now).forEach(writer.add)
            } else {
                Self.look(at: thread, with: blockedSampler, &track, at: now).forEach(writer.add)
            }
            followed[thread]?.track = track
        }
    }

    private static func look(at thread: HangarThread, with sampler: Sampler, _ track: inout StateTrack, at now: Double)
        -> [RecordingRow]
    {
        guard let times = HangarThreadTimes(of: thread) else { return track.enter(nil, at: now) }
        if track.isUnchanged(thread, times: times) { return track.goOn(at: now) }
        let stretch = sampler.lookIfBlocked(at: thread).map { look in
            look.samples.first.map { StateTrack.Stretch(state: $0.state, call: $0.call, stack: $0.addresses) }
                ?? StateTrack.Stretch(state: look.isBlocked ? .blocked : .running)
        }
        return track.note(thread, times: times, at: now) + track.enter(stretch, at: now)
    }

    private mutating func choose(besides main: HangarThread, at now: Double) {
        let chosen = census.busiest(Self.threadLimit, first: main) { writer.add(.name($0, $1)) }
        for thread in followed.keys where !chosen.contains(thread) {
            var dropped = followed.removeValue(forKey: thread)
            dropped?.track.enter(nil, at: now).forEach(writer.add)
        }
        for thread in chosen where followed[thread] == nil {
            followed[thread] = Followed(track: StateTrack(.thread(thread)))
        }
    }
}
