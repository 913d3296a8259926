import HangarFormats
import HangarModel
import TestSupport
import Testing

@Suite struct DiagnosticTests {
    private typealias P = Payloads
    private let leaf = P.tree([[P.frame("Shop", 16)]])

    @Test func aCrashRunsFromTheInnermostFrameAndItsCallersLoseOne() throws {
        let crash = try event(
            P.diagnostic(P.tree([[P.chain([("Shop", 16), ("Shop", 32), ("dyld", 48)])]]), #""signal":11"#))
        #expect(crash.path == ["Shop+16", "Shop+31", "dyld+47"])
    }

    @Test func aHangRunsFromTheOutermostFrameAndIsNotAdjustedTwice() throws {
        let hang = try event(
            P.diagnostic(P.tree([[P.chain([("dyld", 47), ("Shop", 31), ("Shop", 16)])]]), #""hangDuration":"2 sec""#))
        #expect(hang.path == ["Shop+16", "Shop+31", "dyld+47"])
    }

    @Test func sampledCallersThatAppleLeftAloneLoseOneOnARM64Only() throws {
        let tree = P.tree([[P.chain([("dyld", 48), ("Shop", 32), ("Shop", 16)])]])
        #expect(try event(P.diagnostic(tree, #""hangDuration":"2 sec""#)).path == ["Shop+16", "Shop+31", "dyld+47"])
        let intel = #""hangDuration":"2 sec","platformArchitecture":"x86_64""#
        #expect(try event(P.diagnostic(tree, intel)).path == ["Shop+16", "Shop+32", "dyld+48"])
    }

    @Test func aHangThatEndsInDyldIsTurnedRound() throws {
        let tree = P.tree([[P.chain([("Shop", 16), ("Shop", 32), ("dyld", 48)], count: "9")]])
        let hang = try event(P.diagnostic(tree, #""hangDuration":"2 sec""#))
        #expect(hang.path == ["Shop+16", "Shop+31", "dyld+47"])
        #expect(hang.tree.samples == 9)
    }

    @Test func aStackThatRunsIntoDyldIsNotTurnedRound() throws {
        let lookUp: [(String, UInt64)] = [("Shop", 32), ("libswiftCore.dylib", 64), ("dyld", 48)]
        let dlopen: [(String, UInt64)] = [("Shop", 31), ("Shop", 63), ("dyld", 48)]
        let worker: [(String, UInt64)] = [("libsystem_pthread.dylib", 32), ("Shop", 64), ("dyld", 48)]
        for frames in [lookUp, dlopen, worker] {
            #expect(
                try event(P.diagnostic(P.tree([[P.chain(frames)]]), #""hangDuration":"2 sec""#)).path.first == "dyld+48"
            )
        }
    }

    @Test func aFrameWithNoNameTakesItsBinarysName() throws {
        let frames = P.frame("Shop", 7, [#"{"binaryUUID":"\#(P.shopID)","offsetIntoBinaryTextSegment":4}"#])
        #expect(try event(P.diagnostic(P.tree([[frames]]), #""hangDuration":"2 sec""#)).path == ["Shop+4", "Shop+7"])
    }

    @Test func aLoadAddressInTheOffsetFieldIsUndone() throws {
        let frame = #"{"binaryName":"Shop","offsetIntoBinaryTextSegment":4303568896,"address":4303593520}"#
        #expect(try event(P.diagnostic(P.tree([[frame]]), #""signal":5"#)).path == ["Shop+24624"])
    }

    @Test func countsIncludeCalleesAndMayLeaveARemainder() throws {
        let root = P.frame("dyld", 3, count: "10", [P.frame("Shop", 4, count: "6"), P.frame("Shop", 8, count: "3")])
        let short = P.frame("dyld", 3, count: "1", [P.frame("Shop", 4, count: "5")])
        let cpu = try event(
            P.diagnostic(P.tree([[root, root], [short]], perThread: false), #""totalCPUTime":"48 sec""#))
        #expect(cpu.tree.nodes.map(\.samples) == [1, 6, 3, 1, 6, 3, 0, 5])
        #expect(cpu.weight == 48)
    }

    @Test func aHangIsItsMainThreadOnly() throws {
        let threads = [[P.frame("Shop", 4, count: "2")], [P.frame("Other", 4, count: "50")]]
        #expect(
            try event(P.diagnostic(P.tree(threads, attributed: nil), #""hangDuration":"2 sec""#)).path == ["Shop+4"])
    }

    @Test func theCrashedThreadMayBeAnywhereOrEmpty() throws {
        #expect(
            try event(P.diagnostic(P.tree([[], [], [P.frame("Shop", 4)]], attributed: 2), #""signal":5"#)).path == [
                "Shop+4"
            ])
        #expect(try event(P.diagnostic(P.tree([[P.frame("Shop", 4)], []], attributed: 1), #""signal":5"#)).path == [])
    }

    @Test func framesMayLackAnyField() throws {
        let frames =
            #"{"subFrames":[{"binaryUUID":"\#(P.shopID.lowercased())","subFrames":[{"binaryName":"Kit","address":18446744073709551615}]}]}"#
        let crash = try event(P.diagnostic(P.tree([[frames]]), #""signal":5"#))
        #expect(crash.path == ["?+?", "?+?", "Kit+?"])
        #expect(crash.binaries.compactMap(\.id?.description) == [P.shopID])
    }

    @Test(
        arguments: [
            (#""hangDuration":"3 sec""#, Kind.hang, 3), (#""launchDuration":"2500 ms""#, .launch, 2.5),
            (#""totalCPUTime":"90 sec","totalSampledTime":"120 sec""#, .cpu, 90),
            (#""writesCaused":"2,000 byte""#, .diskWrite, 2000),
            (#""exceptionType":1"#, .crash, 1),
        ] as [(String, Kind, Double)])
    func aLoneDiagnosticIsKnownByItsMetadata(facts: String, kind: Kind, weight: Double) throws {
        let found = try event(P.diagnostic(leaf, facts))
        #expect(found.kind == kind)
        #expect(found.weight == weight)
        #expect(found.date == nil)
    }

    @Test func aBareTreeIsACrashUnlessItShowsSignsOfSampling() throws {
        #expect(try event(P.tree([[P.chain([("Shop", 4), ("dyld", 8)])]])).kind == .crash)
        #expect(try event(P.tree([[P.chain([("Shop", 5), ("Shop", 7), ("dyld", 10)])]])).kind == .crash)
        for sampled in [
            P.chain([("dyld", 8), ("Shop", 4)]), P.frame("Shop", 4, count: "2"), P.frame("Shop", 7),
            P.frame("Shop", 4, [P.frame("Shop", 8), P.frame("Shop", 12)]),
        ] {
            #expect(try event(P.tree([[sampled]])).kind == .profile)
        }
    }

    @Test(arguments: [
        ("Namespace SIGNAL, Code 0xb", 11, Kind.crash, ExitReason.badAccess),
        ("Namespace SPRINGBOARD, Code 0x8badf00d", 9, .watchdog, .watchdog),
        ("Namespace FRONTBOARD, Code 2343432205", 9, .watchdog, .watchdog),
        ("FRONTBOARD 2343432205", 9, .watchdog, .watchdog),
        ("<RBSTerminateContext| domain:10 code:0xDEAD10CC explanation:x>", 9, .kill, .fileLock),
        ("Namespace SPRINGBOARD, Code 0xc00010ff", 9, .kill, .thermal),
        ("Namespace X, Code 0x2182bad2", 9, .kill, .taskTimeout),
        ("Namespace JETSAM, Code 0x7", 9, .memory, .memoryLimit), ("", 9, .kill, .unknown), ("", 6, .crash, .abnormal),
        ("", 4, .crash, .illegalInstruction),
    ])
    func terminationsAreToldApart(text: String, signal: Int, kind: Kind, reason: ExitReason) throws {
        let found = try event(
            P.diagnostic(leaf, #""exceptionType":10,"signal":\#(signal),"terminationReason":"\#(text)""#))
        #expect(found.kind == kind)
        #expect(found.termination?.reason == reason)
        #expect(found.termination?.basis == (reason == .unknown ? .unknown : .reported))
    }

    @Test func aWatchdogMessageGivesItsEventAndAllowance() throws {
        let text =
            #"<RBSTerminateContext| domain:10 code:0x8BADF00D explanation:app:12 exhausted real (wall clock) time allowance of 19.50 "#
            + #"seconds\nWatchdogEvent: scene-create\nWatchdogVisibility: Background\n\"Elapsed total CPU time (seconds): 6.0 (user 4, "#
            + #"system 2), 10% CPU\",\n\"Elapsed application CPU time (seconds): 0.600, 1% CPU\">"#
        let facts = try event(P.diagnostic(leaf, #""signal":9,"terminationReason":"\#(text)""#)).termination?.watchdog
        #expect(facts == .init(event: "scene-create", allowance: 19.5, visibility: "Background", appCPUPercent: 1))
    }

    @Test func exceptionsHangTypesAndSignpostsAreKept() throws {
        let facts =
            #""signal":6,"objectiveCexceptionReason":{"exceptionName":"NSRangeException","composedMessage":"index 3"},"#
            + #""signpostData":[{"name":"Load","category":"Feed"}]"#
        let crash = try event(P.diagnostic(leaf, facts))
        #expect(crash.termination?.exceptionName == "NSRangeException")
        #expect(crash.termination?.exceptionMessage == "index 3")
        #expect(crash.signposts == ["Feed: Load"])
        let hang = #"{"hangType":"Main Runloop Hang","# + P.diagnostic(leaf, #""hangDuration":"1 sec""#).dropFirst()
        #expect(try event(hang).hangType == "Main Runloop Hang")
    }

    @Test func anOS27ReportNamesItsBinariesApart() throws {
        let tree =
            #"{"callStackPerThread":true,"binaryInfo":[{"uuid":"\#(P.shopID)","name":"Shop"}],"callStackThreads":[{"threadAttributed":true,"#
            + #""rootFrames":[{"binaryUUID":"\#(P.shopID)","offsetIntoBinaryTextSegment":8,"subFrames":[]}]}]}"#
        let hang = try event(
            #"{"version":"2.0.0","hangDiagnostic":{"callStackTree":\#(tree),"hangDuration":{"unit":"ms","value":1500}}}"#
        )
        #expect(hang.path == ["Shop+8"])
        #expect(hang.duration == 1.5)
        let memory = try event(#"{"version":"2.0.0","memoryExceptionDiagnostic":{"callStackTree":\#(tree)}}"#)
        #expect(memory.kind == .memory)
        #expect(memory.termination?.reason == .memoryLimit)
        let facts = #""signal":9,"exceptionCode":18446744073709551615,"terminationCategory":"fileLock""#
        #expect(
            try event(#"{"crashDiagnostic":{"callStackTree":\#(tree),\#(facts)}}"#).termination?.reason == .fileLock)
    }

    @Test func aDamagedDiagnosticCostsOnlyItself() throws {
        let good = P.diagnostic(leaf, #""signal":6"#)
        let reading = try Reading(
            P.payload(
                "crashDiagnostics", good, P.diagnostic(P.tree([[P.frame("Shop", 4, count: "-1")]]), #""signal":6"#)
            ).utf8)
        #expect(reading.reports.map(\.events.count) == [1])
        #expect(reading.rejected == ["crashDiagnostics[1] has a sampleCount that is not a whole number from 0 up"])
    }

    @Test func stacksAreReadUpToTheDepthLimit() throws {
        let crash = { P.diagnostic(P.tree([[P.chain(Array(repeating: ("Shop", 8), count: $0))]]), #""signal":11"#) }
        #expect(try event(crash(50_000)).tree.heaviestPath.count == 50_000)
        #expect(try Reading(crash(50_001).utf8).rejected == ["\(ReadError.tooDeep)"])
        #expect(throws: ReadError.tooDeep) {
            try Reading(String(repeating: "[", count: 200_000).utf8 + Array(repeating: 0x5d, count: 200_000))
        }
    }

    @Test func aFingerprintIgnoresSpellingAndNothingElse() throws {
        let mark = { (text: String) in try #require(Reading(text.utf8).reports.first).fingerprint }
        let plain = try mark(
            #"{"callStacks":[{"a":1,"b":"x/y"},{"rootFrames":[],"c":[1,2]}],"callStackPerThread":true}"#)
        #expect(
            try plain
                == mark(
                    #"{ "callStackPerThread" : true, "callStacks" : [ {"b":"x\/\u0079", "a":1.0}, {"rootFrames":[],"c":[1e0,2]} ] }"#
                ))
        for other in [
            #"[{"a":1,"b":"x/y"},{"rootFrames":[],"c":[2,1]}]"#, #"[{"rootFrames":[],"c":[1,2]},{"a":1,"b":"x/y"}]"#,
            #"[{"b":1,"a":"x/y"},{"rootFrames":[],"c":[1,2]}]"#, #"[{"a":"1","b":"x/y"},{"rootFrames":[],"c":[1,2]}]"#,
        ] {
            #expect(try plain != mark(#"{"callStacks":\#(other),"callStackPerThread":true}"#))
        }
    }
}
