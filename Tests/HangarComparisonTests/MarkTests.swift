import HangarAnswers
import HangarModel
import HangarRender
import HangarSimulation
import Testing

@testable import HangarAnalysis

/// Each release has five days of its own unless it says otherwise, and each of its installs an hour a day.
@Suite final class MarkTests {
    private var payloads: [Metrics] = []
    private var events: [Event] = []
    private var marks: [Mark] = []
    private var nextDay = 0

    private var source: GeneratedSource {
        let source = GeneratedSource(payloads: payloads, events: events.map { ($0, 0) })
        source.annotations.marks = marks
        return source
    }

    /// `hangs` are the marked cause's, each of 2 s. Another cause has `others`.
    private func release(
        _ version: String, hangs: Int, others: Int? = nil, installs: Int = 60, device: String = "m", from: Int? = nil,
        senders: Int? = nil
    ) {
        let first = from ?? nextDay
        nextDay = first + 5
        let context = Context(source: .metrickit, release: Release(app: "shop", version: version), device: device)
        let otherHangs = others ?? installs * 3
        for number in 0..<installs * 5 {
            var payload = Metrics(context: context, date: Int64(first + number / installs) * 86_400)
            let seconds = Double(hangs + installs * 3) * 2 / Double(installs * 5) * (0.5 + Double(number * 7 % 11) / 10)
            payload.install = Install(id: "\(device)-\(number % installs)")
            payload.values[.foregroundTime] = 3600
            payload.histograms[.hangDuration] = [Bucket(start: seconds + 1, end: seconds + 1, count: 1)]
            payloads.append(payload)
        }
        for number in 0..<hangs + otherHangs {
            var event = GeneratedApp.hang(in: number < hangs ? 1 : 2, seconds: 2, context: context, build: 1)
            event.install = Install(id: "\(device)-\(number % (number < hangs ? senders ?? installs : installs))")
            event.date = Int64(first + number % 5) * 86_400
            events.append(event)
        }
    }

    private func mark(_ state: String, in release: String? = nil) throws {
        let id = Label(role: .app, binary: "Shop", function: "old1()").causeID
        let items = ["id": [id], "state": [state], "in": [release].compactMap(\.self)]
        marks += try MarkRequest(Parameters(prefix: "") { items[$0] ?? [] }, extent: .brief).answer(from: source)
            .standings.map(\.mark)
    }

