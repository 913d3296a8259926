import HangarModel
import TestSupport
import Testing

@Suite struct SampledReportTests {
    private typealias F = SystemReports.Frame

    private func leaves(_ event: Event) -> [String] {
        event.tree.nodes.filter { $0.samples > 0 }.map { "\($0.frame.offset ?? 0)×\(Int($0.samples))" }
    }

    @Test func aCPUReportIsAKillOnlyIfItSaysSo() throws {
        let event = try systemEvent(SystemReports.cpu())
        #expect(event.kind == .cpu)
        #expect(event.termination == nil)
        #expect(event.duration == 48)
        #expect(event.sampledDuration == 50)
        #expect(leaves(event) == ["200×7", "300×3"])
        #expect(event.path == ["Shop+200", "Shop+99", "dyld+59"])
        #expect(event.particulars?.limit?.allowed == 48)
        #expect(event.particulars?.limit?.period == 60)
        let fatal = try systemEvent(SystemReports.cpu(action: "Process killed"))
        #expect(fatal.kind == .cpu)
        #expect(fatal.termination?.reason == .cpuLimit)
        #expect(!fatal.showsLastMoment)
    }

    @Test(arguments: [
        (
            "disk writes", "Writes: 2147.49 MB of file backed memory dirtied over 60 seconds", "none", Kind.diskWrite,
            2_147_490_000.0
        ),
        ("wakeups", "Wakeups: 45001 wakeups over the last 60 seconds", "none", .profile, 45001),
        ("wakeups", "Wakeups: 45001 wakeups over the last 60 seconds", "Process killed", .kill, 45001),
    ])
    func otherProcessesKeepTheirShare(word: String, use: String, action: String, kind: Kind, used: Double) throws {
        let body = """
            Powerstats for:   helperd [7]
            Num samples:      6 (60%)
            \(SystemReports.tree([(0, 6, F("dyld", 1))]))

            Powerstats for:   Shop [42]
            Num samples:      4 (40%)
            \(SystemReports.tree([(0, 4, F("Shop", 100))]))
            """
        let event = try systemEvent(
            SystemReports.sampled(facts: "Event: \(word)\nAction taken: \(action)\n\(use)", body: body))
        #expect(event.kind == kind)
        #expect(event.particulars?.limit?.used == used)
        #expect(event.particulars?.limit?.over == 60)
        #expect(leaves(event) == ["100×4"])
        #expect(event.particulars?.unplacedSamples == 6)
    }

    @Test func aHangReportIsItsMainThreadWithoutTheKernel() throws {
        let body = """
            Process:          Shop [42]

              Thread 0x2    Thread name "worker"    10 samples (1-10)
            \(SystemReports.tree([(0, 10, F("Shop", 900))]))

              Thread 0x1    DispatchQueue "com.apple.main-thread"(1)    10 samples (1-10)    priority 46
              10  <truncated backtrace> 1-10
                10  Cart.pay() + 20 (Cart.swift:12,5 in Shop + 100) [0x100000064] 1-10
                  10  read + 8 (libsystem_kernel.dylib + 50) [0x130000032] (blocked by turnstile) 1-10
                   *10  sleep + 4 (kernel + 9) [0xffffff8000000009] 1-10
            """
        let event = try systemEvent(
            SystemReports.sampled(facts: "Event: hang\nDuration: 2.50s (sampling started after 1s)", body: body))
        #expect(event.kind == .hang)
        #expect(event.duration == 2.5)
        #expect(event.blamedThread == 1)
        #expect(event.path == ["libsystem_kernel.dylib+50", "Shop+99", "?+?"])
        #expect(event.tree.samples == 10)
        #expect(event.names.flatMap(\.symbols).contains(Symbol(function: "Cart.pay()", file: "Cart.swift", line: 12)))
        #expect(event.particulars?.threadNames == ["worker", "com.apple.main-thread"])
    }

    @Test(arguments: [
        ("Event: hang\nDuration: 10.00s (process was unresponsive for 50 seconds before sampling)", 60.0),
        ("Reason: Slow response to HID event\nDuration: 4.90s", 4.9),
    ])
    func aHangIsAllOfItsTargetsMainThread(facts: String, seconds: Double) throws {
        let body = """
            Process:          ShopWidget
              Thread 0x9    3 samples
            \(SystemReports.tree([(0, 3, F("Shop", 900))]))
            Process:          Shop
              Thread 0x1    DispatchQueue "saving"(2)    8 samples
            \(SystemReports.tree([(0, 8, F("Shop", 100))]))
              Thread 0x1    DispatchQueue "com.apple.main-thread"(1)    2 samples
            \(SystemReports.tree([(0, 2, F("Shop", 200))]))
            """
        let event = try systemEvent(SystemReports.sampled(facts: facts, body: body))
        #expect(event.kind == .hang)
        #expect(event.duration == seconds)
        #expect(leaves(event) == ["100×8", "200×2"])
    }

    @Test func sampleDrawsItsTreeWithCharacters() throws {
        let text = """
            Process:         Shop [42]
            Date/Time:       2026-10-05 12:00:00.500 +0200
            Physical footprint:         2.0M

            Call graph:
                9 Thread_1   DispatchQueue_1: com.apple.main-thread  (serial)
                + 9 main  (in Shop) + 4  [0x100000064]  main.swift:3
                +   6 ???  (in Shop)  load address 0x100000000 + 0xc8  [0x1000000c8]
                +   ! 6 read  (in libsystem_kernel.dylib) + 8,12,...  [0x130000032,0x130000036,...]
                +   3 Feed.sort(by:)  (in Shop (GPU)) + 4  [0x10000012c]
                9 Thread_2: worker
                  9 start  (in dyld) + 8  [0x110000010]

            Total number in stack (recursive counted multiple, when >=5):
                    9       main  (in Shop) + 4  [0x100000064]

            \(SystemReports.images)
            """
        let event = try systemEvent(text)
        #expect(event.kind == .profile)
        #expect(event.threads.map(\.samples) == [9, 9])
        #expect(leaves(event) == ["50×6", "300×3"])
        #expect(event.functions() == ["read", "?", "main"])
        #expect(event.particulars?.footprint == 2_097_152)
        #expect(event.particulars?.threadNames == ["com.apple.main-thread", "worker"])
    }

    @Test func aTreeThatLostItsIndentationIsNotGuessed() throws {
        let clean = SystemReports.cpu()
        let kept = Reading(system: Pasted.text(clean, keepsPadding: true).utf8)
        #expect(Pasted.gist(kept) == Pasted.gist(Reading(system: clean.utf8)))
        let flat = Reading(system: Pasted.text(clean).utf8)
        let event = try #require(flat.reports.first?.events.first)
        #expect(flat.warnings.first?.contains("lost the indentation") == true)
        #expect(leaves(event) == ["200×7"])
        #expect(event.particulars?.unplacedSamples == 3)
    }
}
