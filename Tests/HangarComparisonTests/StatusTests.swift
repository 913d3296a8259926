import HangarAnalysis
import HangarAnswers
import HangarModel
import HangarRender
import HangarSimulation
import Testing

/// One generated rollout of each kind. `make simulate` runs many.
@Suite struct StatusTests {
    private static let firstDay: Day = 20_367

    private func status(_ scenario: RolloutScenario, installs: Int = 150, hasIDs: Bool = true, on day: Day) throws
        -> StatusAnswer
    {
        let source = RolloutStudy(scenario, installs: installs, hasIDs: hasIDs).source(trial: 0)
        source.today = Self.firstDay + day
        return try StatusRequest(filter: Filter(), extent: .brief).answer(from: source)
    }

    private func words(_ answer: StatusAnswer) -> String {
        let text = TerminalText(usesColour: false, wrapping: .screen).text(answer.document(for: Audience(.brief)).page)
        return text.split(whereSeparator: \.isWhitespace).joined(separator: " ")
    }

    @Test func aRegressionFailsTheGateAndSaysHowItIsKnown() throws {
        let answer = try status(.quarterMore, on: 50)
        let finding = try #require(answer.findings.first)
        #expect(answer.findings.map(\.shape) == [.regression])
        #expect(finding.since == Self.firstDay + 14)
        #expect(try #require(finding.ratio).low < 1.25)
        #expect(try #require(finding.ratio).high > 1.25)
        #expect(answer.gate == .failed)
        #expect(words(answer).contains("installs is held against itself"))
    }

    @Test(arguments: [true, false]) func aDoublingInEveryReleaseIsAnIncidentAndPasses(hasIDs: Bool) throws {
        let answer = try status(.doubling, hasIDs: hasIDs, on: 29)
        #expect(answer.findings.map(\.shape) == [.incident])
        #expect(answer.findings.first?.since == Self.firstDay + 19)
        #expect(answer.findings.first?.isOpen == true)
        #expect(answer.gate == .passed)
    }

    @Test func whoUpdatesFirstDoesNotShrinkAnIncident() throws {
        let ratio = try #require(status(.doubling, installs: 600, on: 22).findings.first?.ratio)
        #expect(isClose(ratio.value, 2, within: 0.08))
        #expect((ratio.low...ratio.high).contains(2))
    }

    @Test func aRegressionAndAnIncidentEachGetTheirOwnCause() throws {
        let findings = try status(.regressionAndIncident, installs: 500, on: 29).findings
        let functions: (Finding.Shape) -> [String]? = { shape in
            findings.first { $0.shape == shape }?.suspects.map(\.cause.label.title)
        }
        #expect(functions(.regression) == ["planted()"])
        #expect(functions(.incident) == ["old4()"])
        #expect(functions(.newCause) == ["planted()"])
    }

    @Test func aRiseOnOneModelNamesIt() throws {
        let answer = try status(.oneModel, installs: 300, on: 29)
        #expect(answer.findings.map(\.incident?.slice?.value) == ["iPhone14,5"])
        #expect(words(answer).contains("on iPhone 13 (iPhone14,5) since 2025-10-25"))
    }

    @Test(arguments: [RolloutScenario.unchanged, .wrongClocks, .lostDays, .rolledBack, .crashLoop])
    func nothingIsFoundWhereNothingChanged(scenario: RolloutScenario) throws {
        let answer = try status(scenario, installs: 100, on: 32)
        #expect(answer.findings.isEmpty)
        #expect(answer.asOf == Self.firstDay + 32)
        #expect(words(answer).hasPrefix("Nothing changed in shop as of 2025-11-07."))
        #expect(words(answer).contains(scenario == .rolledBack ? "2 is no longer in use" : "in the hang rate"))
    }

    // MARK: By hand