    private func standing() throws -> Standing {
        try #require(
            MarksRequest(Parameters(prefix: "") { _ in [] }, extent: .brief).answer(from: source).standings.first)
    }

    private func status() throws -> StatusAnswer {
        try StatusRequest(filter: Filter(), extent: .brief).answer(from: source)
    }

    private func wait() throws -> Standing.Wait? {
        if case .waiting(let wait) = try standing().outcome { wait } else { nil }
    }

    @Test func aFixWaitsForUseAndThenIsConfirmed() throws {
        release("1", hangs: 60)
        try mark("fixed", in: "2")
        guard case .release(let needed?) = try wait() else { throw ExpectationFailedError.unexpected }
        release("2", hangs: 0, installs: 2)
        guard case .use(let more?, _) = try wait() else { throw ExpectationFailedError.unexpected }
        #expect(isClose(more + 10, needed, within: 0.12))

        release("2", hangs: 0, installs: Int(more / 5) + 1)
        #expect(try standing().state == .confirmed)
        #expect(try status().findings.contains { $0.shape == .fixConfirmed })
    }

    @Test func aFixKeepsTheTimeThatAlertsKnowItByUntilItsReleaseChanges() throws {
        release("1", hangs: 60)
        let id = Label(role: .app, binary: "Shop", function: "old1()").causeID
        marks = [Mark(id: id, function: "old1()", intent: .fixed, release: "2", note: "A typo", time: 1000)]
        try mark("fixed", in: "2")
        #expect(try standing().mark.note == nil)
        #expect(try standing().mark.time == 1000)
        try mark("fixed", in: "3")
        #expect(try standing().mark.time > 1000)
    }

    @Test func olderReleasesNeverReopenIt() throws {
        release("1", hangs: 60)
        try mark("fixed", in: "2")
        release("2", hangs: 0)
        release("1.1", hangs: 600)
        #expect(try standing().state == .confirmed)
    }

    @Test func aFixThatDidNothingIsSaidSoUntilALaterReleaseWorks() throws {
        release("1", hangs: 120, installs: 120)
        try mark("fixed", in: "2")
        release("2", hangs: 120, installs: 120)
        #expect(try standing().state == .returned)
        #expect(try status().json.text().contains("Failed fix: hangs in old1() go on in 2."))
        release("3", hangs: 0)
        #expect(try standing().change?.release?.name == "3")
        #expect(try standing().state == .confirmed)
    }

    @Test(arguments: [
        (hangs: 50, senders: 60, isBack: true), (hangs: 3, senders: 60, isBack: false),
        (hangs: 200, senders: 1, isBack: false),
    ])
    func itReturnsOnlyAtARateThatMatters(hangs: Int, senders: Int, isBack: Bool) throws {
        release("1", hangs: 60)
        try mark("fixed", in: "2")
        release("2", hangs: 0)
        release("3", hangs: hangs, senders: senders)
        #expect(try standing().state == (isBack ? .returned : .confirmed))
        #expect(try status().findings.count { $0.shape == .returned } == (isBack ? 1 : 0))
    }

    @Test func aSecondFixIsHeldAgainstWhatTheFirstLeft() throws {
        release("1", hangs: 400)
        release("2", hangs: 20)
        try mark("fixed", in: "3")
        release("3", hangs: 20)
        #expect(try standing().state != .confirmed)
    }

    @Test func aHigherVersionFromBeforeAHotfixIsNoReturn() throws {
        release("2.0", hangs: 60)
        release("2.1", hangs: 60)
        try mark("fixed", in: "2.0.1")
        #expect(try standing().state == .fixed)
        release("2.0.1", hangs: 0)
        #expect(try standing().state == .confirmed)
    }

    @Test func aFixIsNotCreditedWithWhatHadGone() throws {
        release("1", hangs: 60)
        release("2", hangs: 0)
        try mark("fixed", in: "3")
        release("3", hangs: 0)
        #expect(try wait() == .goneBefore(Release(app: "shop", version: "2")))
    }

    @Test func withNoMetricsAnotherCausesRiseConfirmsNothing() throws {
        release("1", hangs: 60)
        try mark("fixed", in: "2")
        release("2", hangs: 60, others: 2000)
        payloads = []
        #expect(try wait() == .metrics)
    }

    @Test func ignoringHangsHidesNoNewCrashes() throws {
        release("1", hangs: 60)
        try mark("ignored")
        release("2", hangs: 60)
        for payload in payloads.suffix(40) {
            var crash = GeneratedApp.crash(in: 1, at: payload.date, context: payload.context, build: 1)
            crash.install = payload.install
            events.append(crash)
        }
        #expect(try status().json.text().contains("Grown cause: crashes in old1()"))
    }

    @Test func aReleaseThatNeverCameStillHasLaterOnes() throws {
        release("1.9", hangs: 60)
        try mark("fixed", in: "v1.10")
        release("1.11", hangs: 0)
        #expect(try standing().state == .confirmed)
    }

    @Test func silenceConfirmsNothing() throws {
        release("1", hangs: 60)
        try mark("fixed", in: "2")
        release("2", hangs: 0, others: 0)
        #expect(try standing().state == .fixed)
    }

    @Test func phonesThatNeverHadItConfirmNothing() throws {
        release("1", hangs: 60, device: "old")
        release("1", hangs: 0, device: "new", from: 0)
        try mark("fixed", in: "2")
        release("2", hangs: 0, device: "new")
        #expect(try standing().state == .fixed)
    }

    @Test func aCauseThatStoppedEverywhereIsNoFixsDoing() throws {
        release("1", hangs: 60)
        try mark("fixed", in: "2")
        release("1", hangs: 0)
        release("2", hangs: 0, from: 5)
        #expect(try wait() == .stoppedEverywhere)
    }

    @Test func aFixIsStillJudgedOnceItsBaselineIsPruned() throws {
        release("1", hangs: 60)
        try mark("fixed", in: "2")
        payloads = []
        events = []
        release("2", hangs: 0)
        try mark("fixed", in: "2")
        #expect(try status().findings.map(\.shape) == [.fixConfirmed])
        #expect(try standing().state == .confirmed)
        release("3", hangs: 60)
        #expect(try standing().state == .returned)
    }

    @Test func markingAPrunedAddressAgainDoesNotConfirmItsFix() throws {
        release("1", hangs: 60)
        try mark("fixed", in: "2")
        // As for a cause in a build that has no symbols, which no later build can be searched for.
        let addresses = Mark.Addresses(binary: "Shop", build: "unknown", offsets: [1])
        marks[0].addresses = addresses
        payloads = []
        events = []
        release("2", hangs: 0)
        #expect(try wait() == .baseline)

        try mark("fixed", in: "2")
        #expect(try wait() == .baseline)
        #expect(try standing().mark.addresses == addresses)
        #expect(try standing().mark.lastDay == 4)
    }

    @Test func anIgnoredCauseLeavesTheStatusUntilItGrows() throws {
        release("1", hangs: 0)
        release("2", hangs: 180)
        #expect(try status().gate == .failed)
        try mark("ignored")
        #expect(try status().findings.isEmpty)
        #expect(try status().mutedFindings == 1)
        release("3", hangs: 250)
        #expect(try standing().isMuted)
        release("4", hangs: 900)
        #expect(try status().json.text().contains("Grown cause: hangs in old1()"))
        #expect(try standing().state == .ignored)
        try mark("open")
        #expect(try !status().json.text().contains("Grown cause"))
    }

    @Test(arguments: [true, false]) func aGeneratedRolloutConfirmsOnlyAFixThatWorks(works: Bool) throws {
        #expect(try FixStudy(works: works, installs: 400, days: 9).states(in: 0).contains(.confirmed) == works)
    }
}

private enum ExpectationFailedError: Error { case unexpected }
