import HangarAnalysis
import HangarModel
import Testing

private let kernel = "libsystem_kernel.dylib"

@Suite struct AdviceTests {
    private let stacks = Stacks()

    @Test(arguments: [
        (["Vision", "CoreML", "Espresso"], Pattern.modelInference, ThreadState.running),
        (["UIKitCore", "CoreGraphics", "ImageIO", "AppleJPEG"], .imageDecoding, .running),
        (["libsqlite3.dylib", kernel], .database, .blockedOnFile),
        (["CoreData", "libdispatch.dylib", kernel], .database, .blockedOnLock),
        (["Foundation", kernel], .fileIO, .blockedOnFile),
        (["Foundation", "CFNetwork", "libdispatch.dylib", kernel], .synchronousRequest, .blockedOnNetworkOrIPC),
        (["Security", "libxpc.dylib", "libdispatch.dylib", kernel], .synchronousIPC, .blockedOnNetworkOrIPC),
        (["libdispatch.dylib", kernel], .lockWait, .blockedOnLock),
        (["Foundation", "libsystem_pthread.dylib", kernel], .lockWait, .blockedOnLock),
        (["Foundation", "libswiftCore.dylib", "Foundation"], .jsonParsing, .running),
        (["UIKitCore", "CoreAutoLayout"], .layout, .running),
        (["CoreGraphics", "libRIP.A.dylib"], .drawing, .running),
    ])
    func librariesAloneGiveAPatternAway(callees: [String], pattern: Pattern, state: ThreadState) throws {
        let cause = try #require(stacks.cause(runLoop + ["a()"] + callees))
        #expect(cause.advice.map(\.item.pattern) == [pattern])
        #expect(cause.advice.first?.item.evidence == .libraryNames)
        #expect(cause.states.map(\.item) == [state])
    }

    @Test(arguments: [("a()", []), ("formatPrice()", [Pattern.formatter]), ("matchRegex()", [.regularExpression])])
    func whereLibrariesFitSeveralPatternsOnlyANameChooses(function: String, prescribed: [Pattern]) throws {
        let cause = try #require(stacks.cause(runLoop + [function, "Foundation", "libicucore.A.dylib"]))
        #expect(cause.advice.map(\.item.pattern) == prescribed)
        #expect(cause.possibilities.isEmpty != prescribed.isEmpty)
    }

    @Test func functionNamesAreStrongerEvidence() {
        let advice = stacks.cause(runLoop + ["a()", "Foundation!+[NSJSONSerialization JSONObjectWithData:]"])?.advice
            .first?.item
        #expect(advice?.pattern == .jsonParsing)
        #expect(advice?.evidence == .functionNames)
        #expect(
            stacks.cause(runLoop + ["a()", "libsystem_c.dylib!nanosleep", kernel])?.states.map(\.item) == [.asleep])
    }

    @Test func whatDoesNotShowGetsNoAdvice() {
        #expect(
            stacks.cause(["dyld", "main", "UIKitCore", "CoreAutoLayout", "myDateFormatter()", "libswiftCore.dylib"])?
                .advice.isEmpty == true)
        #expect(stacks.cause(runLoop + ["Row.init(from:)", "libswiftCore.dylib"])?.advice.isEmpty == true)
        let unclear = stacks.cause(runLoop + ["a()", "libsystem_c.dylib", kernel])
        #expect(unclear?.advice.isEmpty == true)
        #expect(unclear?.states.map(\.item) == [.blocked])
        let abort = stacks.crash(
            runLoop + ["a()", "libsystem_c.dylib", "libsystem_pthread.dylib", kernel], Termination(signal: 6))
        #expect(stacks.fold([abort]).summary.causes.map(\.advice.count) == [0])
        let stray = stacks.event([(runLoop + ["a()"], 9), (runLoop + ["a()", "ImageIO"], 1)])
        #expect(stacks.fold([stray]).summary.causes.map(\.advice.count) == [0])
    }

    @Test(arguments: [63, 64]) func tooManyThreadsIsSixtyFour(threads: Int) {
        var hang = stacks.event([(runLoop + ["a()"], 1)])
        hang.threads += Array(repeating: CallTree(), count: threads - 1)
        #expect(
            stacks.fold([hang]).summary.causes[0].advice.map(\.item.pattern) == (threads == 64 ? [.manyThreads] : []))
    }

    @Test(arguments: ["No such row", "No such row."]) func anExceptionsMessageEndsInOneFullStop(message: String) {
        var ending = Termination(signal: 6)
        ending.exceptionName = "NSRangeException"
        ending.exceptionMessage = message
        #expect(Explanation.paragraphs(ending).first == "The app crashed on an uncaught NSRangeException: No such row.")
    }

    @Test(arguments: [6, 11], [nil, "walk()"]) func anExceptionsMessageIsQuotedOnce(signal: Int, cycle: String?) {
        var ending = Termination(signal: signal)
        ending.exceptionName = "NSRangeException"
        ending.exceptionMessage = "No such row"
        #expect(Explanation.paragraphs(ending, cycle: cycle).count { $0.contains("No such row") } == 1)
    }

    @Test func endingsAreExplainedWithTheirEvidence() {
        var ending = Termination(signal: 9, machException: 10, code: 0x8bad_f00d)
        ending.watchdog = .init(event: "process-exit", allowance: 5, appCPUPercent: 1)
        let text = Explanation.paragraphs(ending).joined(separator: " ")
        for part in ["did not quit within 5 s", "process-exit", "waiting", "SIGKILL", "EXC_CRASH", "0x8badf00d"] {
            #expect(text.contains(part))
        }
        #expect(Explanation.paragraphs(Termination(signal: 9))[0].contains("does not say why"))
    }
}
