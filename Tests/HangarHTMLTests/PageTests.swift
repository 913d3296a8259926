import Foundation
import HangarAnalysis
import HangarModel
import HangarRender
import Testing

@Suite struct PageTests {
    /// Release 2 hangs twice as much, all through one new cause.
    private func regression(hasRates: Bool = true) -> Reports {
        let reports = Reports()
        reports.add(["main", "old()"], version: "1", times: 100)
        reports.add(["main", "old()"], version: "2", times: 100)
        reports.add(["main", "new()"], version: "2", times: 100)
        reports.addDays(200, version: "1", hangRate: hasRates ? 4 : nil)
        reports.addDays(200, version: "2", hangRate: hasRates ? 8 : nil)
        return reports
    }

    @Test func theReportLeadsWithItsAnswer() throws {
        let answer = try regression().report().parts(from: "</h1>", to: "<section")[0]
        #expect(answer.contains("hangs for 8.00 s per hour of use, against 4.00 s in 1"))
    }

    @Test func aCauseHasItsLinesCallersAndDevices() throws {
        let reports = regression()
        let page = try reports.cause(reports.causes[1].id).content
        #expect(page.parts(from: "<h4>", to: "</h4>").starts(with: ["Lines", "Called from"]))
        #expect(page.contains("/src/new().swift:7"))
        #expect(page.contains("iPhone15,2"))
        let ticket = try #require(page.parts(from: "<pre>", to: "</pre>").first)
        #expect(ticket.contains("Called from"))
        #expect(page.replacing(ticket, with: "").occurrences(of: "Read 0 payloads") == 1)
        #expect(try page.graphs().map(\.roles) == [["all", "app", "cause"]])
    }

    @Test func applesWeightsAreNotCalledSampledTime() throws {
        let reports = Reports()
        reports.source = .appStoreConnect
        reports.add(["main", "old()"])
        #expect(try reports.cause(reports.causes[0].id).contains("accounts for 100% of Apple&#39;s weight"))
        for page in try [reports.cause(reports.causes[0].id), reports.report("by=device")] {
            #expect(page.contains("Widths are shares of"))
            #expect(!page.contains("sampled hang time"))
        }
    }

    @Test func anEventWithNoStackIsNotPutDownToTheSystem() throws {
        let reports = Reports()
        reports.add([])
        #expect(try reports.eventList().contains("<td>No stack</td>"))
    }

    @Test func aSmallCalleeHasItsOwnFlameGraph() throws {
        let reports = Reports()
        for index in 0..<60 { reports.add(["main", "caller()", "small\(index)()"]) }
        let callee = try #require(reports.causes.first?.rolledUp.first?.item)
        let graph = try reports.cause(callee.causeID).graphs()[0]
        #expect(graph.names == ["All", "main", "caller()", callee.title])
        #expect(graph.weights[0] == 1)
    }

    @Test func theOrderOfReportsChangesNoByte() throws {
        let reports = regression()
        let pages = try [reports.report(), reports.comparison()]
        reports.isReversed = true
        #expect(try [reports.report(), reports.comparison()] == pages)
    }

    @Test func aNewCauseDoesNotMakeTheOldOneLookFixed() throws {
        let page = try regression().comparison()
        let graph = try #require(page.graphs().last)
        #expect(graph.weights(of: "old()") == [4, 4])
        #expect(graph.weights(of: "new()") == [0, 4])
        #expect(page.contains("<h1>Worse: 2 is worse than 1</h1>"))
        #expect(page.contains("New cause of hangs: new()"))
        #expect(page.contains("200 metric payloads from 1 day"))
    }

    @Test func withNoRateTheDifferenceIsOfSharesAndSaysSo() throws {
        let page = try regression(hasRates: false).comparison()
        #expect(try page.graphs().last?.weights(of: "old()") == [100, 50])
        #expect(page.contains("Widths are shares, for want of a rate"))
    }

    @Test func aSideWithNoDiagnosticsIsNotDrawnAsZero() throws {
        let reports = Reports()
        reports.add(["main", "old()"], version: "2")
        for version in ["1", "2"] { reports.addDays(50, version: version, hangRate: 4) }
        #expect(try reports.comparison().graphs().map { $0.difference == nil } == [true, true])
    }

    @Test func unknownsAreNotDrawnAsZero() throws {
        let reports = Reports()
        reports.addDays(2, version: "1", hangRate: 4)
        reports.addDays(2, version: "2", hangRate: nil)
        reports.add(["main", "old()"], seconds: nil)
        let page = try reports.report().content
        let chart = page.parts(from: "<b>Hang rate</b>", to: "</figure>")[0]
        #expect(chart.contains("Unknown in 2"))
        #expect(chart.occurrences(of: "class=\"p50\"") == 1)
        #expect(page.contains("Foreground exits are unknown"))
        #expect(page.contains("1 report, of unknown size"))
    }

    @Test func simulatedDataIsApartAndTakesNoRealAddress() throws {
        let reports = Reports()
        reports.add(["main", "both()"], isSimulated: true)
        reports.add(["main", "both()"], kind: .cpu)
        reports.add(["main", "both()"], kind: .launch)
        let id = try reports.causes[0].id
        let halves = try reports.report().content.components(separatedBy: "class=simulated")
        try #require(halves.count == 2)
        #expect(
            halves.map { $0.parts(from: #"class="cause" id=""#, to: "\"") } == [[id, "\(id)-cpu"], ["\(id)-hang"]])
        #expect(halves[1].contains("Their figures and stacks are made up"))
    }

    @Test func whatWasLeftOutIsSaid() throws {
        let reports = regression()
        reports.inputs.filtered = 12
        reports.inputs.rejected = (100..<250).map { Inputs.Note(path: "\($0).json", reason: "ends mid-document") }
        let page = try reports.report()
        #expect(page.parts(from: "</h1>", to: "<section")[0].contains("rejected 150 inputs. The filters left out 12"))
        #expect(page.contains("100.json: ends mid-document"))
        #expect(page.contains("And 50 more, not shown."))
    }

    @Test func brokenBudgetsComeFirst() throws {
        let page = try regression().report("budget=hangRate.mean=9&budget=hangRate.p90=5")
        let rows = page.parts(from: "class=\"budgets\"", to: "</ul>")[0]
        #expect(rows.parts(from: "</span> <span>", to: " ") == ["hangRate.p90", "hangRate.mean"])
        #expect(rows.parts(from: "class=\"badge ", to: "\"") == ["worse", "better"])
    }

    @Test func nothingStillMakesAPage() throws {
        #expect(try Reports().report().contains("The payloads are empty."))
    }

    @Test func thousandsOfCausesAndManyReleasesStaySmall() throws {
        let reports = Reports()
        for index in 0..<3000 { reports.add(["f\(index)()"], seconds: Double(1 + index), version: "\(index % 70)") }
        for version in 0..<70 { reports.addDays(1, version: "\(version)", hangRate: 4) }
        let page = try reports.report()
        #expect(page.utf8.count < 1_000_000)
        #expect(page.contains("2,500 smaller causes"))
        #expect(page.contains("10 older not shown"))
    }

    @Test func appsPastTheLimitAreCounted() throws {
        let reports = Reports()
        for index in 10..<40 {
            reports.app = "app\(index)"
            reports.add(["main", "old()"])
        }
        let page = try reports.report()
        #expect(page.contains("6 more apps not shown"))
        #expect(page.contains("app33"))
        #expect(!page.contains("app34"))
    }
}
