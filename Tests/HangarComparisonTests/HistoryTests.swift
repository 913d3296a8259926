import HangarAnalysis
import HangarAnswers
import HangarModel
import HangarRender
import HangarSimulation
import Testing

/// The status of fleets whose past is untidy. Each has 120 installs on four models, which send an hour a day.
@Suite struct HistoryTests {
    private func payloads(
        app: String = "shop", days: some Sequence<Int>,
        release: (_ install: Int, _ day: Int) -> String = { _, _ in "1" },
        hangs: (_ release: String, _ model: Int, _ day: Int) -> Double
    ) -> [Metrics] {
        days.flatMap { day in
            (0..<120).map { id in
                let name = release(id, day).split(separator: "+").map(String.init)
                let own = Release(app: app, version: name[0], build: name.dropFirst().first)
                let context = Context(source: .metrickit, release: own, device: "m\(id % 4)")
                var payload = Metrics(context: context, date: Int64(day) * 86_400)
                let seconds = hangs(release(id, day), id % 4, day) * (0.5 + Double((id * 7 + day * 3) % 11) / 10)
                payload.install = Install(id: "install-\(id)")
                payload.values[.foregroundTime] = 3600
                payload.histograms[.hangDuration] = [Bucket(start: seconds, end: seconds, count: 1)]
                return payload
            }
        }
    }

    private func status(_ payloads: [Metrics], events: [Event] = []) throws -> StatusAnswer {
        let source = GeneratedSource(payloads: payloads, events: events.map { ($0, 0) })
        return try StatusRequest(filter: Filter(), extent: .brief).answer(from: source)
    }

    private func words(_ answer: StatusAnswer) -> String {
        let text = TerminalText(usesColour: false, wrapping: .screen).text(answer.document(for: Audience(.brief)).page)
        return text.split(whereSeparator: \.isWhitespace).joined(separator: " ")
    }

    // MARK: Releases

    @Test func aWithdrawnReleaseIsNoBase() throws {
        let fleet = payloads(
            days: 0..<30, release: { $0 >= 60 ? "1" : (5..<10).contains($1) ? "2" : $1 >= 24 ? "3" : "1" },
            hangs: { release, _, _ in release == "1" ? 4 : 8 })
        let answer = try status(fleet)
        #expect(answer.findings.map(\.releases?.base.name) == ["1"])
        #expect(answer.findings.map(\.releases?.candidate.name) == ["3"])
        #expect(answer.gate == .failed)
    }

    @Test(arguments: [(last: 12.0, remains: true), (last: 4, remains: false)])
    func aRegressionStaysUntilAllOfItIsTakenBack(last: Double, remains: Bool) throws {
        let fleet = payloads(
            days: 0..<24, release: { "\($1 / 8 + 1)" }, hangs: { release, _, _ in ["1": 4, "2": 16][release] ?? last })
        let answer = try status(fleet)
        #expect(answer.findings.map(\.shape) == (remains ? [.regression, .improvement] : [.improvement]))
        #expect(isClose(answer.findings.first?.remainder?.ratio.value, 3, within: 0.05) == remains)
        #expect(answer.gate == .passed)
    }

    @Test func aRebuildWithTheSameFaultDoesNotClearTheGate() throws {
        let fleet = payloads(
            days: 0..<18, release: { ["1+1", "2+1", "2+2"][$1 / 6] },
            hangs: { release, _, _ in release == "1+1" ? 4 : 8 })
        let answer = try status(fleet)
        #expect(answer.findings.map(\.useShare) == [1])
        #expect(answer.gate == .failed)
        #expect(words(answer).contains("It is still in 2+2"))
    }

    @Test func weeklyReleasesDoNotBuryARegression() throws {
        let fleet = payloads(
            days: 0..<35, release: { "\($1 / 7 + 1)" }, hangs: { release, _, _ in release == "1" ? 4 : 8 })
        let findings = try status(fleet).findings
        #expect(findings.map(\.releases?.candidate.name) == ["2"])
        #expect(findings.map(\.remainder?.release.name) == ["5"])
    }

