import Testing

@testable import HangarMonitor

@Suite struct DecisionTests {
    @Test(arguments: [0, 0.01, 0.033, 0.065]) func aStallIsMeasuredWhereverItFallsBetweenPings(start: Double) {
        var heartbeat = Heartbeat(at: 0, interval: Cadence().interval)
        heartbeat.pinged(at: Cadence().interval)
        #expect(abs((heartbeat.answered(at: start + 0.3)?.length ?? 0) - 0.3) <= 0.034)
    }

    @Test func onlyThePartOfAPauseInsideAStallIsTakenOut() {
        var pauses = Pauses()
        pauses.add(1..<816)
        #expect(pauses.length(of: 0..<815) == 1)
        #expect(pauses.length(of: 0..<818) == 3)
    }

    @Test func aSignpostsNameAndCategoryAreCutShort() {
        var summary = Summary(date: 0)
        let kept = String(repeating: "x", count: 200)
        for tail in ["a", "b"] { summary.changeSignpost(category: kept + tail, name: kept + tail) { $0.count += 1 } }
        #expect(summary.signposts.mapValues { $0.mapValues(\.count) } == [kept: [kept: 2]])
    }

    @Test func hangsThatOverlapCountOnce() {
        var episodes = HangEpisodes()
        for hang in [1.0..<2, 3..<4, 1.5..<3.5, 6..<7] { episodes.add(hang) }
        #expect(episodes.take(endedBefore: 6.5) == [3])
        episodes.add(6.5..<8)
        #expect(episodes.take(endedBefore: 9) == [2])
    }

    @Test func aSummaryHasNoMoreHangTimeThanForegroundTime() throws {
        var summary = Summary(date: 0, foregroundTime: 100.6, hangs: Summary.Durations())
        for length in [100.6, 50] { summary.addHang(length) }
        #expect(try (99...100.6).contains(#require(summary.hangs).seconds))
    }

    @Test(arguments: [
        (length: 3.0, isNeeded: false, wasAnswered: false, isExcused: true), (3, true, false, false),
        (3, false, true, false),
        (3600, false, true, true), (3600, true, true, false),
    ])
    func aParkedMainThreadIsExcusedUnlessItWasNeeded(length: Double, isNeeded: Bool, wasAnswered: Bool, isExcused: Bool)
    {
        let seen = HangExemption.Seen(length: length, blocked: length, parked: length)
        #expect(
            HangExemption.applies(to: seen, StallContext(keepsWorkWaiting: isNeeded), wasAnswered: wasAnswered)
                == isExcused
        )
    }

    @Test(arguments: [(0.0001, 1, true), (0.02, 1, false), (0.0001, 5, false)])
    func aWaitIsIdleOnlyIfPingsEndItAtOnce(delay: Double, blocksEach: Int64, isIdle: Bool) {
        var site = IdleSite()
        for round in Int64(0)..<5 {
            site.willPing(IdleSite.Sighting(site: [7], blocks: round * blocksEach))
            site.answered(after: delay, at: 1)
        }
        #expect(site.isIdle(at: [7], now: 2) == isIdle)
        #expect(!site.isIdle(at: [8], now: 2))
        #expect(!site.isIdle(at: [7], now: 62))
    }

    @Test func aThreadThatIsBlockedByOneTaskAfterAnotherHasNoLongStreak() {
        var tasks = BlockedTasks()
        let look = { (task: UInt32, isBlocked: Bool, moment: Double) in
            tasks.look([1: BlockedTasks.Sighting(task: task, isBlocked: isBlocked)], moment: moment)
        }
        #expect(look(5, true, 0).isEmpty)
        #expect(look(5, false, 1).isEmpty)
        #expect(look(5, true, 2).isEmpty)
        #expect(look(6, true, 3) == [1: 0..<3])
    }

    @Test func aHangThatAKillCutShortCountsOnlyWhereNoOtherDid() throws {
        var run = RunState(id: "a", origin: ReportFile.Origin(platform: "Linux", osVersion: "6"), date: 110)
        run.summary = Summary(date: 0, foregroundTime: 110, hangs: Summary.Durations())
        run.summary?.addHang(6)
        run.unsettledHangs = [100..<106]
        let summary = run.lastSummary(endingAt: 112, hang: 102..<110)
        #expect(summary.hangs?.seconds == 10)
        #expect(summary.foregroundTime == 112)
    }

    @Test func aWatchCanBeStoppedFromItsOwnClosure() {
        let own = Locked<Pinger?>(nil)
        let pinger = Pinger { _ in own.with { $0.take() }?.closeAndWait() }
        own.with { $0 = pinger }
        pinger.ping()
        #expect(own.with { $0 == nil })
        #expect(pinger.closedAt != nil)
    }

    @Test func anIdleRunIsWrittenOnceAMinute() {
        var checkpoints = Checkpoints(start: 0)
        let written = (0..<200).filter { checkpoints.isDue(at: Double($0), work: 0, Checkpoints.Facts()) }
        #expect(written == [0, 60, 120, 180])
    }

    @Test func anExitNeedsEvidence() {
        var run = RunState(id: "a", origin: ReportFile.Origin(platform: "Linux", osVersion: "6"))
        run.kills = RunState.Kills(counter: "one", count: 2)
        let reason = { ReportFile.Exit(of: run, signal: $0, hang: $1, kills: $2).reason }
        #expect(reason(nil, nil, run.kills) == "unknown")
        #expect(reason(nil, nil, RunState.Kills(counter: "other", count: 3)) == "unknown")
        #expect(reason(nil, 4, RunState.Kills(counter: "one", count: 3)) == "memoryLimit")
        #expect(reason("SIGTERM", nil, nil) == "normal")
        #expect(reason("SIGTERM", 4, nil) == "watchdog")
        #expect(reason("SIGBUS", 4, nil) == "badAccess")
        run.cpuTime = 9.5
        run.cpuTimeLimit = 10
        #expect(ReportFile.Exit(of: run, signal: nil, hang: 4, kills: nil).reason == "cpuLimit")
    }
}
