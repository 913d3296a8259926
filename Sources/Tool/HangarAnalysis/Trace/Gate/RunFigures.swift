import HangarModel

/// A figure of one run, which a gate can compare or limit.
package enum RunFigure: String, CaseIterable, Sendable {
    case hangs, hangTime, longestHang
    /// Milliseconds of lateness for each second.
    case hitchRate
    case updates
    /// Updates that changed nothing, and checks that ended without one. Only the monitor knows them.
    case wastedUpdates
    /// All the time that has stacks, in the unit of the run's samples.
    case time

    var isOfHangs: Bool { [.hangs, .hangTime, .longestHang].contains(self) }
}

/// The figures that a run has. One that was not recorded is absent, which is not zero.
package struct RunFigures: Sendable {
    package internal(set) var values: [RunFigure: Double] = [:]
    let isWhole: Bool
    /// Whether the monitor watched only a part of the run, so that it may have had more hangs than these.
    let isPartlyWatched: Bool
    let failure: Recording.Failure?

    package init(_ recording: Recording) {
        isWhole = recording.isWhole
        isPartlyWatched = recording.setup.watchedSeconds != nil
        failure = recording.setup.failure
        if recording.table(of: .hangs) != nil {
            values[.hangs] = Double(recording.hangs.count)
            values[.hangTime] = recording.hangs.elapsed
            values[.longestHang] = recording.hangs.map(\.span.duration.seconds).max() ?? 0
        }
        values[.hitchRate] = recording.hitchRatio.map { $0 * 1000 }
        // Instruments leaves SwiftUI's tables empty where it could not fill them.
        if !recording.updates.isEmpty { values[.updates] = Double(recording.updates.count) }
        if !recording.updates.isEmpty, recording.context.source == .monitor {
            values[.wastedUpdates] = Double(recording.updates.count(where: \.isUnnecessary) + recording.checks.count)
        }
    }
}

extension Recording {
    /// Seconds of lateness for each second of animation or, where that is not known, of the recording.
    package var hitchRatio: Double? {
        let late: Double = hitches.reduce(0) { $0 + $1.span.duration.seconds }
        if let animated = setup.animatedSeconds { return late / animated }
        guard table(of: .hitches)?.isWhole == true else { return nil }
        return setup.duration.map { late / $0 }
    }
}
