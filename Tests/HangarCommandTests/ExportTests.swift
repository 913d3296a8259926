import Foundation
import TestSupport
import Testing

/// CI runs the tests that need Go's pprof whatever happens, so that a lost reader fails and is not skipped.
private let wantsPprof =
    ProcessInfo.processInfo.environment["CI"] != nil || (try? Scratch().run(["go", "version"]))?.status == 0

@Suite struct ExportCommandTests {
    private let scratch: Scratch
    private let planted: [Value]
    private let formats = ["folded", "speedscope", "pprof"]

    init() throws {
        scratch = try Scratch()
        planted = try Value(
            parsing: String(contentsOfFile: "\(repository)/Tests/Fixtures/TwoReleases/planted.json", encoding: .utf8)
        )
        .causes.items
    }

    /// The whole weight of a kind in the sample, unattributed time included.
    private func plantedTotal(_ kind: String) throws -> Double {
        let cause = try #require(planted.first { $0.kind.text == kind })
        return try #require(cause.weight.number) / #require(cause.share.number)
    }

    @discardableResult
    private func export(_ arguments: [String], input: String = "") throws -> Outcome {
        let outcome = try scratch.hangar(["export"] + arguments, input: input)
        try #require(outcome.status == 0, "\(outcome.errors)")
        return outcome
    }

    private func pprof(_ flags: String...) throws -> String {
        let outcome = try scratch.run(["go", "tool", "pprof"] + flags + ["out.pb.gz"])
        try #require(outcome.status == 0 && outcome.errors.isEmpty, "\(outcome.errors)")
        return outcome.output
    }

