import Foundation
import TestSupport
import Testing

extension CollectorTests {
    @Suite struct Routes {
        @Test func answersAreTheCommandsOwn() throws {
            let server = try Served()
            try server.addSample()
            let id = try #require(server.ask("GET", "/v1/report").json.causes[0].id.text)
            let pairs = [
                ("/v1/report", ["report"]),
                (
                    "/v1/report?release=2.1.0+210&device=iPhone*&kind=hang&os=",
                    ["report", "--release", "2.1.0+210", "--device", "iPhone*", "--kind", "hang"]
                ),
                (
                    "/v1/compare?base=2.0.0&candidate=2.1.0%2B210&tolerance=5%25",
                    ["compare", "2.0.0", "2.1.0+210", "--tolerance", "5%"]
                ),
                ("/v1/causes/\(id.prefix(8))", ["cause", id]),
            ]
            for (path, words) in pairs {
                #expect(
                    try server.ask("GET", path).body
                        == server.scratch.hangar(words + ["--format", "json"] + sample).output, "\(path)")
            }
            #expect(try server.ask("GET", "/compare")["Location"] == "/compare?base=2.0.0%2B200&candidate=2.1.0%2B210")
            #expect(try server.ask("GET", "/report?os=18").body.contains("href=\"/causes/\(id)?os=18\""))
            let mistakes = [
                "/v1/report?relase=2": 400, "/v1/report?since=May": 400, "/v1/compare?base=2.0.0": 400,
                "/v1/causes/xyz": 400,
                "/v1/compare?base=2.0.0&candidate=9": 404, "/v1/causes/000000000": 404, "/v2": 404, "/v1/reports": 405,
            ]
            for (path, status) in mistakes {
                let reply = try server.ask("GET", path)
                #expect(reply.status == status, "\(path)")
                #expect(reply.json.error.text != nil, "\(path)")
            }
        }

