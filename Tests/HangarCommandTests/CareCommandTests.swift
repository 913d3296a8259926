import Foundation
import TestSupport
import Testing

/// `check`, `backup`, `forget`, `prune` and an upgrade, when things go wrong around them.
@Suite struct CareCommandTests {
    /// A disk of a chosen size is a tmpfs in a namespace of the test's own, which some kernels do not allow.
    private static let hasSmallDisks = (try? Scratch().shell("unshare -rm mount -t tmpfs disk .")) != nil
    private static let oldStore = "\(repository)/Tests/Fixtures/1/fleet/store"
    private let scratch: Scratch

    init() throws { scratch = try Scratch() }

    /// The script has a store at `disk/store`, and `fill KB` leaves its disk with so much room.
    private func onASmallDisk(_ script: String) throws -> String {
        try scratch.write(
            "script",
            """
            mkdir disk; mount -t tmpfs -o size=32m disk disk
            hangar() { '\(program)' "$@" --store disk/store; }
            fill() { cat /dev/zero > disk/filler 2> /dev/null || truncate -s "-$1K" disk/filler; }
            \(script)
            """)
        return try scratch.shell("unshare -rm sh -e script")
    }

    @Test func damageFailsTheCheckAndEveryQuestionUntilItIsRepaired() throws {
        try #require(scratch.hangar(["ingest"] + sample).status == 0)
        let whole = try scratch.hangar(["report"]).output
        #expect(try scratch.json(["check"]).payloads.number == 1923)

        let database = URL(fileURLWithPath: scratch["store/hangar.sqlite"])
        var bytes = try Data(contentsOf: database)
        for page in stride(from: 0, to: bytes.count, by: 1 << 18) { bytes[page + 4095] ^= 1 }
        try bytes.write(to: database)
        let refused = try scratch.hangar(["report"])
        #expect(refused.status == 2)
        #expect(refused.errors.contains("Run hangar check --repair"))
        #expect(try scratch.hangar(["check"]).status == 1)
        #expect(try scratch.json(["check", "--repair"]).lost.items.isEmpty)
        #expect(try scratch.hangar(["report"]).output == whole)

        try Data(count: 100_000).write(to: database)
        #expect(try scratch.hangar(["check", "--repair"]).errors.contains("past repair: restore a backup"))
    }

    @Test(.enabled(if: hasSmallDisks)) func pruningAFullDiskGivesItsRoomBack() throws {
        let days = (0..<20_000).map {
            #"{"timeStampBegin":"202\#($0 % 10 == 0 ? 5 : 0)-10-05","appVersion":"1","cpuMetrics":{"cumulativeCPUTime":\#($0)}}"#
        }
        try scratch.write("days.jsonl", days.joined(separator: "\n"))
        let output = try onASmallDisk(
            """
            '\(program)' ingest days.jsonl --store first > /dev/null; '\(program)' backup disk/store --store first > /dev/null
            stat -c %s disk/store/hangar.sqlite; fill 0
            hangar prune --older-than 2021-01-01 > /dev/null; stat -c %s disk/store/hangar.sqlite
            cp -R disk/store store
            """)
        let sizes = output.split(separator: "\n").compactMap { Int($0) }
        try #require(sizes.count == 2)
        #expect(sizes[1] < sizes[0] / 3)
        #expect(try scratch.json(["check"]).payloads.number == 2000)
    }

    @Test(.enabled(if: hasSmallDisks)) func anUpgradeThatLacksRoomChangesNothing() throws {
        let output = try onASmallDisk(
            """
            cp -R '\(Self.oldStore)' disk/store; gunzip -r disk/store; cp disk/store/hangar.sqlite before; fill 500
            ! hangar report 2>&1
            cmp before disk/store/hangar.sqlite
            """)
        #expect(output.contains("of free room to be upgraded"))
    }

    /// The kill comes at the first call that is sure to be in the middle: as the finished draft is about to be put in place.
    @Test func anUpgradeThatIsKilledGoesOnFromWhereItWas() throws {
        try scratch.shell("cp -R '\(Self.oldStore)' store; gunzip -r store; cp -R store undisturbed")
        let killed = try scratch.run([
            "strace", "-f", "-o", "/dev/null", "-e", "inject=/^rename:signal=KILL", program, "report", "--store",
            "store",
        ])
        try #require(killed.status != 0)
        try scratch.shell("test -f store/hangar.sqlite-draft; cmp store/hangar.sqlite undisturbed/hangar.sqlite")
        let resumed = try scratch.hangar(["report"])
        #expect(resumed.errors.contains("Resuming"))
        #expect(try resumed.output == scratch.hangar(["report", "--store", "undisturbed"]).output)
    }
}

extension CollectorTests {
    @Suite struct Care {
        private func post(_ payload: String, from install: String, to server: Served) throws {
            let reply = try server.ask(
                "POST", "/v1/reports", headers: ["Hangar-Install: \(install)"], body: Array(payload.utf8))
            try #require(reply.status == 200)
        }

        @Test func theHeaderNamesAnInstallThatCanBeForgottenWhileUploadsGoOn() throws {
            let server = try Served()
            let id = "6F9619FF-8B86-D011-B42D-00C04FC964FF"
            try post(Payloads.hang(seconds: 1), from: id, to: server)
            try post(Payloads.hang(seconds: 2), from: id.lowercased(), to: server)
            try post(Payloads.hang(seconds: 3), from: "another", to: server)
            #expect(try server.ask("GET", "/v1/report").json.causes[0].installs.number == 2)
            #expect(try server.scratch.run(["grep", "-rqi", id, "store"]).status == 1)
            #expect(try server.scratch.json(["forget", "--install", id]).removed.number == 2)
            try post(Payloads.hang(seconds: 4), from: "another", to: server)
            #expect(try server.ask("GET", "/v1/trend").json.series[0].days[0].events.hang.number == 2)
        }

        @Test func aBackupDuringUploadsIsWholeAndHasAllThatCameBefore() throws {
            let server = try Served()
            try server.addSample()
            let finished = DispatchSemaphore(value: 0)
            Thread.detachNewThread {
                _ = try? server.scratch.hangar(["backup", "copy"])
                finished.signal()
            }
            var uploads = 0
            while finished.wait(timeout: .now()) == .timedOut {
                uploads += 1
                try post(Payloads.hang(seconds: uploads), from: "one", to: server)
            }
            let copy = try server.scratch.json(["check", "--store", "copy"])
            #expect(try (1923...1923 + Double(uploads)).contains(#require(copy.payloads.number)))
            #expect(copy.symbolFiles.number == 2)
            #expect(try server.stored() == 1923 + uploads)
        }
    }
}
