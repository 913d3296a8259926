import Foundation
import TestSupport
import Testing

/// Time, installs and labels, as a user asks for them. Each question is put to the files and to a store.
@Suite struct SliceTests {
    private static let places = [["in"], []]
    private let scratch: Scratch

    init() throws { scratch = try Scratch() }

    private func sent(_ payload: String, by install: String, on screen: String) -> String {
        #"{"install":"\#(install)","labels":{"screen":"\#(screen)"},"payload":\#(payload)}"#
    }

    private func day(_ date: String, version: String = "1.0", foreground: Int, hangs: UInt64) -> String {
        Payloads.day(
            foreground: foreground, hangs: [(1000, 1000, hangs)], metadata: Payloads.metadata(version: version)
        )
        .replacing("2026-10-05", with: date)
    }

    private func keep(_ lines: [String], flags: [String] = []) throws {
        try scratch.write("in/a.jsonl", lines.joined(separator: "\n"))
        try #require(scratch.hangar(["ingest", "in"] + flags).status == 0)
    }

    private func keepFleet() throws {
        try keep([
            sent(Payloads.hang(seconds: 1, date: "2026-10-03 10:00:00"), by: "first", on: "Cart"),
            sent(Payloads.hang(seconds: 2, date: "2026-10-07 10:00:00"), by: "first", on: "Cart"),
            sent(Payloads.hang(seconds: 3, date: "2026-10-05 10:00:00"), by: "second", on: "Search"),
            Payloads.hang(seconds: 4, date: "2026-10-06 10:00:00"),
            sent(Payloads.hang(seconds: 5, at: 0x200, date: "2026-10-09 10:00:00"), by: "first", on: "Search"),
            sent(day("2026-10-03", foreground: 3600, hangs: 6), by: "first", on: "Cart"),
            sent(day("2026-10-04", foreground: 1800, hangs: 1), by: "second", on: "Search"),
            sent(day("2026-10-04", version: "1.1", foreground: 5400, hangs: 3), by: "third", on: "Search"),
        ])
    }

    @Test(arguments: places) func aCauseSaysSinceWhenAndForHowManyInstalls(place: [String]) throws {
        try keepFleet()
        let cause = try scratch.json(["report"] + place).causes[0]
        #expect(cause.firstSeen.text == "2026-10-03")
        #expect(cause.lastSeen.text == "2026-10-07")
        #expect(cause.installs.number == 2)
        #expect(cause.eventsWithoutInstall.number == 1)
        let days = try scratch.json(["cause", #require(cause.id.text)] + place).causes[0].days.items
        #expect(
            days.filter { $0.events.number == 1 }.map(\.date.text) == ["03", "05", "06", "07"].map { "2026-10-\($0)" })
    }

    @Test(arguments: places) func aReportIsSlicedByALabel(place: [String]) throws {
        try keepFleet()
        let slices = try scratch.json(["report", "--by", "label:Screen"] + place).slices.items
        let cart = try #require(slices.first { $0.value.text == "Cart" })
        let search = try #require(slices.first { $0.value.text == "Search" })
        #expect(cart.metrics.hangRate.mean.number == 6)
        #expect(cart.causes.items.map(\.weight.number) == [3])
        #expect(search.metrics.hangRate.mean.number == 2)
        #expect(search.causes.items.map(\.weight.number) == [5, 3])
        #expect(slices.first { $0.value.isNull }?.causes[0].weight.number == 4)
        #expect(try scratch.json(["report", "--label", "screen=c*"] + place).causes.items.map(\.events.number) == [2])
    }

    @Test(arguments: places) func aMisspeltLabelIsNamedBesideTheRealOnes(place: [String]) throws {
        try keepFleet()
        let warning = try scratch.json(["report", "--by", "label:scren"] + place).inputs.warnings[0]
        #expect(warning.reason.text == "no report has a label with this key. There are: screen")
    }

    @Test(arguments: places) func aTrendHasEachReleasesDaysAndItsShareOfUse(place: [String]) throws {
        try keepFleet()
        let series = try scratch.json(["trend", "--until", "2026-10-04"] + place).series
        #expect(series.items.map(\.version.text) == ["1.0", "1.1"])
        #expect(series[0].days.items.map(\.date.text) == ["2026-10-03", "2026-10-04"])
        #expect(series[0].days.items.map(\.useShare.number) == [1, 0.25])
        #expect(series[0].days.items.map(\.metrics.hangRate.mean.number) == [6, 2])
        #expect(series[0].days[0].events.hang.number == 1)
        let one = try scratch.json(["trend", "--release", "1.1"] + place).series
        #expect(one.items.map(\.days[0].useShare.number) == [0.75])
        #expect(try scratch.hangar(["trend"] + place).output.widestLine <= 80)
    }

    @Test(arguments: places) func showFindsTheNewestEventsOfACauseOrAnInstall(place: [String]) throws {
        try keepFleet()
        let id = try #require(scratch.json(["report"] + place).causes[0].id.text)
        let lengths = { try scratch.json(["show"] + $0 + place).events.items.map(\.duration.number) }
        #expect(try lengths(["--cause", id]) == [2, 4, 3, 1])
        #expect(try lengths(["--cause", id, "--limit", "1"]) == [2])
        #expect(try lengths(["--install", "first"]) == [5, 2, 1])
        #expect(try lengths(["--install", "nobody"]) == [])
    }

    @Test func aTeamsOwnEnvelopeIsReadByItsKeysEvenAfterTheIngest() throws {
        let keys = ["--install-key", "device.id", "--label-key", "tier"]
        try keep(
            (1...3).map {
                #"{"device":{"id":"phone-\#($0 % 2)"},"tier":"gold","body":\#(Payloads.hang(seconds: $0))}"#
            })
        #expect(try scratch.json(["report"]).causes[0].installs.isNull)
        #expect(try scratch.hangar(["ingest", "--reread"] + keys).status == 0)
        for place in [["in"] + keys, []] {
            #expect(try scratch.json(["report", "--label", "tier=gold"] + place).causes[0].installs.number == 2)
        }
        // The keys need not be given again.
        #expect(try scratch.hangar(["check", "--repair"]).status == 0)
        #expect(try scratch.json(["forget", "--install", "phone-1"]).removed.number == 2)
    }

    @Test(arguments: places) func rareValuesOfALabelAreAddedTogetherAndCounted(place: [String]) throws {
        try keep((1...230).map { sent(Payloads.hang(seconds: $0), by: "first", on: "page \($0)") })
        let report = try scratch.json(["report", "--by", "label:screen"] + place)
        #expect(report.slices.items.count == 201)
        #expect(report.foldedValues.number == 30)
        #expect(
            try scratch.hangar(["report", "--by", "label:screen"] + place).output.contains(/\n *\(other\) .* 30\n/))
        #expect(report.slices.items.first { $0.value.text == "(other)" }?.causes[0].events.number == 30)
    }

