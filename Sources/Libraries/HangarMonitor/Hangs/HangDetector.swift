import CHangarSystem

// The monitor's thread looks at each watched thing many times a second. When one has not answered for a while, its
// stacks are sampled until it does. Only then is it known whether the stall was a hang, a wait that the app expected,
// or the whole process having been stopped.

/// Follows one pulse from look to look, and says when there is a hang to write.
struct HangDetector {
    struct Hang {
        /// The same for each account of one hang.
        let number: Int
        var event: ReportFile.Event
        /// What it adds to the hang rate.
        var counted: Range<Double>?
    }

    enum News {
        case hang(Hang)
        /// The stall of this number, which was written as going on, is no hang after all.
        case withdrawn(Int)
    }

    /// What a look needs beside the pulse.
    struct Look {
        let now: Double
        let process: ProcessView
        let isInBackground: Bool
        /// Set once the monitor is stopping, which ends a stall that is still going on.
        let stoppedAt: Double?
    }

    /// A hang that goes on is first written at this length.
    private static let firstAccount: Double = 0.5

    let pulse: any Pulse
    /// The earliest moment at which a hang that is yet to be reported may have begun.
    private(set) var waitingSince: Double?
    private(set) var isClosed: Bool = false
    let countsInRate: Bool
    private let cadence: Cadence
    private var stall: StallSampler?
    private var pauses = Pauses()
    /// Zero until the stall has been written.
    private var number: Int = 0
    private var nextAccount: Double = Self.firstAccount
    /// Up to when a main thread was parked for good, which is part of no later hang.
    private var parkedUntil: Double = -.infinity
    private var isParkedForGood: Bool = false

    init(_ pulse: any Pulse, cadence: Cadence, countsInRate: Bool = true) {
        self.pulse = pulse
        self.cadence = cadence
        self.countsInRate = countsInRate
    }

    /// New detectors for the blocked tasks that the last look at the pool found.
    var blockedTaskDetectors: [HangDetector] {
        (pulse as? PoolPulse)?.newPulses.map { HangDetector($0, cadence: cadence, countsInRate: countsInRate) } ?? []
    }

    /// How soon it wants the next look.
    var rest: Double {
        guard let stall, !stall.seen.isParkedNow || pulse.context.keepsWorkWaiting else { return cadence.interval }
        return min(max(stall.gap, cadence.samplingInterval), cadence.interval)
    }

    /// The watcher may only have been kept waiting by the very thread that hangs, as by a long `fork`.
    mutating func paused(_ stretch: Range<Double>) {
        let length = min(stretch.length, stall?.longestPause(upTo: stretch.upperBound) ?? .infinity)
        pauses.add(stretch.upperBound - length..<stretch.upperBound)
    }

    /// `numbering` is the last number that any detector gave a hang.
    mutating func step(_ look: Look, numbering: inout Int) -> [News] {
        let beat = pulse.read(at: min(look.stoppedAt ?? look.now, look.now), in: look.process)
        var news: [News?] = []
        if let (span, context) = beat.ended {
            news.append(
                finish(span.clamped(to: parkedUntil..<Double.infinity), context, wasAnswered: true, look, &numbering))
        }
        if isParkedForGood { restartIfNeeded(at: look.now) }
        waitingSince = beat.waitingSince.map { max($0, parkedUntil) }
        pauses.forget(before: waitingSince ?? look.now)
        if let end = beat.closedAt ?? look.stoppedAt {
            isClosed = true
            if let start = waitingSince {
                news.append(finish(min(start, end)..<end, pulse.context, wasAnswered: false, look, &numbering))
            }
        } else if beat.isOverdue, !isParkedForGood, let start = waitingSince {
            news.append(follow(min(start, look.now)..<look.now, look, &numbering))
        }
        return news.compactMap(\.self)
    }

    /// A thread that is parked for good is no longer sampled. Its hang begins when work begins to wait for it.
    private mutating func restartIfNeeded(at now: Double) {
        parkedUntil = now - cadence.interval / 2
        isParkedForGood = !pulse.context.keepsWorkWaiting
    }

    private mutating func follow(_ span: Range<Double>, _ look: Look, _ numbering: inout Int) -> News? {
        let length = pauses.length(of: span)
        let stall = stall ?? StallSampler(isOfManyThreads: pulse.place == .pool, isInBackground: look.isInBackground)
        self.stall = stall
        if stall.isDue(atLength: length) {
            stall.sample(pulse.threads(in: look.process), atLength: length, annotations: look.process.annotations)
        }
        guard length >= max(Self.firstAccount, cadence.threshold) else { return nil }
        guard !HangExemption.applies(to: stall.seen, pulse.context, wasAnswered: false) else {
            if pulse.place == .main, length >= HangExemption.parkedForGoodAfter {
                isParkedForGood = true
                parkedUntil = look.now
                self.stall = nil
            }
            return withdraw()
        }
        guard length >= nextAccount else { return nil }
        nextAccount = length + min(max(length / 10, 0.5), 10)
        var hang = account(span, look, &numbering)
        hang.event.isOngoing = true
        hang.counted = nil
        return .hang(hang)
    }

    private mutating func finish(
        _ span: Range<Double>, _ context: StallContext, wasAnswered: Bool, _ look: Look, _ numbering: inout Int
    )
        -> News?
    {
        defer {
            stall = nil
            isParkedForGood = false
            number = 0
            nextAccount = Self.firstAccount
        }
        let length = pauses.length(of: span)
        let seen = stall?.seen ?? HangExemption.Seen(length: length, hasThread: false)
        guard length >= cadence.shortestStall, !HangExemption.applies(to: seen, context, wasAnswered: wasAnswered)
        else {
            return withdraw()
        }
        stall?.finish(at: span.upperBound)
        return .hang(account(span, look, &numbering))
    }

    private mutating func withdraw() -> News? {
        guard number != 0 else { return nil }
        defer { number = 0 }
        nextAccount = Self.firstAccount
        return .withdrawn(number)
    }

    private mutating func account(_ span: Range<Double>, _ look: Look, _ numbering: inout Int) -> Hang {
        if number == 0 {
            numbering += 1
            number = numbering
        }
        let waits = look.process.annotations.expectedWaits(during: span, on: stall?.threads ?? [])
        let whole = pauses.length(of: span)
        let unexpected = waits.parts.reduce(whole) { $0 - pauses.length(of: $1) }
        // Where the rest is a hang by itself, only the rest is reported, so that the wait is not taken for its cause.
        let reason = unexpected < cadence.shortestStall ? waits.reason : nil
        let duration = reason == nil ? unexpected : whole
        var event =
            stall?.event(duration: duration, withExpectedWaits: reason != nil)
            ?? ReportFile.Event(kind: .hang, duration: duration)
        let isSetApart = !countsInRate || (stall?.isInBackground ?? look.isInBackground)
        event.kind = isSetApart ? .backgroundHang : .hang
        event.watched = pulse.name
        event.place = pulse.place
        event.expected = reason
        let isFault = reason == nil && duration >= Cadence.countedLength
        let lane = pulse.place == .main ? .main : stall?.threads.min().map(Lane.thread)
        if isFault, lane != nil || pulse.place != .pool {
            RecordingSession.add(.hang(lane, span.lowerBound..<span.lowerBound + duration))
        }
        let isCounted = isFault && !isSetApart
        return Hang(
            number: number, event: event, counted: isCounted ? span.upperBound - duration..<span.upperBound : nil)
    }
}
