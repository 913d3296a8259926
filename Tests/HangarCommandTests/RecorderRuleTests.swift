#if os(Linux)
    import Testing

    @testable import HangarRecorder

    @Suite struct RecorderRuleTests {
        @Test(arguments: [
            (AttachRules(scope: 1), "ptrace_scope is 1"),
            (AttachRules(scope: 2, isOwnChild: true), "ptrace_scope is 2"),
            (AttachRules(hasCapability: true, scope: 3), "ptrace_scope is 3"),
            (AttachRules(isOtherUsers: true), "another user's"),
            (AttachRules(hasCapability: true, tracer: 9), "process 9 is tracing"),
            (AttachRules(hasSeccompFilter: true), "seccomp"),
            (AttachRules(scope: 1, isOwnChild: true), "not dumpable"),
        ])
        func aRefusalNamesItsSetting(rules: AttachRules, words: String) {
            #expect(rules.reason.contains(words))
        }

        @Test func aThreadsNameMayHaveBrackets() throws {
            let status = try #require(ProcFiles.Status("12 (a) R (b) S 7 12 12 0"))
            #expect((status.name, status.state, status.parent) == ("a) R (b", "S", 7))
        }

        @Test(arguments: [
            ("/srv/app (deleted)", "/srv/app"),
            ("/srv/old (deleted)/app", "/srv/old (deleted)/app"),
            ("/srv/old (deleted)/app (deleted)", "/srv/old (deleted)/app"),
        ])
        func onlyTheEndOfAPathIsTheKernelsDeletedMark(written: String, path: String) {
            #expect(ProcFiles.withoutDeletedMark(written) == path)
        }

        @Test func aWaitThatAStopWouldChangeIsNotStopped() throws {
            func allowsStop(_ name: String, limit: String = "0x0") throws -> Bool {
                let calls = (0..<450).compactMap { BlockedCall("\($0) 0x3 0x0 0x1 \(limit) 0x0 0x0 0x7000 0x1000\n") }
                return try #require(calls.first { $0.name == name }).allowsStop
            }
            #expect(try allowsStop("futex") && allowsStop("epoll_pwait", limit: "0xffffffff"))
            #expect(try !allowsStop("write") && !allowsStop("epoll_pwait", limit: "0x32"))
            #expect(BlockedCall("running\n") == nil)
        }

        @Test func looksThatMissTheRunningAreSaidTo() {
            #expect(CPUTimeCheck(seen: 260_000_000, measured: 970_000_000).doubt?.contains("260 ms") == true)
            #expect(CPUTimeCheck(seen: 9_000_000_000, measured: 9_700_000_000).doubt == nil)
        }

        @Test func starvedLooksAddUpToTheSchedulersFigure() {
            var ledger = StarvationLedger()
            let starved = (0..<100).count { _ in
                ledger.add(starved: 3)
                return ledger.isStarved(for: 10, hadTurn: true)
            }
            #expect(starved == 30)
        }
    }
#endif