        @Test func takesEveryKindOfReportHoweverItIsPacked() throws {
            let server = try Served()
            try server.scratch.write("a.ips", SystemReports.json([SystemReports.mainLoop]))
            try server.scratch.write("b.ips", SystemReports.cpu())
            try server.scratch.write("c.crash", SystemReports.text(crashed: SystemReports.mainLoop))
            try server.scratch.write("d.jsonl", (1...3).map { Payloads.hang(seconds: $0) }.joined(separator: "\n"))
            try server.scratch.shell("gzip -k b.ips; zip -q all.zip a.ips c.crash d.jsonl")
            for file in ["a.ips", "b.ips.gz", "c.crash", "all.zip", "all.zip"] {
                let reply = try server.post(file: file)
                #expect(reply.status == 200, "\(file): \(reply.body)")
                #expect(reply.json.inputs.rejected.items.isEmpty, "\(file): \(reply.body)")
            }
            #expect(try server.ask("GET", "/v1/report").body.contains("Feed.parse()"))
            #expect(
                try Double(server.stored()) == server.scratch.json(["report", "all.zip", "b.ips"]).inputs.read.number)
        }

        @Test func namesWhatIsWrongWithAFile() throws {
            let server = try Served()
            let causes = [
                "": "is empty", "{\"hangDiagnostics\": [": "ends mid-document", "{\"a\": 1}": "holds no report",
                "hello": "neither JSON",
            ]
            for (body, cause) in causes {
                let reply = try server.post(body)
                #expect(reply.status == 400, "\(reply.body)")
                #expect(reply.json.error.text?.contains(cause) == true, "\(reply.body)")
            }
            let mixed = try server.post([Payloads.hang(), "{\"a\": 1}", Payloads.hang()].joined(separator: "\n"))
            #expect(mixed.status == 200)
            #expect(mixed.json.inputs.read.number == 1)
            #expect(mixed.json.inputs.duplicates.number == 1)
            #expect(mixed.json.inputs.rejected[0].reason.text?.hasPrefix("line 2") == true)
            let symbols = try server.ask("PUT", "/v1/symbols?name=Shop", body: Array("hello".utf8))
            #expect(symbols.status == 400)
            #expect(symbols.json.error.text == "Shop holds no dSYM or ELF file")
        }

        @Test func aTimeZonesPlusNeedNotBeEncoded() throws {
            let server = try Served()
            #expect(try server.post(Payloads.hang(date: "2026-10-05 10:00:00 +0000")).status == 200)
            let left = { (since: String) in
                try server.ask("GET", "/v1/report?since=2026-10-05T\(since)").json.inputs.filtered.number
            }
            #expect(try left("12:00+14:00") == 0)
            #expect(try left("12:00%2B14:00") == 0)
            #expect(try left("12:00") == 1)
        }

        @Test func anOngoingHangDoesNotShutOutItsFinishedReport() throws {
            let server = try Served()
            let hang = { (facts: String) in
                #"{"hangarMonitor":1,"id":"one","date":1790000000,"origin":{"app":"Shop"},"event":{"kind":"hang",\#(facts),"#
                    + #""binaries":[{"name":"Shop"}],"tree":{"frames":[[-1,0,16]],"samples":[{"frame":0,"state":"running","weight":1}]}}}"#
            }
            #expect(try server.post(hang(#""duration":2,"isOngoing":true"#)).status == 200)
            #expect(try server.post(hang(#""duration":9"#)).status == 200)
            #expect(try server.ask("GET", "/v1/report").json.groups[0].weight.number == 9)
        }

        @Test func metricsHaveTheReportsRatesAndKeepNamesAsText() throws {
            let server = try Served()
            let day = Payloads.day(
                foreground: 3600, hangs: [(500, 1500, 3)], metadata: Payloads.metadata(version: #"1\"} 5\n"#))
            for _ in 0..<2 { #expect(try server.post(day).status == 200) }
            let lines = try server.ask("GET", "/metrics").body.split(separator: "\n")
            let labels = #"app="com.example.shop",version="1\"} 5\\u{a}",build="7",source="metrickit""#
            for line in [
                "hangar_release_hang_rate{\(labels),statistic=\"mean\"} 3", "hangar_payloads_stored_total 1",
                "hangar_payloads_duplicate_total 1", "hangar_responses_total{code=\"200\"} 2",
            ] { #expect(lines.contains(line[...]), "\(lines)") }
            #expect(!lines.contains { $0.contains("launch") })
        }

        @Test func metricsKeepTheNewestReleases() throws {
            let server = try Served()
            // The newest release has the fewest payloads, as a new one does.
            let days = (1...205).flatMap { minor in
                (0..<(minor < 203 ? 2 : 1)).map {
                    Payloads.day(foreground: 60 + $0, hangs: [], metadata: Payloads.metadata(version: "1.\(minor)"))
                }
            }
            #expect(try server.post(days.joined(separator: "\n")).status == 200)
            let page = try server.ask("GET", "/metrics").body
            let minors = Set(page.matches(of: /version="1\.(\d+)"/).compactMap { Int($0.1) })
            #expect(minors == Set(6...205))
            #expect(page.contains("hangar_releases_omitted 5\n"))
        }

        @Test func aCopyOfTheDatabaseHasWhatACommandStoredBesideACollector() throws {
            let server = try Served()
            #expect(try server.post(Payloads.hang(seconds: 3)).status == 200)
            #expect(try server.scratch.hangar(["ingest", "-"], input: Payloads.hang()).errors == "")
            try server.scratch.shell("mkdir copy; cp store/hangar.sqlite copy")
            #expect(try server.scratch.json(["report", "--store", "copy"]).inputs.read.number == 2)
        }

        @Test func retentionRemovesOnlyWhatIsOlder() throws {
            let scratch = try Scratch()
            try scratch.write(
                "a.jsonl", ["2001", "2101"].map { Payloads.hang(date: "\($0)-01-01 10:00:00") }.joined(separator: "\n"))
            #expect(try scratch.json(["ingest", "a.jsonl"]).inputs.read.number == 2)
            let server = try Served(["--retention", "90d"], in: scratch)
            try eventually { server.log.contains("Removed 1 payload") }
            #expect(try server.ask("GET", "/v1/report?since=2100-01-01").json.groups[0].events.number == 1)
            #expect(try server.stored() == 1)
        }
    }
}
