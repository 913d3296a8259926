import HangarModel

/// Something in a release's payloads that makes one of its figures misleading.
package enum Caveat: Equatable, Sendable {
    /// Hangs past `Metrics.longestCounted`, and their share of the hang time.
    case veryLongHangs(count: UInt64, share: Double)
    /// Payloads with more hang time than foreground time.
    case impossibleHangTime(payloads: UInt64)
    /// Exits, other than normal ones, in payloads that give no foreground time.
    case untimedExits(count: UInt64)
    /// States of OS 27 reports, which stand in for their days in a question about their label.
    case states(count: UInt64)
    /// Sentry's sessions, which stand in for metric payloads.
    case sessions

    /// Below this share of the hang time, very long hangs move the mean too little to speak of.
    private static let leastShare: Double = 0.1

    static func all(in sums: SeriesSums) -> [Caveat] {
        var caveats: [Caveat] = []
        if let long = sums[.metric(.hangDuration)]?.part(above: Metrics.longestCounted),
            let time = sums[.metric(.hangDuration)]?.part(above: Metrics.shortestHang.nextDown).sum,
            long.sum.share(of: time) >= leastShare
        {
            caveats.append(.veryLongHangs(count: long.count, share: long.sum.share(of: time)))
        }
        if let payloads = sums[.metric(.hangRate)]?.part(above: 3600).count, payloads > 0 {
            caveats.append(.impossibleHangTime(payloads: payloads))
        }
        if let states = sums[.states]?.count { caveats.append(.states(count: states)) }
        var untimed: UInt64 = 0
        for side in Visibility.allCases {
            for reason in ExitReason.allCases where reason != .normal {
                untimed.add(saturating: sums[.exits(side, reason, isTimed: false)]?.count ?? 0)
            }
        }
        return caveats + (untimed > 0 ? [.untimedExits(count: untimed)] : [])
    }
}
