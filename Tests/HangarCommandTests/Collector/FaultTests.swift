import Foundation
import TestSupport
import Testing

@testable import HangarServer

extension CollectorTests {
    @Suite struct Faults {
        /// Each payload's length is its number, so the store can be asked which it has.
        private func numbers(in scratch: Scratch) throws -> [Int] {
            try scratch.json(["show"]).events.items.map { Int($0.duration.number ?? 0) }.sorted()
        }

        @Test func aKillUnderLoadLosesNothingAcknowledgedAndDoublesNothing() throws {
            let scratch = try Scratch()
            let acknowledged = Locked<Set<Int>>([])
            for round in 1...3 {
                let server = try Served(in: scratch)
                let clients = DispatchGroup()
                for client in 1...8 {
                    clients.enter()
                    Thread.detachNewThread {
                        // Every round starts over, so much of what it sends is sent again.
                        for number in stride(from: client, to: 100_000, by: 8) {
                            guard (try? server.post(Payloads.hang(seconds: number)))?.status == 200 else { break }
                            acknowledged.with { _ = $0.insert(number) }
                        }
                        clients.leave()
                    }
                }
                try eventually { acknowledged.with(\.count) > round * 100 }
                server.send(SIGKILL)
                clients.wait()
                try server.exitStatus()
                let stored = try numbers(in: scratch)
                #expect(Set(stored).count == stored.count)
                #expect(acknowledged.with { $0.isSubset(of: stored) })
            }
        }

        @Test func aFullDiskGets503AndDamagesNothing() throws {
            let scratch = try Scratch()
            let server = try Served(in: scratch, prelude: "ulimit -f 600")
            let batch = { (first: Int, count: Int) in
                (first..<first + count).map { Payloads.hang(seconds: $0) }.joined(separator: "\n")
            }
            #expect(try server.post(batch(1, 3)).status == 200)
            for reply in [
                try server.post(batch(10, 3000)),
                try server.ask("PUT", "/v1/symbols", body: Array(repeating: 0, count: 1 << 20)),
            ] {
                #expect(reply.status == 503)
                #expect(reply.asksToRetry)
                #expect(!reply.body.contains(scratch.path))
            }
            #expect(server.log.contains("uploads get 503, because the store at store"))
            #expect(try server.post(batch(4, 1)).status == 200)
            #expect(try server.stored() == 4)
            #expect(try numbers(in: scratch) == [1, 2, 3, 4])
        }

        @Test func uploadsAreAcknowledgedOnlyWhileTheCollectorsOwnStoreIsInPlace() throws {
            let server = try Served()
            try server.scratch.shell("cp -R store copy; rm -r store")
            #expect(try server.ask("GET", "/metrics").body.contains("hangar_store_readable 0"))
            #expect(try server.post(Payloads.hang()).status == 503)
            #expect(try server.scratch.hangar(["ingest", "-"], input: Payloads.hang(seconds: 5)).status == 0)
            #expect(try server.post(Payloads.hang()).status == 503)
            #expect(server.log.contains("replaced"))
            try server.scratch.shell("rm -r store; mv copy store")
            #expect(try server.post(Payloads.hang()).status == 200)
            #expect(try server.scratch.json(["report"]).inputs.read.number == 1)
        }

        @Test func theLogSaysWhyAnAdminsBatchWasNotStored() throws {
            let server = try Served()
            try server.scratch.shell("rm -r store")
            let outcome = try server.scratch.run(
                [program, "ingest", sample[0], "--server", "http://127.0.0.1:\(server.port)"],
                environment: ["HANGAR_TOKEN": Served.admin])
            #expect(outcome.status == 2)
            #expect(server.log.contains("uploads get 503, because"))
        }

        @Test func aCutArchiveOfSymbolsFailsTheReleaseJob() throws {
            let server = try Served()
            try server.scratch.shell(
                "tar c -b1 -C '\(repository)/Tests/Fixtures/TwoReleases' dSYMs > all; head -c $(($(wc -c < all) * 3 / 4)) all > cut"
            )
            let reply = try server.ask("PUT", "/v1/symbols", body: server.bytes(of: "cut"))
            #expect(reply.status == 400)
            #expect(reply.json.error.text?.contains("other symbols were stored") == true)
        }

        @Test func stoppingLetsAnUploadUnderWayEnd() throws {
            let server = try Served()
            let client = try Client(server)
            let body = Array(Payloads.hang(seconds: 7).utf8)
            try client.beginUpload(of: body.count)
            server.send(SIGTERM)
            try eventually { (try? Client(server)) == nil }
            client.send(body)
            #expect(try client.reply().status == 200)
            #expect(try server.exitStatus() == 0)
            #expect(try numbers(in: server.scratch) == [7])
        }

        @Test func aSlowQueryHoldsUpNeitherUploadsNorMetrics() throws {
            let scratch = try Scratch()
            // The query stops in the middle of its read, for as long as this stand-in for the symbolizer waits.
            try scratch.write(
                "slow",
                "#!/bin/sh\ncd '\(scratch.path)'; : > waiting\nfor n in $(seq 600); do [ -e go ] && exit; sleep 0.1; done\n"
            )
            let server = try Served(in: scratch, prelude: "chmod +x slow; export HANGAR_SYMBOLIZER=$PWD/slow")
            try server.addSample()
            let query = try Client(server)
            query.begin("GET", "/v1/report")
            try eventually { FileManager.default.fileExists(atPath: scratch["waiting"]) }
            #expect(try server.post(Payloads.hang()).status == 200)
            #expect(try server.ask("GET", "/metrics").body.contains("hangar_store_readable 1"))
            #expect(!query.hasAnswer)
            try scratch.write("go", "")
            _ = try query.reply()
        }
    }
}
