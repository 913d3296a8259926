import AnswerSupport
import Foundation
import HangarFiles
import HangarFleet
import HangarFormats
import HangarModel
import HangarRender
import TestSupport
import Testing

@testable import HangarPipeline

@Suite struct IntakeTests {
    private let scratch: Scratch
    private let hangs = (1...3).map { Payloads.hang(seconds: $0) }

    init() throws { scratch = try Scratch() }

    /// The hangs' lengths, and the rejections.
    private func read(_ names: String...) -> (seconds: [Double], rejected: [String], inputs: Inputs) {
        var seconds: [Double] = []
        let inputs =
            (try? Query(paths: names.map { scratch[$0] }).show { detail, _ in seconds.append(detail.event.duration ?? 0)
            })?.inputs ?? Inputs()
        return (
            seconds.sorted(), inputs.rejected.map { "\($0.path.dropFirst(scratch.path.count + 1)) \($0.reason)" },
            inputs
        )
    }

    private func pretty(_ text: String) throws -> String {
        let value = try JSONSerialization.jsonObject(with: Data(text.utf8))
        return String(
            decoding: try JSONSerialization.data(withJSONObject: value, options: [.prettyPrinted, .sortedKeys]),
            as: UTF8.self)
    }

    @Test func progressRisesToEveryFileAndPayload() throws {
        for index in 1...600 { try scratch.write("\(index).json", Payloads.hang(seconds: index)) }
        var steps: [[Int]] = []
        var query = Query(paths: [scratch.path])
        query.progress = { steps.append([$0, $1, $2]) }
        _ = try query.report()
        #expect(steps.last == [600, 600, 600])
        #expect(steps.contains { (1..<600).contains($0[2]) })
        #expect(zip(steps, steps.dropFirst()).allSatisfy { $0[0] <= $1[0] && $0[2] <= $1[2] })
    }

