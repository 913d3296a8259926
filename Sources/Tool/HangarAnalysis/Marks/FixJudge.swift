import HangarModel

// Reports also stop when nobody has updated yet. So a fix is judged by a rate: the cause's time or crashes for each hour
// that the fixing release was used, against the same in the releases before it. Older releases are only ever the baseline.

/// Decides whether a fix has worked, and whether it has lasted.
///
/// A cause's rate is its hang time, or its crashes, for each foreground hour. The baseline is the newest earlier
/// release that had it, and those before it with a like rate, up to 30 reports. All of an install's reports are one
/// observation; without ids, one device in a loop can pass for a return. Each end of the interval leaves a chance of
/// 0.5%, since people look every day. Whatever is unsure counts against the verdict:
///
/// | Where | Hangar |
/// |---|---|
/// | Diagnostics come before the hours, or stop while the hours go on | Also measures use by the release's other diagnostics, and takes the figure that is less favourable |
/// | The release is so far on other models or systems than the cause was | Counts its use for that much less |
/// | A side has no metric payloads | Confirms nothing |
/// | The release lacks its symbols | Waits, since the function could be hiding as an address |
/// | The cause has stopped in the older releases too, or had gone before | Does not credit the fix |
/// | A new cause came as this one went | Confirms, and says that it may be the same code under another name |
struct FixJudge {
    /// The chance beyond each end of an interval. It is small because people look every day.
    private static let tail: Double = 0.005
    /// A fix has worked if it leaves this much of the rate at most, and has failed if it is shown to leave more.
    private static let mostLeft: Double = 0.5
    /// After a fix has worked, the cause matters again at this part of its old rate.
    private static let leastReturn: Double = 0.25
    private static let leastObservations: Double = 2
    /// Earlier releases join the baseline until it has this many reports.
    private static let enoughReports: Int = 30

    private let history: CauseHistory
    /// The releases of the baseline, and those that have the fix. Both are oldest first.
    private let earlier: [Release]
    private let later: [Release]
    private let before: Baseline

    init(_ mark: Mark, _ history: CauseHistory, in fleet: FleetHistory) {
        self.history = history
        let later = Self.releases(withFixOf: mark, history, in: fleet.fold.history)
        var earlier: [Release] = []
        for release in history.releases.reversed() where !later.contains(release) && history.reports(in: release) > 0 {
            let pooled = history.baseline(in: earlier)
            // One that had far more of it, before a first fix, would make any second fix look good.
            let isAlike = Self.isRate(history.baseline(in: [release]).rate, near: pooled.rate)
            guard earlier.isEmpty || pooled.reports < Self.enoughReports && isAlike else { break }
            earlier.insert(release, at: 0)
        }
        self.later = later
        self.earlier = earlier
        before = mark.fuller(than: history.baseline(in: earlier))
    }

    private static func isRate(_ rate: Double?, near other: Double?) -> Bool {
        guard let rate, let other else { return false }
        return rate >= other / 1.5 && rate <= other * 1.5
    }

    /// The mark's release and those after it. It need not have come out, or ever come, if its name gives its place. A higher
    /// version that was out before a hotfix lacks the fix.
    private static func releases(withFixOf mark: Mark, _ cause: CauseHistory, in history: ReleaseHistory) -> [Release] {
        let name = mark.release ?? ""
        let all = cause.releases
        let plain: (String) -> Substring = { $0.trimmingPrefix(/[vV](?=\d)/) }
        if let first = all.firstIndex(where: { [$0.name, $0.version ?? ""].map(plain).contains(plain(name)) }) {
            let start = cause.rollout.firstDay(of: all[first]) ?? .min + 1
            return all[first...].filter { cause.rollout.firstDay(of: $0) ?? .max >= start - 1 }
        }
        let known = cause.releases(knownTo: mark)
        guard var awaited = all.first?.owner, plain(name).prefixMatch(of: /\d{1,5}(\.|\+|-|$)/) != nil else {
            return []
        }
        let parts = name.split(separator: "+", maxSplits: 1).map(String.init)
        awaited.version = parts[0]
        awaited.build = parts.dropFirst().first
        var whole = history
        for release in all + [awaited] { whole.note(release, at: nil) }
        let order = ReleaseOrder(whole)
        return all.filter { order.isOlder(awaited, than: $0) && !(known.contains($0) && cause.reports(in: $0) > 0) }
    }