    @Test(arguments: [(hangs: 4.1, isAlike: true), (hangs: 4.4, isAlike: false), (hangs: 3.6, isAlike: false)])
    func onlyLargeReleasesWithTheSamePlainFiguresGoUncompared(hangs: Double, isAlike: Bool) {
        let fleet = payloads(
            days: 0..<84, release: { "\($1 / 42 + 1)" }, hangs: { release, _, _ in release == "1" ? 4 : hangs })
        let figures: (ArraySlice<Metrics>) -> Pair<ReleaseSummary> = { chosen in
            let fold = Fold(table: SiteTable(symbols: GeneratedApp()))
            MetricTotals(Array(chosen)).fill(fold)
            return Pair(fold.summary.releases[0], fold.summary.releases[1])
        }
        #expect(figures(fleet[...]).arePlainlyAlike == isAlike)
        #expect(!figures(fleet.dropLast(100)).arePlainlyAlike)
    }

    @Test func lostDaysDoNotMoveAReleasesStart() throws {
        let fleet = payloads(
            days: (0..<24).filter { !(12...16).contains($0) }, release: { $1 >= ($0 < 10 ? 10 : 17) ? "2" : "1" },
            hangs: { release, _, _ in release == "1" ? 4 : 8 })
        #expect(try status(fleet).findings.map(\.since) == [10])
    }

    // MARK: Incidents

    @Test func aRiseOnADateInOneReleaseNamesThatRelease() throws {
        let fleet = payloads(
            days: 0..<20, release: { $0 < 60 && $1 >= 3 ? "2" : "1" }, hangs: { $0 == "2" && $2 >= 16 ? 10 : 4 })
        let answer = try status(fleet)
        let finding = try #require(answer.findings.first { $0.shape == .incident })
        #expect(finding.incident?.slice?.value == "2")
        #expect(isClose(finding.ratio?.value, 2.5, within: 0.05))
        #expect(words(answer).contains("It moved within 2, but not in 1"))
    }

    @Test(arguments: [true, false]) func aSecondIncidentLeavesTheFirstAsItWas(isOnOneModel: Bool) throws {
        let fleet = payloads(
            days: 0..<24,
            hangs: { _, model, day in 4 + (day >= 8 && (model == 0 || !isOnOneModel) ? 12 : 0) + (day >= 17 ? 12 : 0) })
        let findings = try status(fleet).findings.sorted { $0.since ?? 0 < $1.since ?? 0 }
        #expect(findings.map(\.since) == [8, 17])
        #expect(findings.map(\.incident?.slice?.value) == [isOnOneModel ? "m0" : nil, nil])
        #expect(findings.map(\.isOpen) == [true, true])
        #expect(isClose(findings.first?.ratio?.value, 4, within: 0.1))
    }

    @Test func aClockThatIsSteadilyAheadHidesNoIncident() throws {
        let fleet = payloads(days: 0..<45, hangs: { $2 >= 41 ? 8 : 4 }).map { payload in
            var payload = payload
            if payload.install == Install(id: "install-0") { payload.date = payload.date.map { $0 + 40 * 86_400 } }
            return payload
        }
        let answer = try status(fleet)
        #expect(answer.asOf == 44)
        #expect(answer.findings.map(\.since) == [41])
    }

    // MARK: Silence

    @Test func anAppThatFellSilentIsNotJudged() throws {
        let old = payloads(app: "old", days: 0..<12, hangs: { $2 >= 9 ? 10 : 4 })
        let answer = try status(old + payloads(days: 100..<106, hangs: { _, _, _ in 4 }))
        #expect(try status(old).findings.count == 1)
        #expect(answer.findings.isEmpty)
        #expect(words(answer).contains("old has sent nothing since 1970-01-12"))
    }

    @Test func metricsThatStoppedAreNotCalledUnchanged() throws {
        let fleet = payloads(days: 0..<10, hangs: { _, _, _ in 4 })
        let hangs = (0..<600).map { number in
            var event = GeneratedApp.hang(in: 1, seconds: 2, context: fleet[0].context, build: 1)
            event.date = Int64(number % 20) * 86_400
            return event
        }
        let text = try words(status(fleet, events: hangs))
        #expect(
            text.hasPrefix(
                "Not all could be checked in shop as of 1970-01-20. Its metric payloads stopped on 1970-01-10."))
    }
}