    @Test func whatIsKeptBesideDiagnosticsIsReadToo() throws {
        let day = Payloads.day(foreground: 3600, hangs: [(1000, 1000, 2)])
        let forms: [(text: String, hangs: Int, read: Int)] = [
            (#"{"metricPayloads":[\#(day)],"crashDiagnostics":[]}"#, 0, 1),
            (hangs[0].dropLast() + #","metricPayloads":[\#(day)]}"#, 1, 2),
            (day.dropLast() + #","more":[\#(hangs[0])]}"#, 1, 2),
            (hangs[0].dropLast() + "," + day.dropFirst(), 1, 1), (day.dropLast() + "," + hangs[0].dropFirst(), 1, 1),
        ]
        for (index, form) in forms.enumerated() {
            var count = 0
            let answer = try Query(paths: [scratch.write("\(index).json", form.text)]).show { _, _ in count += 1 }
            let inputs = answer.inputs
            #expect(answer.summary.releases.compactMap { $0.metrics[.hangRate]?.mean } == [2], "form \(index)")
            #expect(count == form.hangs, "form \(index)")
            #expect(inputs.read == form.read, "form \(index)")
            #expect(inputs.rejected.isEmpty, "form \(index)")
        }
    }

    @Test func anyWayOfKeepingPayloadsReadsTheSame() throws {
        let quoted = { (text: String) in String(decoding: try JSONEncoder().encode(text), as: UTF8.self) }
        let rows = hangs.map { #"{"id":1,"payload":\#($0)}"# }.joined(separator: ",\n")
        let forms: [String] = [
            hangs.joined(separator: "\n"), hangs.joined(separator: "\r\n\r\n") + "\r\n", hangs.joined(separator: "\r"),
            hangs.joined(),
            hangs.joined(separator: ",\n"), "[\n\(hangs.joined(separator: ",\n"))\n]",
            "\u{feff}" + hangs.joined(separator: "\n"),
            try hangs.map(pretty).joined(separator: "\n"), "Exported payloads\n\n" + hangs.joined(separator: "\n"),
            hangs.map { "2026-01-01 12:00 [INFO] got \($0)" }.joined(separator: "\n"),
            "[INFO] received: " + (try hangs.map(pretty).joined(separator: "\n")),
            #"{"appVersion":"9","metaData":{},"rows":[\#n\#(rows)\#n]}"#,
            try hangs.map { #"{"payload":\#(try quoted($0))}"# }.joined(separator: "\n"),
            hangs.map { #"{"payload":"\#(Data($0.utf8).base64EncodedString())"}"# }.joined(separator: "\n"),
        ]
        for (index, form) in forms.enumerated() {
            try scratch.write("form\(index).json", form)
            let result = read("form\(index).json")
            #expect(result.seconds == [1, 2, 3], "form \(index)")
            #expect(result.rejected == [], "form \(index)")
        }
        try scratch.write("wide.json", try #require(forms[0].data(using: .utf16)))
        let all = read("")
        #expect(all.seconds == [1, 2, 3])
        #expect(all.inputs.read == 3)
        #expect(all.inputs.duplicates == forms.count * 3)
    }

    @Test func archivesOpenWhateverTheyAreCalled() throws {
        for (index, hang) in hangs.enumerated() { try scratch.write("day/deep/\(index).json", hang) }
        try scratch.write("day/__MACOSX/._0.json", "junk")
        try scratch.shell(
            "zip -qr a.zip day; tar czf b.bin day; zip -q c.zip a.zip; for f in day/deep/*; do gzip -c $f >> d; done; gzip -k a.zip"
        )
        for name in ["a.zip", "b.bin", "c.zip", "d", "a.zip.gz"] {
            #expect(read(name).seconds == [1, 2, 3], "\(name)")
            #expect(read(name).rejected == [], "\(name)")
        }
    }

    @Test func otherFilesAreSkippedAndBadOnesNamed() throws {
        try scratch.write("in/a/b/good", hangs[0])
        try scratch.write("in/README.md", "[![badge](x)] Use it like { this }.")
        try scratch.write("in/logo.png", [0x89, 0x50, 0, 0x7b])
        try scratch.write("in/Shop.dSYM/Contents/Info.plist", "<plist/>")
        try scratch.write("in/cut.json", String(hangs[1].prefix(100)))
        try scratch.write("in/empty.json", " \n")
        try scratch.write("in/package.json", #"{"name":"x","cpuMetrics":{}}"#)
        try scratch.write("in/page.json", "<html>502</html>")
        try scratch.write("in/typo.json", #"{"a":1,}"#)
        try scratch.shell("ln -s .. in/a/loop; mkfifo in/pipe")
        let result = read("in", "gone.json")
        #expect(result.seconds == [1])
        #expect(result.inputs.duplicates == 0)
        #expect(result.inputs.skipped.count == 3)
        #expect(
            result.rejected == [
                "gone.json cannot be read: No such file or directory", "in/cut.json ends mid-document at byte 100",
                "in/empty.json is empty",
                "in/package.json is JSON, but holds no report that Hangar knows",
                "in/page.json is neither JSON nor a report that Hangar knows",
                "in/typo.json is not valid JSON: a comma, colon, quote or value is missing or out of place",
            ])
    }

    @Test(arguments: [0, 1, 2]) func aLineCutAnywhereCostsOnlyThatLine(line: Int) throws {
        for length in 1..<hangs[line].count where length < 200 || length % 7 == 0 {
            var lines = hangs
            lines[line] = String(lines[line].prefix(length))
            try scratch.write("a.jsonl", lines.joined(separator: "\n") + "\n")
            let result = read("a.jsonl")
            #expect(result.seconds == [1, 2, 3].filter { $0 != Double(line + 1) }, "cut at \(length)")
            try #require(result.rejected.count == 1, "cut at \(length)")
            #expect(result.rejected[0].hasPrefix("a.jsonl line \(line + 1) ends mid-document"), "cut at \(length)")
        }
    }

    @Test func aDocumentThatLostItsStartYieldsNoFragments() throws {
        try scratch.write("a.jsonl", hangs[0].dropFirst(30) + "\n" + hangs[1])
        #expect(read("a.jsonl").seconds == [2])
        #expect(read("a.jsonl").rejected == ["a.jsonl line 1 is neither JSON nor a report that Hangar knows"])
    }

    @Test func damagedArchivesAreNamed() throws {
        try scratch.write(
            "a.jsonl", (1...3000).map { Payloads.hang(seconds: $0, at: UInt64($0) * 4) }.joined(separator: "\n"))
        try scratch.shell(
            "gzip -k a.jsonl; zip -q a.zip a.jsonl; head -c 9000 a.jsonl.gz > cut.gz; head -c 9000 a.zip > cut.zip")
        #expect(read("cut.gz").seconds.count > 100)
        #expect(read("cut.gz").rejected == ["cut.gz is a gzip file that ends early"])
        #expect(read("cut.zip").rejected.contains { $0.contains("is a damaged zip file") })
        var bytes = try Data(contentsOf: URL(fileURLWithPath: scratch["a.jsonl.gz"]))
        bytes[bytes.count - 6] ^= 1
        try scratch.write("sum.gz", bytes)
        #expect(read("sum.gz").seconds == [])
        #expect(read("sum.gz").rejected == ["sum.gz is a damaged gzip file: incorrect data check"])
        try scratch.shell("echo x > n; for i in 1 2 3 4 5 6 7; do gzip n; mv n.gz n; done")
        #expect(read("n").rejected == ["n has archives nested more than 6 deep"])
    }

    @Test func theSizeLimitIsForADocumentAndNotAFile() {
        let faults = { (stream: ByteStream) in
            ReportReader().read(stream, sizeLimit: 1 << 20) { _, _ in true }.map { $0.error as? ReadError }
        }
        #expect(faults(ByteStream(bytes: Array(String(repeating: hangs[0] + "\n", count: 3000).utf8))) == [])
        // These never end, so only a refusal returns.
        for filler in ["[", " ", "\""] {
            let endless = ByteStream { buffer in
                buffer.initializeMemory(as: UInt8.self, repeating: filler.utf8.first ?? 0)
                return buffer.count
            }
            #expect(faults(endless) == [filler == "\"" ? .notJSON : .tooLarge(limit: 1 << 20)])
        }
    }

    @Test(arguments: 1...6 as ClosedRange<UInt64>) func mutatedPayloadsAreReadOrRejectedAndNeverTrap(seed: UInt64)
        throws
    {
        var random = SeededRandom(seed: seed)
        let crash = Payloads.diagnostic(
            Payloads.tree([[Payloads.chain([("Shop", 8), ("dyld", 4)])]]),
            #""signal":9,"terminationReason":"code:0x8badf00d""#)
        let values = [
            "null", "[]", "{}", "-1", "0", "1e308", "18446744073709551615", "9223372036854775807", #""""#,
            #""99999999999999999999 sec""#, "true",
        ]
        for index in 0..<150 {
            var text = [hangs[0], crash, Payloads.day(foreground: 9, hangs: [(300, 309, 4)])][index % 3]
            for _ in 0...index % 4 {
                let scalars = text.ranges(of: #/:("[^"]*"|\d+)/#)
                if let range = scalars.randomElement(using: &random) {
                    text.replaceSubrange(range, with: ":" + (values.randomElement(using: &random) ?? ""))
                }
            }
            var bytes = Array(text.utf8)
            if index % 5 == 0 {
                bytes[Int.random(in: bytes.indices, using: &random)] = UInt8.random(in: 1...255, using: &random)
            }
            try scratch.write("\(index).json", bytes)
        }
        let query = Query(paths: [scratch.path])
        let report = try query.report()
        let inputs = report.inputs
        try query.show { detail, path in
            #expect(
                !TerminalText(usesColour: false, wrapping: .screen).text(.event(detail, path: path, showsAll: true))
                    .isEmpty)
        }
        #expect(inputs.read + inputs.duplicates + inputs.rejected.count >= 150)
        #expect(inputs.read > 50)
        #expect(
            try JSONSerialization.jsonObject(with: Data(report.json.text().utf8))
                is [String: Any])
        #expect(
            report.text.split(
                separator: "\n"
            ).allSatisfy { $0.count <= 80 })
    }

    @Test(arguments: 1...3 as ClosedRange<UInt64>) func fileOrderChangesNothing(seed: UInt64) throws {
        var random = SeededRandom(seed: seed)
        let paths = try (0..<120).map { index in
            let size = Int.random(in: 1...5000, using: &random)
            let text =
                index % 2 == 0
                ? Payloads.hang(seconds: size % 9 + 1, at: random.next() % 20 * 4)
                : Payloads.day(foreground: size, hangs: [(size, size + 9, 3)])
            return try scratch.write("\(index).json", index % 17 == 0 ? String(text.dropLast()) : text)
        }
        let report = { (paths: [String]) in
            try Query(paths: paths).report().json.text()
        }
        #expect(try report(paths.shuffled(using: &random)) == report(paths))
    }
}
