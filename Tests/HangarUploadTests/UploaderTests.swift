import Foundation
import Testing

@testable import HangarUpload

struct UploaderTests {
    @Test func sendsFinishedReportsOldestFirstAndNothingElse() async throws {
        let install = try Install("b", "a")
        let server = try MockCollector()
        try install.write("m", to: "metrickit-m.json", second: -1)
        let others = ["hangar-c.ongoing.json", "hangar-d.txt", "notes.json"]
        for name in others + [".hangar-runs/hangar-e.json"] { try install.write("no", to: name) }
        try FileManager.default.createSymbolicLink(
            at: install.file("hangar-link.json"), withDestinationURL: install.file("notes.json"))
        #expect(await install.uploader(to: server).sendNow() == .init(sent: 3))
        #expect(server.bodies == ["m", "b", "a"])
        #expect(install.names == (others + ["hangar-link.json"]).sorted())
        #expect(install.troubles.isEmpty)
        #expect(server.requests.first?.line == "POST /v1/reports HTTP/1.1")
        #expect(server.requests.first?.headers["authorization"] == "Bearer secret-token")
    }

    @Test func largeAndEmptyReportsArriveAsTheyAre() async throws {
        let install = try Install()
        let server = try MockCollector()
        let large = String(repeating: "0123456789", count: 200_000)
        try install.write(large, to: "hangar-a.json")
        try install.write("", to: "hangar-b.json")
        #expect(await install.uploader(to: server).sendNow() == .init(sent: 2))
        let isIntact = server.bodies == [large, ""]
        #expect(isIntact)
    }

    @Test func installIDLastsUntilItIsTurnedOff() async throws {
        let install = try Install()
        let server = try MockCollector()
        try install.write("damaged", to: ".hangar-runs/install-id")
        var stored: [String?] = []
        for isOn in [true, true, false] {
            try install.write("a", to: "hangar-a.json")
            await install.uploader(to: server, sendsInstallID: isOn).sendNow()
            stored.append(try? String(contentsOf: install.file(".hangar-runs/install-id"), encoding: .utf8))
        }
        let id = try #require(stored[0].flatMap(UUID.init)).uuidString
        #expect(stored == [id, id, nil])
        #expect(server.requests.map { $0.headers["hangar-install"] } == stored)
    }

    @Test(arguments: [400, 413]) func refusedReportIsSetAside(status: Int) async throws {
        let install = try Install("a", "b")
        let server = try MockCollector { $0.body == "a" ? MockCollector.answer(status) : MockCollector.receipt }
        #expect(await install.uploader(to: server).sendNow() == .init(sent: 1, refused: 1))
        #expect(await install.uploader(to: server).sendNow() == .init())
        #expect(install.names == ["hangar-a.refused.json"])
        #expect(install.troubles == ["Hangar will not upload hangar-a.json again: the answer was \(status)."])
    }

    @Test(arguments: [MockCollector.answer(500), "", String(MockCollector.receipt.dropLast(5))])
    func failingReportsBlockNoOthers(answer: String) async throws {
        let install = try Install("a", "b", "c", "d", "good")
        let server = try MockCollector { $0.body == "good" ? MockCollector.receipt : answer }
        #expect(await install.pass(to: server, at: 0) == .init(remaining: 5))
        #expect(await install.pass(to: server, at: 31) == .init(sent: 1, remaining: 4))
        #expect(server.bodies == ["a", "b", "c", "d", "good", "a", "b", "c"])
    }

