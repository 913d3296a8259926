import Foundation
import TestSupport
import Testing

extension CollectorTests {
    @Suite struct Team {
        private static let viewer = "viewer-token-for-tests"

        private func serve() throws -> Served { try Served(prelude: "export HANGAR_VIEWER_TOKEN=\(Self.viewer)") }

        private func remote(_ server: Served, _ words: [String], token: String = viewer) throws -> Outcome {
            let outcome = try server.scratch.run(
                [program] + words + ["--server", "http://127.0.0.1:\(server.port)"],
                environment: ["HANGAR_TOKEN": token, "HANGAR_STORE": "nowhere"])
            return Outcome(
                status: outcome.status, output: outcome.output,
                errors: outcome.errors.replacing(/(?m)^Read [\d,]+ of .*\n/, with: ""))
        }

        @Test func commandsPrintTheSameAgainstACollector() throws {
            let server = try serve()
            try server.scratch.makeSampleRepository()
            try server.scratch.write("bad.json", "{")
            let ingest = ["ingest", "bad.json", "--strict"] + sample
            let sent = try remote(server, ingest, token: Served.admin)
            let kept = try server.scratch.hangar(ingest + ["--store", "own"])
            #expect(sent.output.replacing(" store.", with: " own.") == kept.output)
            #expect(sent.errors == kept.errors)
            #expect(sent.status == 2)
            #expect(try remote(server, ingest, token: Served.admin).output.hasPrefix("Stored 0 new payloads"))
            #expect(
                try server.scratch.hangar(["report", "--store", "own"]).output == remote(server, ["report"]).output)
            #expect(
                try remote(server, ["mark", "8e19eb", "fixed", "--in", "2.2"], token: Served.admin).output.contains(
                    "not confirmed yet"))

            let questions = [
                "status", "marks --format json", "report --budget hangRate.p90=1 --format markdown", "compare 2.0.0 9",
                "report --since May",
                "cause 8e19eb --repo repo --format html", "cause abcdef", "show --kind crash --limit 2",
                "export --kind hang", "symbols list",
            ]
            for question in questions {
                let words = question.split(separator: " ").map(String.init)
                let here = try server.scratch.hangar(words + ["--store", "store"])
                let there = try remote(server, words)
                #expect(there.output == here.output, "\(question)")
                #expect(there.errors == here.errors, "\(question)")
                #expect(there.status == here.status, "\(question)")
            }
        }

        @Test func eachTokenDoesOnlyItsOwnWork() throws {
            let server = try serve()
            try server.scratch.write(
                "hang.json", #"{"install":"one","labels":{"screen":"Cart"},"payload":\#(Payloads.hang())}"#)
            #expect(try remote(server, ["ingest", "hang.json"]).errors.contains("the viewer token can only read"))
            #expect(
                try remote(server, ["ingest", "hang.json"], token: Served.upload).output.hasPrefix(
                    "The collector has taken 1 payload."))
            #expect(try remote(server, ["show", "--install", "one"]).output.contains("screen=Cart"))
            #expect(try remote(server, ["report"], token: Served.upload).status == 2)
            #expect(try remote(server, ["report"], token: "").errors.contains("set HANGAR_TOKEN"))

            let id = try #require(server.ask("GET", "/v1/report", token: Self.viewer).json.causes[0].id.text)
            let body = Array(#"{"state": "ignored", "note": "Known"}"#.utf8)
            #expect(try remote(server, ["mark", id, "ignored"]).status == 2)
            for token in [Self.viewer, Served.upload] {
                #expect(try server.ask("POST", "/v1/causes/\(id)/state", token: token, body: body).status == 403)
                #expect(try server.ask("PUT", "/v1/symbols", token: token).status == 403)
            }
            #expect(try server.ask("GET", "/v1/marks").json.marks.items.isEmpty)
            #expect(try server.ask("POST", "/v1/causes/\(id)/state", body: body).json.state.text == "ignored")
            #expect(try server.ask("GET", "/v1/report").json.causes[0].state.text == "ignored")
        }

        @Test func theMarksPageOutlivesTheReports() throws {
            let server = try serve()
            #expect(try server.post(Payloads.hang(date: "2020-10-05 10:00:00 +0000")).status == 200)
            let id = try #require(server.ask("GET", "/v1/report").json.causes[0].id.text)
            let mark = Array(#"{"state": "ignored", "note": "Ticket-4711"}"#.utf8)
            #expect(try server.ask("POST", "/v1/causes/\(id)/state", body: mark).status == 200)
            _ = try server.scratch.json(["prune", "--older-than", "0h"])

            #expect(try server.ask("GET", "/report").body.contains("No reports yet"))
            let page = try server.ask("GET", "/marks")
            #expect(page.status == 200)
            #expect(page.body.contains("Ticket-4711"))
        }

        @Test(arguments: [Served.admin, Served.upload]) func whatABatchHasRejectedIsCounted(token: String) throws {
            let server = try serve()
            let payloads = [Payloads.hang(), "{"].map { text in
                #"{"file": "a.json", "path": "a.json", "labels": {}, "text": "\#(Data(text.utf8).base64EncodedString())"}"#
            }
            let batch = Array("[\(payloads.joined(separator: ","))]".utf8)
            #expect(try server.ask("POST", "/v1/batches", token: token, body: batch).json.rejected.items.count == 1)
            let lines = try server.ask("GET", "/metrics").body.split(separator: "\n")
            #expect(lines.contains("hangar_inputs_rejected_total 1"))
            #expect(lines.contains("hangar_payloads_stored_total 1"))
        }

        @Test func onlyAnAdminsOwnPageChangesAnything() throws {
            let server = try serve()
            #expect(try server.post(Payloads.hang()).status == 200)
            let id = try #require(server.ask("GET", "/v1/report").json.causes[0].id.text)
            func cookie(_ token: String) throws -> String {
                let form = "token=" + (token.addingPercentEncoding(withAllowedCharacters: .alphanumerics) ?? "")
                return "Cookie: "
                    + (try #require(server.ask("POST", "/", token: nil, body: Array(form.utf8))["Set-Cookie"])).prefix {
                        $0 != ";"
                    }
            }
            func key(_ cookie: String) throws -> Substring? {
                try server.ask("GET", "/causes/\(id)", token: nil, headers: [cookie]).body.firstMatch(
                    of: /name="key" value="(\w+)"/)?.1
            }
            func press(_ headers: [String], key: Substring) throws -> Int {
                try server.ask(
                    "POST", "/causes/\(id)/state", token: nil, headers: headers,
                    body: Array("state=ignored&in=&key=\(key)".utf8)
                ).status
            }
            let admin = try cookie(Served.admin)
            let viewer = try cookie(Self.viewer)
            let own = try #require(try key(admin))
            #expect(try key(viewer) == nil)
            #expect(try press([viewer], key: own) == 403)
            #expect(try press([admin], key: "") == 403)
            #expect(try press([admin, "Sec-Fetch-Site: same-site"], key: own) == 403)
            #expect(
                try server.ask(
                    "POST", "/v1/causes/\(id)/state", token: nil, headers: [admin],
                    body: Array(#"{"state":"ignored"}"#.utf8)
                ).status == 401)
            #expect(try server.ask("GET", "/v1/marks").json.marks.items.isEmpty)
            #expect(try press([admin, "Sec-Fetch-Site: same-origin"], key: own) == 303)
            #expect(try server.ask("GET", "/v1/marks").json.marks.items.count == 1)
        }
    }
}