    private func payloads(days: Range<Int>, os: (_ install: Int, _ day: Int) -> String, hangs: (String) -> Double)
        -> [Metrics]
    {
        days.flatMap { day in
            (0..<200).map { id in
                let system = os(id, day)
                let context = Context(
                    source: .metrickit, release: Release(app: "shop", version: "1"), device: "m\(id % 2)",
                    os: OSVersion(system))
                var payload = Metrics(context: context, date: Int64(day) * 86_400)
                let seconds = hangs(system) * Double(1 + id % 2) * (0.5 + Double((id * 7 + day * 3) % 11) / 10)
                payload.values[.foregroundTime] = 3600
                payload.histograms[.hangDuration] = [Bucket(start: seconds, end: seconds, count: 1)]
                payload.exits[.foreground] = [.badAccess: id == day ? 1 : 0]
                return payload
            }
        }
    }

    private func findings(_ payloads: [Metrics], crashes: [Event] = []) throws -> [Finding] {
        let source = GeneratedSource(payloads: payloads, events: crashes.map { ($0, 0) })
        return try StatusRequest(filter: Filter(), extent: .brief).answer(from: source).findings
    }

    @Test func aNewSystemThatHangsMoreIsAnIncidentOnThatSystem() throws {
        let fleet = payloads(
            days: 0..<14, os: { $1 >= 8 && $0 < 80 ? "iOS 26.1" : "iOS 26.0" }, hangs: { $0 == "iOS 26.1" ? 8 : 4 })
        let found = try findings(fleet)
        #expect(found.map(\.incident?.slice?.value) == ["iOS 26.1"])
        #expect(found.first?.since == 8)
        #expect(isClose(found.first?.ratio?.value, 2, within: 0.05))
    }

    @Test func fastPhonesLeavingASystemDoNotMakeItAnIncident() throws {
        let fleet = payloads(days: 0..<14, os: { $1 >= 8 && $0 % 2 == 0 ? "iOS 26.0" : "iOS 18.6" }, hangs: { _ in 4 })
        #expect(try findings(fleet).isEmpty)
    }

    @Test(arguments: [(installs: 60, isBurst: true), (installs: 2, isBurst: false)])
    func aBurstOfCrashesIsSeenBeforeItsMetricsUnlessItIsALoop(installs: Int, isBurst: Bool) throws {
        let fleet = payloads(days: 0..<10, os: { _, _ in "iOS 26.0" }, hangs: { _ in 4 })
        let crashes = (0..<120).map { number in
            var crash = GeneratedApp.crash(in: 3, at: 10 * 86_400, context: fleet[number].context, build: 1)
            crash.install = Install(id: "install-\(number % installs)")
            return crash
        }
        let found = try findings(fleet, crashes: crashes)
        #expect(found.map(\.shape) == (isBurst ? [.incident] : []))
        #expect(found.first?.suspects.first?.cause.label.title == (isBurst ? "old3()" : nil))
    }

    @Test func aSmallRolloutsCrashesAreFoundFromItsFirstDiagnostics() throws {
        let fleet = payloads(days: 0..<5, os: { _, _ in "iOS 26.0" }, hangs: { _ in 4 })
        func events(_ version: String, crashes: Int, hangs: Int) -> [Event] {
            var context = fleet[0].context
            context.release.version = version
            return (0..<crashes + hangs).map { number in
                var event =
                    number < crashes
                    ? GeneratedApp.crash(in: 1, at: nil, context: context, build: 1)
                    : GeneratedApp.hang(in: 2, seconds: 2, context: context, build: 1)
                event.date = Int64(version == "1" ? number % 6 : 5) * 86_400
                event.install = Install(id: "\(version)-\(number)")
                return event
            }
        }
        let base = events("1", crashes: 600, hangs: 1800)
        let worse = try findings(fleet, crashes: base + events("2", crashes: 80, hangs: 24))
        #expect(worse.map(\.measure) == [.exits(.crash)])
        #expect(worse.first?.shape == .regression)
        #expect(isClose(worse.first?.ratio?.value, 10, within: 0.01))
        #expect(try findings(fleet, crashes: base + events("2", crashes: 80, hangs: 240)).isEmpty)
    }
}
