import HangarAnalysis
import HangarFleet
import HangarModel
import Testing

@Suite struct CauseTests {
    private let stacks = Stacks()

    @Test func oneHangFeedsSeveralCausesByItsSamples() {
        let hang = stacks.event(
            seconds: 10,
            [
                (runLoop + ["a()", "b()@7", "Foundation"], 6), (runLoop + ["a()@3"], 3),
                (runLoop + ["QuartzCore", "libobjc.A.dylib"], 1),
            ])
        let group = stacks.fold([hang]).summary.groups[0]
        #expect(
            group.causes.map { "\($0.label.title) \($0.line?.line ?? 0) \($0.weight) \($0.events)" } == [
                "b() 7 6.0 1", "a() 3 3.0 1",
            ])
        #expect(group.unattributed == 0.1)
        #expect(group.unattributedParts.map(\.item) == ["QuartzCore"])
    }

    @Test(arguments: [
        "a()|b()", "b()|Swift:Array.map<A>(_:)", "b()|Swift runtime failure: overflow", "specialized b<A>()",
        "closure #1 in closure #2 in b()",
        "b()|partial apply for closure #1 in c()", "b()|protocol witness for P.f() in conformance T",
        "b()|outlined copy of T",
        "b()|<deduplicated_symbol>()", "b()|merged c()", "b()|@objc T.f()",
        "(2) suspend resume partial function for b()",
    ])
    func theInnermostOwnFunctionIsBlamed(frame: String) {
        #expect(stacks.cause(runLoop + ["outer()", frame, "libswiftCore.dylib"])?.label.title == "b()")
    }

    @Test(arguments: [
        ("__17-[Cart reload:]_block_invoke_2", "-[Cart reload:]"), ("-[Cart(Sync) send]", "-[Cart(Sync) send]"),
        ("__load_block_invoke", "load"),
        ("int shop::Box<int>::get<long>(long, char const*) const", "shop::Box::get()"),
        ("parse(char const*)", "parse()"),
        ("shop::run(int)::$_0::operator()() const", "shop::run()"),
        ("shop::Less::operator()(int) const", "shop::Less::operator()()"),
        ("(anonymous namespace)::step(int)", "step()"), ("static Money.< infix(_:_:)", "static Money.< infix(_:_:)"),
        ("implicit closure #1 in default argument 0 of Cart.add(_:)", "Cart.add(_:)"),
        ("helper #1 (_:) in Cart.total.getter", "Cart.total.getter"),
        ("Array<A>.sum()", "Array.sum()"), ("sort_rows.cold.1", "sort_rows"), ("Cart.cold.getter", "Cart.cold.getter"),
    ])
    func variantsCountAsTheirFunction(name: String, enclosing: String) {
        #expect(FunctionName.enclosing(name) == enclosing)
    }

    @Test func blocksAreUnwrappedAtAnyDepth() {
        let nested = String(repeating: "invocation function for block in ", count: 20_000) + "shop::run(int)"
        #expect(FunctionName.enclosing(nested) == "shop::run()")
    }

    @Test func aNegativeLineStillHasAPlaceInTheOrder() {
        let hang = stacks.event([(runLoop + ["a()@-1"], 1), (runLoop + ["a()@2"], 1)])
        #expect(stacks.fold([hang]).summary.causes.map(\.line?.line) == [-1])
    }

    @Test func idsArePinned() {
        #expect(stacks.cause(runLoop + ["PriceFormatter.string(_:)"])?.id == "8e19eb31ac6e753d")
        #expect(stacks.cause(runLoop + ["Shop.debug.dylib!PriceFormatter.string(_:)"])?.id == "8e19eb31ac6e753d")
        #expect(stacks.cause(runLoop + ["Kit"]).map { "\($0.label.title) \($0.id)" } == "Kit+0x1a2c 614d93f8436d4dba")
    }

    @Test func theEntryPointIsNotBlamedForTheEventLoop() {
        #expect(stacks.cause(["dyld", "main", "App.main()", "SwiftUI", "UIKitCore"]) == nil)
        #expect(stacks.cause(["dyld", "Unnamed", "Unnamed", "UIKitCore"]) == nil)
        #expect(stacks.cause(["main", "UIKitCore"]) == nil)
        #expect(stacks.cause(["dyld", "main", "libswiftUIKit.dylib", "UIKitCore"]) == nil)
        #expect(stacks.cause(["dyld", "main", "setUp()", "libsqlite3.dylib"])?.label.title == "setUp()")
        #expect(
            stacks.cause(["dyld", "dyld", "dyld", "initialise()", "CoreFoundation"])?.label.title == "initialise()")
        #expect(stacks.cause(runLoop + ["tapped()", "UIKitCore"])?.label.title == "tapped()")
    }

    @Test func aBinaryIsSystemByNameOrPlaceAndNeverByItsSymbols() {
        #expect(stacks.cause(runLoop + ["a()", "Foundation!-[NSData length]"])?.label.title == "a()")
        var hang = stacks.event([(runLoop + ["a()", "SomePrivateKit"], 1)])
        #expect(stacks.fold([hang]).summary.causes.map(\.label.binary) == ["SomePrivateKit"])
        hang.binaries[hang.binaries.count - 1].place = .system
        #expect(stacks.fold([hang]).summary.causes.map(\.label.title) == ["a()"])
    }

    @Test func notMinePassesOverBinariesAndFunctions() {
        let stack = runLoop + ["a()", "-[Log write:]", "FirebaseCore!send()"]
        #expect(stacks.cause(stack, notMine: ["firebase*"])?.label.title == "-[Log write:]")
        #expect(stacks.cause(stack, notMine: ["Firebase????", "-[Log *]"])?.label.title == "a()")
    }

    @Test func crashReportersAreNotBlamed() {
        let terminate = [
            "CoreFoundation", "libobjc.A.dylib", "libc++abi.dylib", "Reporter!onTerminate()", "libsystem_c.dylib",
        ]
        let signal = ["libsystem_platform.dylib", "Reporter!onSignal()", "libsystem_kernel.dylib"]
        for tail in [terminate, signal, terminate + signal, ["libsystem_platform.dylib"]] {
            #expect(stacks.fold([stacks.crash(runLoop + ["a()"] + tail)]).summary.causes.map(\.label.title) == ["a()"])
        }
    }

    @Test func aStackOverflowIsItsCycleWhereverItGivesOut() {
        let cycle = Array(repeating: ["walk()", "enter()@5|visit()@9"], count: 100).flatMap(\.self)
        let crashes = [cycle, cycle + ["walk()"], cycle + ["walk()", "log()", "Foundation"]].map {
            stacks.crash(runLoop + $0)
        }
        let causes = stacks.fold(crashes).summary.causes
        #expect(causes.map { "\($0.label.title) \($0.events) \($0.line?.line ?? 0)" } == ["enter() 3 5"])
        #expect(causes.first?.cycle == ["enter()", "visit()", "walk()"])
        #expect(causes.first?.advice.first?.item.pattern == .recursion)
        let trap = stacks.crash(runLoop + cycle + ["check()"], Termination(signal: 5))
        #expect(stacks.fold([trap]).summary.causes.map(\.label.title) == ["check()"])
    }

    @Test(arguments: [
        Termination(signal: 9, code: 0xdead_10cc), Termination(signal: 9, code: 0xc000_10ff),
        Termination(statedReason: .memoryLimit), Termination(signal: 9),
    ])
    func someKillsShowOnlyBystanders(termination: Termination) {
        let group = stacks.fold([stacks.crash(runLoop + ["a()"], termination)]).summary.groups[0]
        #expect(group.causes.isEmpty)
        #expect(group.unattributed == 1)
        #expect(group.unattributedParts.first?.item.hasPrefix("killed") == true)
    }

    @Test(arguments: [7, 8]) func thinCalleesRollUpFromEight(callees: Int) throws {
        let thin = (0..<callees).map { (runLoop + ["body()", "part\($0)()", "leaf\($0)()"], 1.0) }
        let hangs = [
            stacks.event(seconds: Double(callees), thin),
            stacks.event(seconds: Double(100 - callees), [(runLoop + ["big()"], 1)]),
        ]
        let fold = stacks.fold(hangs)
        let causes = fold.summary.causes
        guard callees == 8 else { return #expect(causes.count == 8 && !causes.contains { $0.label.title == "body()" }) }
        #expect(causes.map { "\($0.label.title) \($0.events) \($0.rolledUp.count)" } == ["big() 1 0", "body() 1 8"])
        let detail = try #require(fold.details(idPrefix: causes[1].rolledUp[0].item.causeID).first)
        #expect(abs(detail.cause.share - 0.01) < 1e-9)
        #expect(detail.listedUnder.map(\.title) == ["body()"])
    }

    @Test func nothingRollsUpUnderTheEntryPointOrFromABigCallee() {
        let callbacks = (0..<20).map { (runLoop + ["tap\($0)()"], 1.0) }
        let shared = (0..<10).map { (runLoop + ["body()", "part\($0)()", "format()"], 1.0) }
        let causes = stacks.fold([stacks.event(callbacks + shared + [(runLoop + ["big()"], 70)])]).summary.causes
        #expect(causes.count == 22)
        #expect(causes.prefix(2).map(\.label.title) == ["big()", "format()"])
    }

    @Test func crashesDoNotRollUp() {
        let crashes = (0..<100).map { stacks.crash(runLoop + ["dispatch()", "initializeWithPart\($0)()"]) }
        #expect(stacks.fold(crashes).summary.causes.count == 100)
    }

    @Test func theLineIsTheNewestReleases() {
        let events = [("1.9", "a()@5", 9.0), ("1.10", "a()@8", 2), ("1.10", "a()@9", 1)].map {
            stacks.event(seconds: $2, version: $0, [(runLoop + [$1], 1)])
        }
        #expect(stacks.fold(events).summary.causes.map(\.line?.line) == [8])
    }

    @Test func missingSymbolsComeMostValuableFirst() {
        let events = [
            stacks.event(seconds: 1, [(runLoop + ["Caller", "Small"], 1)]),
            stacks.event(seconds: 9, [(runLoop + ["Caller", "Large"], 1)]),
        ]
        #expect(stacks.fold(events).summary.missingSymbols.map(\.binary) == ["Large", "Small", "Caller"])
    }

    @Test func eachDistinctAddressIsLookedUpOnce() {
        _ = stacks.fold(
            (0..<50).map { stacks.event([(runLoop + ["a()", "f\($0 % 3)()"], 1), (runLoop + ["a()"], 1)]) })
        #expect(stacks.lookUps.sorted() == ["a()", "f0()", "f1()", "f2()", "main"])
    }

    @Test func anAddressListedOncePerInlinedFunctionIsNotDoubled() {
        let functions = { (os: String, repeats: Int) in
            var crash = stacks.crash(["dyld"] + Array(repeating: "a()|b()", count: repeats) + ["libdispatch.dylib"])
            crash.context.os = OSVersion(os)
            return EventDetail(crash, table: SiteTable(symbols: stacks)).stack.compactMap(\.symbol?.function).joined()
        }
        #expect(functions("iOS 26.0", 2) == "b()a()")
        #expect(functions("iOS 18.0", 2) == "b()a()b()a()")
        #expect(functions("iOS 26.0", 3) == "b()a()b()a()b()a()")
    }

    @Test(arguments: 1...20 as ClosedRange<UInt64>) func weightIsConservedAndOrderChangesNothing(seed: UInt64) {
        var random = SeededRandom(seed: seed)
        let frames =
            (0..<40).map { "f\($0)()@\($0 % 3 + 1)" } + [
                "UIKitCore", "Foundation", "Unnamed", "outlined copy()", "dyld",
            ]
        let events = (0..<30).map { _ in
            let paths = (0..<Int.random(in: 0...6, using: &random)).map { _ -> ([String], Double) in
                let stack = (0..<Int.random(in: 0...4, using: &random)).compactMap { _ in
                    frames.randomElement(using: &random)
                }
                return (
                    runLoop + (seed % 2 == 0 ? ["body()"] : []) + stack,
                    [1, 3, 7, 1e19].randomElement(using: &random) ?? 1
                )
            }
            return stacks.event(seconds: .random(in: 1...30, using: &random), version: "\(random.next() % 3)", paths)
        }
        let group = stacks.fold(events).summary.groups[0]
        #expect(abs(group.weight - events.reduce(0) { $0 + ($1.duration ?? 0) }) < 1e-9)
        #expect(abs(group.causes.reduce(group.unattributed) { $0 + $1.share } - 1) < 1e-12)
        #expect(abs(group.unattributedParts.reduce(0) { $0 + $1.share } - group.unattributed) < 1e-12)
        let parts = { (releases: [HangarAnalysis.Cause.InRelease]) in
            releases.map { ($0.release, $0.events, $0.weight, $0.share) }
        }
        let figures = { (group: GroupSummary) in
            group.causes.map {
                "\($0.id) \($0.share) \(parts($0.releases)) \($0.states) \($0.advice) \($0.rolledUp) \($0.line as Any)"
            }
                + ["\(parts(group.releases)) \(group.unattributedParts) \(parts(group.unattributedReleases))"]
        }
        #expect(figures(stacks.fold(events.shuffled(using: &random)).summary.groups[0]) == figures(group))
    }
}