    @Test func aKeyThatIsAPathWorksOnAReread() throws {
        try keep([#"{"data":{"user":"second","body":\#(Payloads.hang())}}"#])
        let reread = try scratch.json(["ingest", "--reread", "--install-key", "data.user", "--label-key", "absent"])
        #expect(reread.inputs.warnings.items.map(\.path.text) == ["absent"])
        #expect(try scratch.json(["show", "--install", "second"]).events.items.count == 1)
        // The id itself is gone from the original.
        #expect(try scratch.json(["ingest", "--reread", "--label-key", "user"]).inputs.warnings[0].path.text == "user")
    }

    @Test func whatABatchSaysOfOneInstallIsNotKeptWithAnothersPayload() throws {
        let uploads = [1, 2].map { #"{"user":"phone-\#($0)","body":\#(Payloads.hang(seconds: $0))}"# }
        try keep(
            [#"{"owner":{"user":"phone-1"},"uploads":[\#(uploads.joined(separator: ","))]}"#],
            flags: ["--install-key", "user"])
        #expect(try scratch.json(["forget", "--install", "phone-1"]).removed.number == 1)
        #expect(try scratch.hangar(["ingest", "--reread", "--label-key", "owner"]).status == 0)
        #expect(try scratch.json(["show"]).events.items.map(\.labels.isNull) == [true])
    }

    @Test(arguments: places) func oneCopyOfADiagnosticCountsWhicheverLabelIsAskedFor(place: [String]) throws {
        let hang = Payloads.diagnostic(Payloads.tree([[Payloads.frame("Shop", 4)]]), #""hangDuration":"2 sec""#)
        try keep([
            sent(hang, by: "first", on: "Cart"),
            sent(Payloads.payload("hangDiagnostics", hang), by: "first", on: "Home"),
        ])
        let count = { try scratch.json(["show", "--label", "screen=" + $0] + place).events.items.count }
        #expect(try count("Cart") == 0)
        #expect(try count("Home") == 1)
    }

    @Test(arguments: places) func aLabelIsOneValueHoweverItsAccentsAreSpelled(place: [String]) throws {
        try keep(
            ["Cafe\u{301}", "Caf\u{e9}"].enumerated().map { sent(Payloads.hang(seconds: $0 + 1), by: "first", on: $1) })
        let values = try scratch.json(["report", "--by", "label:screen"] + place).slices.items.compactMap(\.value.text)
        #expect(values.map(\.utf8.count) == [5])
    }

    @Test(arguments: places) func statesAreSaidToStandInForTheirDay(place: [String]) throws {
        try keep([
            String(contentsOfFile: "\(repository)/Tests/Fixtures/cases/count/os27-one-day/day.json", encoding: .utf8)
        ])
        let warnings = { try scratch.json(["report"] + $0 + place).releases[0].warnings.items.compactMap(\.text) }
        #expect(try warnings(["--label", "screen=*"]).contains { $0.hasPrefix("The payloads include 2 states") })
        #expect(try !warnings([]).contains { $0.contains("states") })
    }

    @Test func aCausesTableHasItsOwnReleaseHoweverManyCameAfter() throws {
        let later = (10...30).map {
            Payloads.hang(at: 0x200).replacing(#""appVersion":"1.0""#, with: #""appVersion":"2.\#($0)""#)
        }
        try keep([Payloads.hang(seconds: 900)] + later)
        let id = try #require(scratch.json(["report"]).causes[0].id.text)
        #expect(try scratch.hangar(["cause", id]).output.contains(/\n *1\.0\+7 +1 +100%\n *17 more/))
    }

    @Test func labelsPastTheLimitAreLeftOutWithAWarning() throws {
        let labels = (10..<30).map { #""key\#($0)":"a""# }.joined(separator: ",")
        try scratch.write("in/a.json", #"{"labels":{\#(labels)},"payload":\#(Payloads.hang())}"#)
        let shown = try scratch.json(["show", "in"])
        #expect((shown.events[0].labels.raw as? [String: Any])?.count == 16)
        #expect(shown.inputs.warnings[0].reason.text?.contains("key26 and those after it are left out") == true)
    }
}