    func judge(_ standing: inout Standing) {
        standing.before = before
        standing.earlierReleases = earlier
        var outcome: Standing.Outcome?
        // The releases since the last verdict, which count together.
        var pool: [Release] = []
        for release in later where !history.lacksSymbols(in: release) {
            if case .confirmed(let fall)? = outcome {
                guard let rise = change(in: [release], seeking: .worse), isBack(rise.cautious, after: fall.ratio) else {
                    continue
                }
                outcome = .returned(rise)
                pool = []
            } else if let still = failure(in: [release]) ?? failure(in: pool + [release]) {
                let hadFallen =
                    still.release == release
                    && change(in: pool, seeking: .better)?.cautious.value ?? 1 < Self.leastReturn
                outcome = outcome ?? (hadFallen ? .returned(still) : .failed(still))
                pool = []
            } else {
                pool.append(release)
                guard let fall = change(in: pool, seeking: .better), hasWorked(fall.cautious), doubt(about: pool) == nil
                else { continue }
                outcome = .confirmed(fall)
                standing.successor = history.successor(in: pool, after: earlier)
            }
        }
        standing.outcome = outcome ?? .waiting(wait(after: pool))
        guard let release = standing.change?.release else { return }
        standing.since = history.rollout.firstDay(of: release)
        standing.reach = history.reach(in: later.drop { $0 != release })
    }

    private func hasWorked(_ ratio: Ratio) -> Bool { ratio.high < 1 && ratio.value <= Self.mostLeft }

    private func hasFailed(_ ratio: Ratio) -> Bool { ratio.low > Self.mostLeft }

    /// Nil unless these releases are shown to have most of the cause still.
    private func failure(in releases: [Release]) -> Standing.Change? {
        change(in: releases, seeking: .worse).flatMap { hasFailed($0.cautious) ? $0 : nil }
    }

    private func isBack(_ ratio: Ratio, after fall: Ratio) -> Bool {
        ratio.value >= max(Self.leastReturn, min(2 * fall.value, Self.mostLeft))
            && ratio.low > max(Self.leastReturn / 2.5, 1.2 * fall.value)
    }

    /// Whatever is unsure about the releases' use is taken against the verdict that is sought.
    private func change(in releases: [Release], seeking verdict: Verdict) -> Standing.Change? {
        guard let first = releases.first, before.observations >= Self.leastObservations else { return nil }
        let after = history.baseline(in: releases)
        // One install in a loop brings no cause back.
        guard verdict == .better || after.observations >= Self.leastObservations,
            let use = use(of: after, in: releases, seeking: verdict),
            let ratio = before.ratio(of: after, use: use, tail: Self.tail)
        else { return nil }
        return Standing.Change(release: first, cautious: ratio, before: before, after: after, tail: Self.tail)
    }

    private func use(of after: Baseline, in releases: [Release], seeking verdict: Verdict) -> Double? {
        let factors = history.mixFactors(from: earlier, to: releases) + [1]
        return before.use(of: after).map {
            verdict == .better ? $0.lowerBound * (factors.min() ?? 1) : $0.upperBound * (factors.max() ?? 1)
        }
    }

    /// Why a fall in these releases is not the fix's doing.
    private func doubt(about releases: [Release]) -> Standing.Wait? {
        guard before.hours > 0, history.baseline(in: releases).hours > 0 else { return .metrics }
        let between = history.releases.drop { $0 != earlier.last }.dropFirst().prefix { !later.contains($0) }
        if let gone = between.first(where: {
            !history.lacksSymbols(in: $0) && change(in: [$0], seeking: .better)?.cautious.high ?? 1 < Self.mostLeft
        }) {
            return .goneBefore(gone)
        }
        if history.lacksDiagnostics(in: releases, after: earlier) { return .diagnostics }
        guard let start = history.rollout.firstDay(of: releases[0]) else { return nil }
        let meanwhile = history.baseline(in: earlier, on: start...(.max))
        let ratio = before.use(of: meanwhile).flatMap {
            before.ratio(of: meanwhile, use: $0.lowerBound, tail: Self.tail)
        }
        return ratio.map { $0.high < Self.mostLeft && $0.value < 0.1 } == true ? .stoppedEverywhere : nil
    }

    private func wait(after pool: [Release]) -> Standing.Wait {
        if history.cause?.label.unnamedIn != nil, let own = earlier.last { return .symbols(own) }
        guard before.observations >= Self.leastObservations else { return .baseline }
        if pool.isEmpty, let unnamed = later.first { return .symbols(unnamed) }
        guard before.hours > 0 else { return .metrics }
        if !pool.isEmpty, let doubt = doubt(about: pool) { return doubt }
        let after = history.baseline(in: pool)
        guard let known = use(of: after, in: pool, seeking: .better) else { return .baseline }

        // As if its rate stayed what it has been so far.
        let enough = sequence(first: max(known, 1e-6) * 1.1) { $0 * 1.1 }.prefix(250).first { use in
            guard let ratio = before.ratio(of: after, use: use, scale: known > 0 ? use / known : 0, tail: Self.tail)
            else { return false }
            return hasWorked(ratio) || hasFailed(ratio)
        }
        let hours = enough.map { ($0 - known) * before.hours }
        return pool.isEmpty
            ? .release(hours: hours) : .use(hours: hours, times: enough.flatMap { known > 0 ? $0 / known : nil })
    }
}