    @Test(arguments: [401, 403], ["Bearer", #"Bearer realm="hangar""#, #"Basic realm="proxy""#])
    func wrongTokenKeepsEverything(status: Int, challenge: String) async throws {
        let install = try Install("a", "b")
        let server = try MockCollector { _ in
            MockCollector.answer(status, "WWW-Authenticate: \(challenge)", body: Install.token)
        }
        #expect(await install.uploader(to: server).sendNow() == .init(remaining: 2))
        #expect(server.bodies == ["a"])
        #expect(
            install.troubles == [
                "Hangar's upload token was not accepted: the answer was \(status). The reports are kept."
            ])
    }

    @Test(arguments: [403, 422]) func aProxyThatObjectsToOneReportBlocksNoOthers(status: Int) async throws {
        let install = try Install("a", "b")
        let server = try MockCollector { $0.body == "a" ? MockCollector.answer(status) : MockCollector.receipt }
        #expect(await install.pass(to: server, at: 0) == .init(remaining: 2))
        #expect(await install.pass(to: server, at: 31) == .init(sent: 1, remaining: 1))
        #expect(install.names == ["hangar-a.json"])
    }

    #if os(Linux)
        @Test func anotherProcessHasItsTurnUntilItEnds() async throws {
            let install = try Install("a")
            let server = try MockCollector()
            let other = Process()
            let input = Pipe()
            let output = Pipe()
            other.executableURL = URL(fileURLWithPath: "/usr/bin/env")
            other.arguments = ["flock", install.file(".hangar-runs").path, "sh", "-c", "echo; read line"]
            other.standardInput = input
            other.standardOutput = output
            let (ends, end) = AsyncStream.makeStream(of: Void.self)
            other.terminationHandler = { _ in end.finish() }
            try other.run()
            _ = try output.fileHandleForReading.read(upToCount: 1)
            let uploader = install.uploader(to: server)
            #expect(await uploader.sendNow() == .init(remaining: 1))
            try input.fileHandleForWriting.write(contentsOf: Data([10]))
            for await _ in ends {}
            #expect(await uploader.sendNow() == .init(sent: 1))
        }
    #endif

    @Test func captivePortalAcknowledgesNothing() async throws {
        let install = try Install("a", "b")
        let server = try MockCollector { _ in MockCollector.answer(200, body: "<html>Sign in</html>") }
        #expect(await install.uploader(to: server).sendNow() == .init(remaining: 2))
        #expect(server.bodies == ["a"])
        #expect(install.troubles.count == 1)
    }

    @Test(arguments: [401, 302, 304, 204, 100].map { MockCollector.answer($0) } + ["not HTTP\r\n\r\n"])
    func bareOrGarbledAnswerKeepsTheReport(answer: String) async throws {
        let install = try Install("a")
        let server = try MockCollector { _ in answer }
        #expect(await install.uploader(to: server).sendNow() == .init(remaining: 1))
        #expect(server.bodies == ["a"])
        #expect(install.troubles.count == 1)
    }

    @Test(arguments: [301, 302, 307, 308]) func redirectIsNotFollowed(status: Int) async throws {
        let install = try Install("a")
        let elsewhere = try MockCollector()
        let server = try MockCollector { _ in MockCollector.answer(status, "Location: \(elsewhere.address)/") }
        #expect(await install.uploader(to: server).sendNow() == .init(remaining: 1))
        #expect(elsewhere.requests.isEmpty)
        #expect(install.troubles == ["Hangar cannot upload: the answer was \(status). The reports are kept."])
    }

    @Test func collectorThatIsDownCostsOneTry() async throws {
        let install = try Install("a", "b")
        let server = try MockCollector(nil)
        #expect(await install.uploader(to: server).sendNow() == .init(remaining: 2))
        #expect(install.troubles.map { $0.contains("out of reach") } == [true])
        withExtendedLifetime(server) {}
    }

    @Test(arguments: [429, 503]) func retryAfterBindsLaterProcesses(status: Int) async throws {
        let install = try Install("a", "b")
        let server = try MockCollector()
        let busy = try MockCollector { _ in MockCollector.answer(status, "retry-after: 600") }
        #expect(await install.pass(to: busy, at: 0) == .init(remaining: 2))
        #expect(await install.pass(to: server, at: 599) == .init(remaining: 2))
        #expect(await install.pass(to: server, at: 616) == .init(sent: 2))
    }

    @Test func retryAfterHoldsWhereNothingCanBeSaved() async throws {
        let install = try Install("a")
        try FileManager.default.removeItem(at: install.file(".hangar-runs"))
        try install.write("in the way", to: ".hangar-runs")
        let server = try MockCollector { _ in MockCollector.answer(503, "Retry-After: 86400") }
        let uploader = install.uploader(to: server)
        for _ in 0..<2 { await uploader.sendNow() }
        #expect(server.requests.map { $0.headers["hangar-install"] } == [nil])
    }

    @Test func secondUploaderStandsBackAndStopAbandonsTheRequest() async throws {
        let install = try Install("a", "b")
        let (arrivals, arrival) = AsyncStream.makeStream(of: Void.self)
        let gate = DispatchSemaphore(value: 0)
        defer { gate.signal() }
        let slow = try MockCollector { _ in
            arrival.finish()
            gate.wait()
            return MockCollector.receipt
        }
        let server = try MockCollector()
        let first = install.uploader(to: slow)
        let second = install.uploader(to: server)
        async let abandoned = first.sendNow()
        for await _ in arrivals {}
        #expect(await second.sendNow() == .init(remaining: 2))
        first.stop()
        #expect(await abandoned == .init(remaining: 2))
        #expect(await first.sendNow() == .init(remaining: 2))
        #expect(await second.sendNow() == .init(sent: 2))
        #expect(slow.bodies == ["a"])
        #expect(install.troubles.isEmpty)
    }

    @Test func sendsAtTheStartAndAgainUnasked() async throws {
        let install = try Install("a")
        let (arrivals, arrival) = AsyncStream.makeStream(of: Void.self)
        let server = try MockCollector { request in
            // Written during the first pass, so that only a later one can find it.
            if request.body == "a" { try? install.write("b", to: "hangar-b.json") } else { arrival.finish() }
            return MockCollector.receipt
        }
        let uploader = install.uploader(to: server, interval: .zero)
        defer { uploader.stop() }
        for await _ in arrivals {}
        #expect(await uploader.sendNow() == .init())
        #expect(server.bodies == ["a", "b"])
    }

    @Test func reportsThatVanishMeanwhileAreNoTrouble() async throws {
        let install = try Install("a", "b")
        let server = try MockCollector { _ in
            for name in install.names { unlink(install.file(name).path) }
            return MockCollector.receipt
        }
        #expect(await install.uploader(to: server).sendNow() == .init(sent: 1))
        #expect(install.troubles.isEmpty)
    }
}
