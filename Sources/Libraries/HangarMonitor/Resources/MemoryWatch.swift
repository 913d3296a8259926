import CHangarSystem
import HangarLifecycle
import HangarPlatform

/// Follows the footprint, and holds it against its limit: the cgroups' on Linux, and the process's own elsewhere.
final class MemoryWatch: Sendable {
    private struct State {
        var trend = MemoryTrend(start: uptime())
        var use: Cgroups.Use?
        var highShare: Double?
    }

    /// A warning is over once the share has fallen this far below the level.
    private static let margin: Double = 0.05

    private let cgroups: Cgroups?
    private let level: Double
    private let handler: @Sendable (UInt64, UInt64) -> Void
    private let state = Locked<State>(State())

    init(_ configuration: Monitor.Configuration, lifecycle: Lifecycle) {
        cgroups = Cgroups(folder: configuration.cgroupDirectory?.path)
        level = configuration.memoryWarningLevel
        handler = { footprint, limit in
            lifecycle.noteMemoryPressure()
            configuration.onMemoryWarning?(footprint, limit)
        }
    }

    var kills: RunState.Kills? { cgroups?.kills }

    /// The share of the limit in use, from when it passes the level until it has fallen clearly below it.
    var highShare: Double? { state.with { $0.highShare } }

    /// The footprint in bytes, at the last reading.
    var footprint: UInt64 { state.with { $0.trend.footprint } }

    var growth: FootprintGrowth? { state.with { $0.trend.growth } }

    var track: [FootprintTrack.Point] { state.with { $0.trend.track.points } }

    /// Reads the footprint. Returns an event if that shows steady growth.
    func follow(at now: Double, labels: Set<String>) -> ReportFile.Event? {
        let footprint = hangar_process_footprint()
        guard footprint > 0 else { return nil }
        return state.with { state in
            let room = state.use.map { $0.limit - min($0.footprint, $0.limit) }
            let growth = state.trend.add(footprint, at: now, labels: labels, room: room)
            return growth.map { ReportFile.Event(kind: .growth, growth: $0) }
        }
    }

    func checkLimit() {
        let use = cgroups.map { $0.use(exactFrom: min(level - Self.margin, 0.5)) } ?? Self.ownUse
        let isNew = state.with { state in
            let wasHigh = state.highShare != nil
            state.use = use
            let threshold = wasHigh ? level - Self.margin : level
            state.highShare = use.flatMap { $0.share >= threshold ? $0.share : nil }
            return !wasHigh && state.highShare != nil
        }
        if isNew, let use { DispatchQueue.global().async { [handler] in handler(use.footprint, use.limit) } }
    }

    private static var ownUse: Cgroups.Use? {
        let use = hangar_process_use()
        return use.footprintLimit > 0 ? Cgroups.Use(footprint: use.footprint, limit: use.footprintLimit) : nil
    }
}
