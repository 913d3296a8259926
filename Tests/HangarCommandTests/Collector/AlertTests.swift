import Foundation
import TestSupport
import Testing

@testable import HangarServer

private let wantsPromtool =
    ProcessInfo.processInfo.environment["CI"] != nil || (try? Scratch().run(["promtool", "--version"]))?.status == 0

extension CollectorTests {
    @Suite struct Alerts {
        /// A day of release 1.0, with no crash.
        private let base = (0..<30).map { number in
            Payloads.metrics(
                #""applicationTimeMetrics":{"cumulativeForegroundTime":"\#(3000 + number) sec"},"#
                    + #""applicationExitMetrics":{"foregroundExitData":{"cumulativeNormalAppExitCount":1}}"#)
        }.joined(separator: "\n")

        /// Forty installs crash on a release's first day.
        private func storm(in version: String = "2.0") -> String {
            (0..<40).map { number in
                let tree = Payloads.tree([[Payloads.chain([("Shop", 0x100), ("UIKitCore", 11)])]])
                let crash = Payloads.diagnostic(
                    tree, #""signal":11,"pid":\#(number)"#, metadata: Payloads.metadata(version: version))
                return
                    #"{"install":"i\#(number)","payload":\#(Payloads.payload("crashDiagnostics", crash, date: "2026-10-06 10:\(10 + number):00"))}"#
            }.joined(separator: "\n")
        }

        private func storeWithStorm() throws -> Scratch {
            let scratch = try Scratch()
            try #require(scratch.hangar(["ingest", "-"], input: base + "\n" + storm()).status == 0)
            return scratch
        }

        private func counter(_ name: String, of server: Served) throws -> Int? {
            try server.ask("GET", "/metrics").body.firstMatch(
                of: Regex("\nhangar_\(name) (\\d+)", as: (Substring, Substring).self)
            ).flatMap { Int($0.1) }
        }

        @Test func aBurstOfCrashesIsSentSoonAndOnlyOnceAcrossARestart() throws {
            let receiver = try Receiver()
            let flags = ["--webhook", receiver.url, "--public-url", "https://hangar.example.com/"]
            let server = try Served(flags)
            #expect(try server.post(base).status == 200)
            #expect(try server.post(storm()).status == 200)
            try eventually { try counter("alerts_total", of: server) == 1 }
            let alert = receiver.alerts[0]
            #expect(alert.finding.type.text == "regression")
            #expect(alert.finding.installs.number == 40)
            #expect(alert["text"].text?.contains("<https://hangar.example.com/?app=com.example.shop|Status>") == true)
            server.send(SIGTERM)
            try server.exitStatus()
            #expect(!server.log.contains("secret-path"))

            // The next release's alert comes after any second copy of the first would have.
            let restarted = try Served(flags, in: server.scratch)
            let newcomer = try Receiver()
            let other = try Served(["--webhook", newcomer.url], in: server.scratch)
            try eventually { newcomer.alerts.count == 1 }
            #expect(try other.post(base.replacing(#""1.0""#, with: #""2.5""#)).status == 200)
            #expect(try restarted.post(storm(in: "3.0")).status == 200)
            try eventually { receiver.alerts.contains { $0.finding.version.text == "3.0" } }
            #expect(receiver.alerts.count { $0.finding.version.text == "2.0" } == 1)
        }

        @Test func collectorsThatShareAStoreSendAFindingOnce() throws {
            let receiver = try Receiver()
            let scratch = try storeWithStorm()
            let witnesses = try (0..<3).map { _ in try Receiver() }
            let servers = try witnesses.map {
                try Served(["--webhook", receiver.url, "--webhook", $0.url], in: scratch)
            }
            try eventually { !receiver.alerts.isEmpty && witnesses.allSatisfy { $0.alerts.count == 1 } }
            for server in servers {
                server.send(SIGTERM)
                try server.exitStatus()
            }
            #expect(receiver.alerts.count == 1)
        }

        @Test func aReceiverThatRefusesIsTriedAgainAndASilentOneHoldsUpNothing() throws {
            let (refusing, silent) = (try Receiver(), try Receiver())
            refusing.manner.with { $0 = .refusing }
            silent.manner.with { $0 = .silent }
            let server = try Served(["--webhook", refusing.url, "--webhook", silent.url], in: storeWithStorm())
            try eventually { refusing.calls.with(\.count) == 2 && silent.calls.with(\.count) > 0 }
            #expect(try server.post(Payloads.hang()).status == 200)
            refusing.manner.with { $0 = .taking }
            try eventually { refusing.alerts.count == 1 }
            let calls = refusing.calls.with(\.self)
            #expect(calls[1] - calls[0] >= .seconds(2))
            #expect(server.log.contains("an alert to 127.0.0.1 will be tried again, because it answered 503"))
            server.send(SIGTERM)
            #expect(try server.exitStatus() == 0)
        }

        @Test func namesFromReportsStayTextAndMentionNobody() throws {
            let receiver = try Receiver()
            let server = try Served(["--webhook", receiver.url])
            #expect(
                try server.post(base + "\n" + storm(in: "2.0 <!channel> @here *bold* `x` <http://a.example|b>")).status
                    == 200)
            try eventually { !receiver.alerts.isEmpty }
            let lines = try #require(receiver.alerts[0]["text"].text).split(separator: "\n")
            #expect(
                lines[0].contains("&lt;!channel&gt; `@\u{200b}here` `*bold*` `'x'` `&lt;http://a.example|b&gt;+7.`"))
            #expect(!lines.dropLast().joined().contains("<"))
        }

        @Test(.enabled(if: wantsPromtool)) func metricsHaveTheOpenFindingsAndPassPromtool() throws {
            let server = try Served(in: storeWithStorm())
            try eventually { (try? server.ask("GET", "/metrics").body.contains("hangar_open_findings")) == true }
            let page = try server.ask("GET", "/metrics").body
            #expect(page.contains("\nhangar_open_findings{type=\"regression\"} 1\n"))
            #expect(page.contains("\nhangar_finding{type=\"regression\",app=\"com.example.shop\",version=\"2.0\""))
            let outcome = try server.scratch.run(["promtool", "check", "metrics"], input: page)
            #expect(outcome.status == 0, "\(outcome.errors)")
        }

        @Test func looksAreHourlyAndSoonerAfterUploads() {
            var schedule = AlertSchedule()
            let quiet = AlertSchedule.Arrivals()
            #expect(schedule.isDue(at: .zero, after: quiet))
            schedule.noteLook(from: .zero, to: .seconds(1), after: quiet, hasFailed: false)
            let waits: [(AlertSchedule.Arrivals, Int)] = [
                (quiet, 3600), (.init(changes: 1), 300), (.init(changes: 5, crashes: 5), 10),
            ]
            for (arrivals, wait) in waits {
                #expect(!schedule.isDue(at: .seconds(wait), after: arrivals))
                #expect(schedule.isDue(at: .seconds(wait + 1), after: arrivals))
            }
        }

        @Test func anIncidentIsTheSameOneWhenItsDatesMoveALittle() {
            let sent = AlertLedger.Identity(digest: 1, days: 10...11)
            #expect(AlertLedger.Identity(digest: 1, days: 12...20).isSame(as: sent))
            #expect(!AlertLedger.Identity(digest: 1, days: 13...20).isSame(as: sent))
            #expect(!AlertLedger.Identity(digest: 2, days: 10...11).isSame(as: sent))
        }
    }
}
