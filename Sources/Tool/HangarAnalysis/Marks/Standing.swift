import HangarModel

/// A mark, and what the reports have shown since.
package struct Standing: Sendable {
    /// Why a fix is not confirmed yet.
    package enum Wait: Equatable, Sendable {
        /// No report is from that release or a later one. The hours are those that a whole fix would need to show.
        case release(hours: Double?)
        /// This many more foreground hours, where those are known, or this many times the use so far.
        case use(hours: Double?, times: Double?)
        case symbols(Release)
        /// Its metrics still show such events, and it has sent no diagnostic of them.
        case diagnostics
        /// The cause has stopped in the older releases too.
        case stoppedEverywhere
        /// It had gone with this earlier release.
        case goneBefore(Release)
        /// A side has no foreground hours to give it a rate.
        case metrics
        /// There are too few reports from before the fix.
        case baseline
    }

    /// The cause's rate in some release, or since some day, against its rate before.
    package struct Change: Sendable {
        package let release: Release?
        /// With all that is unsure about the use taken against the verdict.
        let cautious: Ratio
        /// By the hours as they are, where there are any. Its interval takes in the cautious one.
        package let ratio: Ratio
        package let after: Baseline

        init(release: Release?, cautious: Ratio, before: Baseline, after: Baseline, tail: Double) {
            let plain =
                before.hours > 0
                ? before.ratio(of: after, use: after.hours / before.hours, tail: tail) ?? cautious : cautious
            self.release = release
            self.cautious = cautious
            self.after = after
            ratio = Ratio(value: plain.value, low: min(plain.low, cautious.low), high: max(plain.high, cautious.high))
        }
    }

    package enum Outcome: Sendable {
        case open
        case waiting(Wait)
        case confirmed(Change)
        /// The release that was to fix it still has most of it.
        case failed(Change)
        case returned(Change)
        case ignored
        /// It is ignored, and has grown severalfold since.
        case grown(Change)
    }

    /// The cause's present id, which symbols may have changed since the mark.
    package let id: String
    package let mark: Mark
    package var outcome: Outcome
    /// Nil where none of its reports is left.
    package var cause: Cause?
    /// What it is held against.
    package var before: Baseline?
    package var earlierReleases: [Release] = []
    var group: Group?
    /// A cause that came as this one went.
    package var successor: Cause?
    /// The reports behind the outcome's change, and the day on which that began.
    var reach = Reach()
    var since: Day?

    package var change: Change? {
        switch outcome {
        case .confirmed(let change), .failed(let change), .returned(let change), .grown(let change): change
        case .open, .waiting, .ignored: nil
        }
    }

    package var state: CauseState {
        switch outcome {
        case .open: .open
        case .waiting: .fixed
        case .confirmed: .confirmed
        case .failed, .returned: .returned
        case .ignored, .grown: .ignored
        }
    }

    /// Whether the status keeps quiet about it.
    package var isMuted: Bool { if case .ignored = outcome { true } else { false } }

    /// Whether it is harm that the team thought it had dealt with.
    var isBadNews: Bool { change != nil && state != .confirmed }
}
