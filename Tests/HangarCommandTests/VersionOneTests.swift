import Foundation
import HangarKit
import TestSupport
import Testing

/// Files as version 1 wrote them. They must open, whole, in every later version, so they are never regenerated.
@Suite struct VersionOneTests {
    private let scratch: Scratch

    init() throws {
        scratch = try Scratch()
        try scratch.shell("cp -R '\(repository)/Tests/Fixtures/1/.' .")
    }

    @Test func theStoreHasAllThatWasPutInIt() throws {
        for step in [["symbols", "list"], ["ingest", "--reread"]] {
            #expect(try scratch.hangar(step).status == 0)
            let events = try scratch.json(["show"]).events.items
            #expect(
                events.map { "\($0.source.text!) \($0.kind.text!)" }.sorted() == [
                    "metrickit hang", "monitor hang", "system watchdog",
                ])
            #expect(
                events.first { $0.source.text == "metrickit" }?.causes[0].function.text == "PriceFormatter.string(_:)")
            #expect(
                events.first { $0.source.text == "metrickit" }?.stack.items.contains {
                    $0.function.text == "UIApplicationMain"
                } == true)
            let kill = try #require(events.first { $0.source.text == "system" })
            #expect(kill.termination.watchdogAllowance.number == 10)
            #expect(kill.causes[0].function.text == "Cart.pay()")
            let shop = try #require(scratch.json(["report", "--app", "com.example.shop"]).releases.items.first)
            #expect(shop.metrics.hangRate.mean.number == 3)
            #expect(shop.exits.foreground.watchdog.number == 1)
        }
    }

    @Test func migrateReadsTheStoreWithoutChangingIt() throws {
        #expect(try scratch.json(["migrate", "store", "copy"]).copied.number == 5)
        try scratch.shell("cmp store/hangar.sqlite '\(repository)/Tests/Fixtures/1/store/hangar.sqlite'")
        let upgraded = try scratch.hangar(["report"])
        #expect(upgraded.errors.contains("Upgrading the store"))
        #expect(try scratch.hangar(["report", "--store", "copy"]).output == upgraded.output)
    }

    @Test func theMonitorsReportsOpen() throws {
        let shown = try scratch.json(["show", "reports", "--strict"])
        let hang = shown.events[0]
        #expect(shown.inputs.read.number == 2)
        #expect(shown.releases[0].exits.foreground.normal.number == 1)
        #expect(abs(try #require(hang.duration.number) - 0.8) < 0.1)
        #expect(hang.calls[0].name.text == "clock_nanosleep")
    }

    @Test func theStateIsRestored() throws {
        let state = try RestorableState(file: URL(fileURLWithPath: scratch["state.json"]), initial: "") {
            Issue.record($0)
        }
        #expect(state.value == "Bring boots, a map and lunch. The last bus down leaves at six.")
        #expect(state.setAside == nil)
    }

    @Test func theRecordingOpens() throws {
        let trace = try scratch.json(["trace", "recording.hangar", "--strict"])
        let rows = try #require(trace.updates.items.first { $0.name.text == "Row" })
        #expect(rows["count"].number == 60)
        #expect(rows.unnecessary.number == 38)
        #expect(rows.causes[0].actions[0].text == "Tap")
        #expect(trace.hangs.items.count == 1)
        #expect(trace.hitches.items.count == 2)
        #expect(trace.signposts[0].name.text == "Load")
        #expect(trace.inputs.warnings.items.isEmpty)
        #expect(trace.samples.number ?? 0 > 100)
    }
}
