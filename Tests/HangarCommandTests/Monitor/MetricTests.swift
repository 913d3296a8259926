import Foundation
import TestSupport
import Testing

extension MonitorTests {
    @Suite struct Metrics: Monitored {
        let scratch: Scratch

        init() throws { scratch = try Scratch() }

        @Test func heavyCPUUseIsReportedWithItsStacks() throws {
            try play("busy")
            #expect(try #require(event(in: "work(rounds:)", kind: "cpu").duration.number) > 0.8)
        }

        @Test func aThreadThatWorksInBurstsHasItsStacksInACPUReport() throws {
            try play("bursts")
            let report = try #require(events.first { $0.kind.text == "cpu" })
            #expect(report.causes.items.contains { $0.function.text == "work(rounds:)" })
        }

        @Test func eachPeriodHasItsOwnSummary() throws {
            try play(
                "periods",
                then: """
                    await 'grep -qs Filled reports/*.json'
                    count=$(ls reports | wc -l); await '[ $(ls reports | wc -l) -gt $count ]'; touch go
                    """)
            let summaries = try scratch.shell("ls reports/*summary* | sort -V").split(separator: "\n").map {
                try Value(parsing: String(contentsOfFile: scratch[String($0)], encoding: .utf8)).summary
            }
            let peaks = summaries.compactMap(\.peakMemory.number)
            #expect(try #require(peaks.max()) - #require(peaks.last) > 80e6)
            #expect(summaries.compactMap(\.signposts.App.Filled["count"].number) == [1])
            let release = try scratch.json(["report", "reports"]).releases[0]
            #expect(release.payloads.number == Double(summaries.count))
            #expect(release.exits.foreground.normal.number == 1)
            // Nothing was watched, so the hang rate is unknown and not zero.
            #expect(release.metrics.hangRate.mean.number == nil)
        }

        @Test func theSummaryHasHitchesSignpostsAndLaunchTime() throws {
            try play("metrics")
            let release = try scratch.json(["report", "reports"]).releases[0]
            #expect(abs(try #require(release.metrics.scrollHitchRate.mean.number) - 200) < 1e-6)
            #expect(release.metrics.hangRate.source.text == "monitor")
            #expect(release.metrics.launchTime.mean.number ?? 0 > 0.1)
            #expect(release.metrics.peakMemory.mean.number ?? 0 > 1e6)
            #expect(release.metrics.resumeTime["count"].number == 1)
            #expect(release.metrics.resumeTime.mean.number ?? 0 > 0.09)
            #expect(release.metrics.suspendedMemory.mean.number ?? 0 > 1e6)
            #expect(release.metrics.cpuTime.mean.number ?? 0 > 0.02)
            #expect(release.metrics.diskWrites.mean.number != nil)
            #expect(release.signposts.items.first { $0.name.text == "Sync" }?.cpuTime.mean.number ?? 0 > 0.019)
            #expect(release.version.text == "1.0")
            #expect(release.warnings[0].text?.contains("Sync was logged 2 times, but only 1") == true)
        }

        @Test func eachAnimationHasItsHitchRateEvenIfItNeverEnds() throws {
            try play("frames")
            let release = try scratch.json(["report", "reports"]).releases[0]
            let rounded = { (rate: Value) in rate.mean.number.map { ($0 * 100).rounded() / 100 } }
            // Game is 20 ms late in 2 s, and Feed 30 ms in 1 s.
            #expect(rounded(release.metrics.hitchRate) == 16.67)
            #expect(rounded(release.metrics.scrollHitchRate) == 30)
            #expect(release.signposts.items.map(\.name.text) == ["Game", "Feed"])
            #expect(release.signposts.items.map { rounded($0.hitchRate) } == [10, 30])
            #expect(release.signposts.items.map(\.["count"].number) == [1, 1])
        }

        @Test func twoMonitoredReleasesCanBeCompared() throws {
            try scratch.shell(
                """
                for version in 1.0 2.0; do
                    for run in $(seq 12); do HANGAR_APP_VERSION=$version '\(subject)' reports release & sleep 0.1; done
                done
                wait
                """)
            let outcome = try scratch.hangar([
                "compare", "1.0", "2.0", "reports", "--symbols", subject, "--format", "json",
            ])
            let comparison = try Value(parsing: outcome.output)
            #expect(outcome.status == 1)
            #expect(comparison.metrics.hangRate.verdict.text == "worse")
            #expect(comparison.causes.items.first { $0.function.text == "readSlowPipe()" }?.change.text == "new")
        }
    }
}
