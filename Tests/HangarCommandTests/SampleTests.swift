import Foundation
import TestSupport
import Testing

@Suite struct SampleTests {
    private let scratch: Scratch

    init() throws { scratch = try Scratch() }

    @Test func thePlantedCausesAreFoundWithTheirSharesFilesAndLines() throws {
        let planted = try Value(
            parsing: String(contentsOfFile: "\(repository)/Tests/Fixtures/TwoReleases/planted.json", encoding: .utf8))
        let report = try scratch.json(["report"] + sample)
        #expect(report.schema.number == 1)
        #expect(report.missingSymbols.items.isEmpty)
        #expect(report.causes.items.count == planted.causes.items.count)
        #expect(planted.causes.items.count > 5)
        for (found, wanted) in zip(report.causes.items, planted.causes.items) {
            for key in ["kind", "function", "file"] { #expect(found[key].text == wanted[key].text) }
            for key in ["line", "events", "share"] {
                #expect(abs(try #require(found[key].number) - #require(wanted[key].number)) < 1e-9)
            }
        }
        #expect(abs(try #require(report.unattributed.hang.number) - #require(planted.unattributed.hang.number)) < 1e-9)
    }

    @Test func textLeadsWithTheAnswerAndFitsATerminal() throws {
        let text = try scratch.hangar(["report"] + sample).output
        let lead = try #require(text.components(separatedBy: "\n\n").first).flowed
        #expect(lead.contains("2.1.0+210 hangs for 7.97 s"))
        #expect(lead.contains("PriceFormatter.string(_:) at PriceFormatter.swift:7"))
        #expect(text.widestLine <= 80)
        #expect(!text.contains("\u{1b}"))
        #expect(text.flowed.contains("entered more often than left"))
    }

    @Test func anAddressIsNotSaidToBeNewInARelease() throws {
        #expect(try scratch.hangar(["report"] + sample).output.contains("187 reports, only in 2.1.0+210"))
        #expect(try scratch.hangar(["report", sample[0]]).output.contains("187 reports, in 2.1.0+210"))
    }

    @Test func aCauseHasItsCallersLinesReleasesAndDevices() throws {
        let cause = try scratch.json(["cause", "8E19EB"] + sample).causes[0]
        #expect(cause.function.text == "PriceFormatter.string(_:)")
        #expect(cause.lines[0].line.number == 7)
        #expect(cause.callers[0].functions[0].text == "ProductCell.configure(with:thumbnails:)")
        #expect(cause.advice[0].pattern.text == "formatter")
        #expect(cause.releases.items.map(\.events.number) == [0, cause.events.number])
        #expect(cause.devices.items.compactMap(\.events.number).reduce(0, +) == cause.events.number)
        #expect(try scratch.hangar(["cause", "8e19eb31ac6e753d"] + sample).output.widestLine <= 80)
    }

    @Test func showNamesInlinedFramesAndTheFailedCheck() throws {
        let crash = try scratch.json(["show", "--kind", "crash"] + sample).events[0]
        #expect(
            crash.stack.items.prefix(2).map(\.function.text) == [
                "Swift runtime failure: Division by zero", "Cart.averagePrice()",
            ])
        #expect(crash.stack.items.prefix(2).map(\.inlined.number) == [1, 0])
        #expect(crash.stack[1].line.number == 8)
        #expect(crash.explanation.text?.contains("Division by zero") == true)
        #expect(crash.basis.text == "reported")
        #expect(crash.duration.isNull)
    }

    @Test func aWrongDSYMStillGivesAReportAndSaysWhichIsWanted() throws {
        let report = try scratch.json([
            "report", sample[0], "--release", "2.1.0", "--symbols", "\(sample[2])/Shop-2.0.0.app.dSYM", "--symbols",
            "gone",
        ])
        #expect(report.causes.items.allSatisfy { $0.function.text?.hasPrefix("Shop+0x") == true && $0.file.isNull })
        #expect(report.missingSymbols.items.map(\.binary.text) == ["Shop"])
        #expect(report.missingSymbols[0].otherBuilds.items.count == 1)
        #expect(report.missingSymbols[0].uuid.text == report.causes[0].uuid.text)
        #expect(report.inputs.warnings[0].path.text == "gone")
    }

    @Test(.enabled(if: Corpus.isWanted)) func theCorpusIsReportedWithSimulatedDataKeptApart() throws {
        // Output keeps a path whole, so its width would otherwise follow the place of the corpus.
        let folder = "corpus"
        try FileManager.default.createSymbolicLink(
            atPath: scratch[folder], withDestinationPath: "\(Corpus.folder)/metrickit")
        let report = try scratch.json(["report", folder, "--strict"])
        #expect(report.inputs.read.number == 24)
        #expect(report.inputs.warnings.items.isEmpty)
        #expect(report.causes.items.allSatisfy { ($0.simulated.number == 1) == ($0.binary.text == "testBinaryName") })
        #expect(!report.missingSymbols.items.contains { $0.binary.text == "testBinaryName" })
        // The frames at 0x92e7 and 0x82cf, nearer the crash, are a crash reporter's handlers.
        #expect(
            report.causes.items.first { $0.kind.text == "crash" && $0.binary.text == "Splash" }?.function.text
                == "Splash+0x48ba9f")
        for command in ["report", "show"] {
            #expect(try scratch.hangar([command, folder, "--all"]).output.widestLine <= 80)
        }
    }
}
