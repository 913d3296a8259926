import HangarModel

/// Decides whether an ignored cause has grown so much that the team would want to know.
struct IgnoreJudge {
    /// It must be this many times its rate when it was marked, and be shown to be over the second.
    private static let leastGrowth: Double = 3
    private static let leastLow: Double = 2
    private static let tail: Double = 0.005
    private static let daysBefore: Day = 14
    private static let daysAfter: Day = 7

    private let mark: Mark
    private let history: CauseHistory

    init(_ mark: Mark, _ history: CauseHistory) {
        self.mark = mark
        self.history = history
    }

    /// To ignore a function's hangs is not to ignore the crashes that it has begun to cause since.
    private func isOfNewKind(_ after: Baseline, before: Baseline) -> Bool {
        before.reports == 0 && after.observations >= 5 && mark.baseline?.kind != after.kind
    }

    func judge(_ standing: inout Standing) {
        standing.outcome = .ignored
        let all = history.releases
        let known = history.releases(knownTo: mark)
        // A cause that is still being rolled out is held against the releases that have it, or it would grow by itself.
        let having = [known.last { history.reports(in: $0) > 0 } ?? known.last].compactMap(\.self)
        let recent = mark.lastDay.map { history.baseline(in: having, on: $0 - Self.daysBefore + 1...$0) }
        let before = mark.fuller(than: recent.flatMap { $0.reports > 0 ? $0 : nil } ?? history.baseline(in: having))
        standing.before = before

        // It may have grown with either of the two newest releases since the mark, or in all of them in the last days.
        let newest: [Release] = all.dropFirst(known.count).suffix(2).reversed()
        var spans: [(release: Release?, days: ClosedRange<Day>?)] = newest.map { ($0, nil) }
        if let marked = mark.lastDay, let today = history.rollout.lastDay, today > marked {
            spans.append((nil, max(marked + 1, today - Self.daysAfter + 1)...today))
        }
        for (release, days) in spans {
            let releases = release.map { [$0] } ?? all
            let after = history.baseline(in: releases, on: days)
            let use = before.use(of: after)?.upperBound ?? Double(after.days) / Double(max(before.days, 1))
            guard after.observations >= 3, let ratio = before.ratio(of: after, use: use, tail: Self.tail),
                ratio.value >= Self.leastGrowth, ratio.low > Self.leastLow || isOfNewKind(after, before: before)
            else { continue }
            standing.outcome = .grown(
                Standing.Change(release: release, cautious: ratio, before: before, after: after, tail: Self.tail))
            standing.since = release.flatMap(history.rollout.firstDay) ?? days?.lowerBound
            standing.reach = history.reach(in: releases, on: days)
            return
        }
    }
}
