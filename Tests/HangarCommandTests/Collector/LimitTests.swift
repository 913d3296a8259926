import Foundation
import TestSupport
import Testing

@testable import HangarServer

extension CollectorTests {
    @Suite struct Bounds {
        @Test func aBodyIsLimitedBeforeAndAfterUnpacking() throws {
            let server = try Served(["--max-upload", "1"])
            let padded = { (size: Int) in
                Payloads.hang() + String(repeating: " ", count: size - Payloads.hang().utf8.count)
            }
            #expect(try server.post(padded((1 << 20) + 1)).status == 413)
            let chunked = try Client(server)
            chunked.begin("POST", "/v1/reports", headers: ["Transfer-Encoding: chunked"])
            chunked.send(Array("200000\r\n\(padded(2 << 20))\r\n0\r\n\r\n".utf8))
            #expect(try chunked.reply().status == 413)
            let announced = try Client(server)
            announced.begin("POST", "/v1/reports", headers: ["Content-Length: 99999999999"])
            #expect(try announced.reply().status == 413)

            try server.scratch.write("fits.json", padded(4 << 20))
            try server.scratch.write("over.json", padded((4 << 20) + 1))
            // What is passed over, as `._` files are, counts too.
            try server.scratch.shell(
                "gzip -k fits.json over.json; cp over.json ._a; zip -q over.zip over.json; zip -q litter.zip ._a")
            for file in ["over.json.gz", "over.zip", "litter.zip"] {
                let reply = try server.post(file: file)
                #expect(reply.status == 413, "\(file)")
                #expect(reply.body.contains("unpacks to more than the limit of 4 MB"), "\(file)")
            }
            let small = #"{"hangarMonitor":1,"id":"a","date":1,"origin":{},"summary":{}}"#
            try server.scratch.shell("yes '\(small)' | head -50001 | gzip > many.gz")
            #expect(
                try server.post(file: "many.gz").json.error.text == "upload has more reports than the limit of 50000")
            #expect(try server.stored() == 0)
            #expect(try server.post(padded(1 << 20)).status == 200)
            #expect(try server.post(file: "fits.json.gz").status == 200)
        }

        @Test func bodiesOnTheirWayInShareALimit() throws {
            let server = try Served()
            let stall = {
                let client = try Client(server)
                try client.beginUpload(of: 16 << 20)
                client.send([UInt8](repeating: 32, count: (16 << 20) - 100))
                return client
            }
            var stalled = try (0..<4).map { _ in try stall() }
            try eventually {
                let reply = try server.post(Payloads.hang())
                if reply.asksToRetry && reply.body.contains("too much is being uploaded") { return true }
                // A post that overlaps a body's last bytes gets that body refused instead, which frees its room.
                stalled.append(try stall())
                return false
            }
            stalled = []
            try eventually { try server.post(Payloads.hang()).status == 200 }
        }

        @Test func tooManyConnectionsAreToldToRetry() throws {
            let server = try Served(["--max-connections", "2"])
            var held = try (0..<2).map { _ in try Client(server) }
            for client in held { try client.beginUpload(of: 10) }
            let reply = try server.post(Payloads.hang())
            #expect(reply.status == 503)
            #expect(reply.asksToRetry)
            held.removeAll()
            try eventually { try server.post(Payloads.hang()).status == 200 }
        }

        @Test func silentAndTricklingClientsAreDropped() throws {
            let server = try Served(["--timeout", "1"])
            let silent = try Client(server)
            let headers = try Client(server)
            let body = try Client(server)
            headers.send(Array("GET /healthz HTTP/1.1\r\nSlow: ".utf8))
            body.begin("POST", "/v1/reports", headers: ["Content-Length: 100000"])
            try eventually { ![headers.send([65]), body.send([32])].contains(true) }
            #expect(throws: Client.Closed.self) { try silent.reply() }
        }

        @Test func tooManyUploadsAreToldToRetry() throws {
            let server = try Served(["--max-rate", "1"])
            #expect(try server.post(Payloads.hang()).status == 200)
            try eventually {
                let reply = try server.post(Payloads.hang())
                return reply.status == 429 && reply.asksToRetry
            }
            try eventually { try server.post(Payloads.hang()).status == 200 }
        }

        @Test func aQuietSpellSavesUpOnlyASecondsWorth() {
            let start = ContinuousClock.now
            var limit = RateLimit(perSecond: 4, at: start)
            let admitted = [0, 0.5, 100].map { time in (0..<10).count { _ in limit.admits(at: start + .seconds(time)) }
            }
            #expect(admitted == [4, 2, 4])
        }
    }
}
