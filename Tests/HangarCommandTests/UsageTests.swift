import Foundation
import TestSupport
import Testing

@Suite struct UsageTests {
    private let scratch: Scratch

    init() throws {
        scratch = try Scratch()
        try scratch.write("in/hang.json", Payloads.hang())
    }

    @Test func helpHasExamplesAndFitsATerminal() throws {
        for words in [["--help"], ["report", "-h"], ["help", "show"], ["cause", "--help"], ["trace", "--help"]] {
            let outcome = try scratch.hangar(words)
            #expect(outcome.status == 0)
            #expect(outcome.output.contains("Examples:\n  hangar "))
            #expect(outcome.output.widestLine <= 80)
        }
        #expect(try scratch.hangar(["--version"]).output.hasPrefix("hangar 0."))
    }

    @Test(arguments: [
        (["repot"], "not a command"), (["report", "in", "--sym", "x"], "Did you mean --symbols?"),
        (["report", "in", "--os"], "needs a value"),
        (["report", "in", "--kind", "freeze"], "takes one of hang"),
        (["report", "in", "--since", "01/02/2026"], "year first"),
        (["report", "in", "--format", "xml"], "takes one of text"), (["report", "gone"], "no report to read"),
        (["show"], "no files were named"),
        (["cause", "in"], "hex digits"), (["cause", "abcdef12", "in"], "no cause abcdef12"),
        (["report", "in", "-o", "no/such"], "cannot write"),
        (["report", "in/hang.json", "-o", "in/./hang.json"], "overwrite"),
        (["report", "in", "-o", "/dev/full"], "No space"),
        (["report", "--store", "me:SECRET@127.0.0.1:1/hangar"], "looks like a URL"),
        (["report", "--stor=http://me:SECRET@127.0.0.1:1/hangar"], "Did you mean --store?"),
        (["report", "http://me:SECRET@127.0.0.1:1/hangar"], "goes after --store"),
        (["migrate", "in"], "name two stores"),
        (["report", "in", "--strict", "--symbols", "gone"], "gone does not exist"), (["Shop.ips"], "Try hangar show"),
    ])
    func mistakesExitWithTwoAndSayWhy(words: [String], message: String) throws {
        let outcome = try scratch.hangar(words)
        #expect(outcome.status == 2, "\(outcome.errors)")
        #expect(outcome.output.isEmpty, "\(outcome.errors)")
        #expect(outcome.errors.flowed.contains(message), "\(outcome.errors)")
        #expect(!outcome.errors.contains("SECRET"))
    }

    @Test(arguments: [("out.HTML", "<!"), ("out.json", "{"), ("out.txt", "com.")])
    func aFilesEndingPicksItsFormat(name: String, start: String) throws {
        #expect(try scratch.hangar(["report", "in", "-o", name]).status == 0)
        #expect(try String(contentsOfFile: scratch[name], encoding: .utf8).hasPrefix(start))
    }

    @Test func aStoreIsNotReadAsFiles() throws {
        #expect(try scratch.hangar(["ingest", "in", "--store", "kept"]).status == 0)
        #expect(try scratch.hangar(["report", "kept"]).errors.contains("pass it with --store"))
    }

    @Test func aRejectedFileFailsOnlyUnderStrict() throws {
        try scratch.write("in/cut.json", "{\"a\":")
        let outcome = try scratch.hangar(["report", "in", "-o", "out.txt"])
        #expect(outcome.status == 0)
        #expect(outcome.output.isEmpty)
        #expect(outcome.errors == "rejected: in/cut.json: ends mid-document at byte 5\n")
        let strict = try scratch.hangar(["report", "--strict", "in"])
        #expect(strict.status == 2)
        #expect(try strict.output == String(contentsOfFile: scratch["out.txt"], encoding: .utf8))
    }

    @Test(arguments: [
        (["--app", "com.example.*"], 1), (["--app", "other"], 0), (["--release", "1.0"], 1),
        (["--release", "1.0+7"], 1), (["--release", "1"], 0),
        (["--release", "1.0+8", "--release=1.0+7"], 1), (["--device", "iphone15,2"], 1), (["--device", "iPad*"], 0),
        (["--os", "18"], 1),
        (["--os", "iOS 18.5"], 1), (["--os", "1"], 0), (["--os", "macOS"], 0), (["--kind", "Hang,crash"], 1),
        (["--kind", "cpu"], 0),
        (["--source", "metrickit"], 1), (["--source", "monitor"], 0),
        (["--since", "2026-10-05", "--until", "2026/10/05"], 1),
        (["--since", "2026-10-05T10:01"], 0), (["--until", "2026-10-04"], 0), (["--since", "9999w"], 1),
    ])
    func filtersChoose(flags: [String], causes: Int) throws {
        let report = try scratch.json(["report", "-"] + flags, input: Payloads.hang())
        #expect(report.causes.items.count == causes)
        #expect(report.inputs.filtered.number == Double(1 - causes))
    }

    @Test func aReleaseWithAHandfulOfPayloadsDoesNotLead() throws {
        let days = (1...40).map { Payloads.day(foreground: 3600 + $0, hangs: []) }
        let trial = Payloads.day(foreground: 5, hangs: [(1000, 1009, 1)], metadata: Payloads.metadata(version: "1.2"))
        let text = try scratch.hangar(["report", "-"], input: (days + [trial]).joined(separator: "\n")).output.flowed
        #expect(
            text.hasPrefix(
                "com.example.shop 1.0+7 hangs for 0 s per hour of use. There are too few payloads yet from 1.2+7."))
    }

    @Test func whatIsUnknownIsNull() throws {
        let release = try scratch.json(["report", "in"]).releases[0]
        #expect(release.payloads.number == 0)
        #expect(release.metrics.hangRate.isNull)
        #expect(release.exits.foreground.isNull)
    }

    @Test func controlCharactersNeverReachTheTerminal() throws {
        try scratch.write("odd/\u{1b}]0;x\u{7}.json", "")
        try scratch.write(
            "odd/a.json",
            Payloads.hang(binary: #"Evil\u001b[2J\u009b\u202e\r\n\u007f"# + String(repeating: "長", count: 90)))
        for words in [["report"], ["show"], ["report", "--format", "json"], ["show", "--format", "json"]] {
            let outcome = try scratch.hangar(words + ["odd"])
            #expect(outcome.output.contains("Evil"))
            #expect(outcome.errors.contains("is empty"))
            #expect(
                (outcome.output + outcome.errors).unicodeScalars.allSatisfy {
                    $0 == "\n" || (" "..."~").contains($0) || $0 == "長"
                })
        }
        #expect(try scratch.hangar(["report", "odd"]).output.contains(String(repeating: "長", count: 90)))
    }

    @Test func tenThousandFramesAndHugeCountsAreRead() throws {
        let frames = (0..<10_000).map { ("Shop", UInt64($0 % 2 * 4 + 8)) }
        let crash = Payloads.diagnostic(Payloads.tree([[Payloads.chain(frames)]]), #""signal":11"#)
        let event = try scratch.json(["show", "-"], input: crash).events[0]
        #expect(event.stack.items.count == 10_000)
        #expect(event.explanation.text?.contains("ran out of stack") == true)
        let huge = Payloads.tree(
            [(1...4).map { Payloads.frame("Shop", $0 * 4, count: "18446744073709551615") }], perThread: false)
        #expect(
            try scratch.json(["report", "-"], input: huge).causes.items.map(\.share.number) == [0.25, 0.25, 0.25, 0.25])
    }
}