    private func deepHang() -> String {
        let stack = Payloads.chain((0..<50_000).map { ("Shop", UInt64($0 * 4 + 8)) }, count: "5")
        return Payloads.payload(
            "hangDiagnostics", Payloads.diagnostic(Payloads.tree([[stack]]), #""hangDuration":"2 sec""#))
    }

    @Test func foldedStacksAreTheHangsAndSayWhatIsLeftOut() throws {
        let outcome = try export(sample)
        let lines = outcome.output.split(separator: "\n")
        let weight = { (lines: [Substring]) in lines.compactMap { Double($0.split(separator: " ").last!) }.reduce(0, +)
        }
        #expect(try weight(lines) == (plantedTotal("hang") * 1e6).rounded())
        let formatter = lines.filter { $0.contains(";PriceFormatter.string(_:)") }
        #expect(try abs(weight(formatter) - #require(planted[0].weight.number) * 1e6) < 5)
        #expect(lines.allSatisfy { $0.hasPrefix("dyld;") })
        #expect(
            outcome.errors.flowed == "note: these are hang stacks from metrickit, weighed in microseconds. "
                + "Left out: launch, cpu, diskWrite, crash, watchdog; use --kind to pick one.")
        #expect(try export(sample + ["--kind", "diskWrite"]).errors.flowed.hasSuffix("weighed in bytes."))
    }

    @Test func speedscopeHasAProfileForEachKind() throws {
        let file = try Value(parsing: export(sample + ["--format", "speedscope"]).output)
        #expect(file["$schema"].text == "https://www.speedscope.app/file-format-schema.json")
        #expect(file.profiles.items.map(\.unit.text) == ["seconds", "seconds", "seconds", "bytes", "none", "none"])
        let frames = file.shared.frames.items
        for cause in planted {
            let kind = try #require(cause.kind.text)
            let profile = try #require(file.profiles.items.first { $0.name.text?.hasPrefix("\(kind) in ") == true })
            #expect(try abs(#require(profile.endValue.number) / plantedTotal(kind) - 1) < 1e-9)
            #expect(profile.type.text == "sampled")
            #expect(profile.samples.items.count == profile.weights.items.count)
            let weights = zip(profile.samples.items, profile.weights.items).filter { stack, _ in
                stack.items.map { frames[Int($0.number!)] }.contains {
                    $0.name.text == cause.function.text && $0.file.text == cause.file.text
                        && $0.line.number == cause.line.number
                }
            }
            #expect(try abs(weights.compactMap(\.1.number).reduce(0, +) / #require(cause.weight.number) - 1) < 1e-9)
        }
        #expect(file.profiles[0].samples.items.allSatisfy { frames[Int($0[0].number!)].name.text == "dyld" })
    }

    @Test(.enabled(if: wantsPprof)) func goReadsThePlantedWeightsAndLinesFromPprof() throws {
        try export(sample + ["--format", "pprof", "-o", "out.pb.gz"])
        for kind in Set(planted.compactMap(\.kind.text)) {
            let isTime = ["hang", "launch", "cpu"].contains(kind)
            let (unit, scale) = isTime ? ("us", 1e6) : (kind == "diskWrite" ? "B" : "count", 1)
            let top = try pprof("-top", "-lines", "-nodefraction=0", "-sample_index=\(kind)", "-unit=\(unit)")
            let number = { (word: Substring) in Double(word.prefix { $0.isNumber || $0 == "." }) }
            let total = try #require(top.firstMatch(of: /of (\S+) total/).flatMap { number($0.1) })
            #expect(try total == (plantedTotal(kind) * scale).rounded(), "\(kind)")
            for cause in planted where cause.kind.text == kind {
                let place = " \(cause.function.text!) \(cause.file.text!):\(Int(cause.line.number!))"
                let row = try #require(top.split(separator: "\n").first { $0.hasSuffix(place) }, "\(top)")
                let cumulative = try #require(number(row.split(separator: " ")[3]))
                #expect(try abs(cumulative - #require(cause.weight.number) * scale) < 5, "\(row)")
            }
        }
        #expect(try pprof("-top").hasPrefix("File: Shop\nType: hang\n"))
        let tags = try pprof("-tags")
        #expect(["2.0.0+200", "2.1.0+210", "com.example.shop", "8e19eb31ac6e753d"].allSatisfy(tags.contains))
        #expect(try !pprof("-top", "-tagfocus=release=^2.0").contains("PriceFormatter"))
    }

    @Test(.enabled(if: wantsPprof)) func goReadsADeepStackAndSimulatedDataApart() throws {
        try scratch.write("in/deep.json", deepHang())
        try scratch.write("in/test.json", Payloads.hang(seconds: 7, binary: "testBinaryName"))
        try export(["in", "--format", "pprof", "-o", "out.pb.gz"])
        let traces = try pprof("-traces", "-sample_index=hang")
        #expect(traces.split(separator: "\n").count { $0.contains("Shop+0x") } >= 50_000)
        #expect(try pprof("-top", "-sample_index=hang_simulated").contains("of 7s total"))
    }

    @Test func simulatedDataIsNeverMixedWithReal() throws {
        try scratch.write("in/real.json", Payloads.hang())
        try scratch.write("in/test.json", Payloads.hang(seconds: 7, binary: "testBinaryName"))
        let folded = try export(["in"])
        #expect(folded.output.hasSuffix(" 2000000\n"))
        #expect(!folded.output.contains("testBinaryName"))
        #expect(folded.errors.flowed.contains("Simulated events are left out"))
        #expect(try export(["in/test.json"]).errors.contains("simulated hang stacks"))
        let profiles = try Value(parsing: export(["in", "--format", "speedscope"]).output).profiles.items
        #expect(profiles.map(\.endValue.number) == [2, 7])
        #expect(profiles[1].name.text?.hasPrefix("simulated") == true)
    }

    @Test func fiftyThousandFramesAreKept() throws {
        try scratch.write("deep.json", deepHang())
        #expect(try export(["deep.json"]).output.utf8.count { $0 == UInt8(ascii: ";") } == 49_999)
        let file = try Value(parsing: export(["deep.json", "--format", "speedscope"]).output)
        #expect(file.profiles[0].samples[0].items.count == 50_000)
    }

    @Test func theOrderOfTheInputChangesNoByte() throws {
        let folder = sample[0]
        let files = try FileManager.default.contentsOfDirectory(atPath: folder).sorted().map { "\(folder)/\($0)" }
        for format in formats {
            try export(files + sample.dropFirst() + ["--format", format, "-o", "a"])
            try export(files.reversed() + sample.dropFirst() + ["--format", format, "-o", "b"])
            #expect(FileManager.default.contentsEqual(atPath: scratch["a"], andPath: scratch["b"]), "\(format)")
        }
    }

    @Test func controlCharactersAreSpelledOutInEveryFormat() throws {
        let hang = Payloads.hang(binary: #"E;\"\u001b[2J\u009b\u202e\r\n"#)
        let spelled = #""\u{1b}[2J\u{9b}\u{202e}\u{d}\u{a}"#
        #expect(try export(["-"], input: hang).output.contains(#";E\u{3b}"# + spelled))
        let file = try Value(parsing: export(["-", "--format", "speedscope"], input: hang).output)
        #expect(file.shared.frames.items.contains { $0.file.text == "E;" + spelled })
        try export(["-", "--format", "pprof", "-o", "out.pb.gz"], input: hang)
        #expect(try scratch.shell("gzip -dc out.pb.gz").contains("E;" + spelled))
    }

    @Test func nothingToExportFailsAndLeavesAnOlderFileAlone() throws {
        try scratch.write("out", "older")
        let cases = [
            (Payloads.day(foreground: 60, hangs: []), [], "metric payloads have no stacks"),
            (Payloads.hang(), ["--kind", "crash"], "passes the filters"),
            (Payloads.hang(seconds: 0), [], "no duration"),
        ]
        for (format, (input, flags, message)) in zip(formats, cases) {
            let outcome = try scratch.hangar(["export", "-", "--format", format, "-o", "out"] + flags, input: input)
            #expect(outcome.status == 2, "\(outcome.errors)")
            #expect(outcome.errors.flowed.contains(message), "\(outcome.errors)")
        }
        #expect(try String(contentsOfFile: scratch["out"], encoding: .utf8) == "older")
    }

    @Test func theCommonFlagsHold() throws {
        try scratch.write("in/hang.json", Payloads.hang())
        try scratch.write("in/cut.json", "{")
        let strict = try scratch.hangar(["export", "in", "--strict"])
        #expect(strict.status == 2)
        #expect(strict.output.hasSuffix(" 2000000\n"))
        #expect(try scratch.hangar(["export", "in", "--format", "json"]).errors.contains("one of folded, speedscope"))
        #expect(try export(["--help"]).output.widestLine <= 80)
    }

    #if os(Linux)
        @Test(arguments: ["", "-o -", "-o /dev/stdout"]) func pprofIsNotWrittenToATerminal(flag: String) throws {
            try scratch.write("hang.json", Payloads.hang())
            let command = "'\(program)' export hang.json --format pprof \(flag)"
            let outcome = try scratch.run(["script", "--quiet", "--return", "--command", command, "/dev/null"])
            #expect(outcome.status == 2)
            #expect(outcome.output.hasPrefix("hangar: pprof is a binary format"))
        }
    #endif
}
