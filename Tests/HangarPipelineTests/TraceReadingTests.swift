import AnswerSupport
import Foundation
import HangarAnalysis
import HangarAnswers
import HangarFleet
import HangarFormats
import HangarModel
import HangarPipeline
import HangarRender
import TestSupport
import Testing

@Suite struct TraceReadingTests {
    private let scratch: Scratch

    init() throws { scratch = try Scratch() }

    private func read(_ documents: String...) throws -> (recording: Recording, inputs: Inputs) {
        TraceIntake.readOne(try documents.enumerated().map { try scratch.write("\($0).xml", $1) })
    }

    private func frames(_ recording: Recording, _ sample: Int = 0) -> [Frame] {
        recording.stacks.path(from: recording.samples[sample].stack).map {
            recording.stacks.frames[recording.stacks.frame(of: $0)]
        }
    }

    @Test func columnsGoByMnemonicAndReferencesAreFollowed() throws {
        let (recording, inputs) = try read(Exports.sharing)
        #expect(inputs.warnings.isEmpty)
        #expect(recording.samples.map(\.time) == [5, 9])
        #expect(frames(recording) == frames(recording, 1))
        #expect(frames(recording).map { recording.stacks.names[Int($0.name)].symbols.count } == [1, 0])
        #expect(
            recording.stacks.names[0].symbols == [Symbol(function: "Cart.total()", file: "/src/Cart.swift", line: 4)])
        #expect(recording.threads.map(\.title) == ["Main Thread 0x1"])
        #expect(recording.name(ofProcess: 0) == "Shop")
    }

    /// The leaf is at 0x100, and its caller returns to 0x200.
    @Test(arguments: ["arm64", "x86_64"]) func everyShapeGivesTheSameOffsets(arch: String) throws {
        let pair = { Exports.frame("a", at: $0, arch: arch) + Exports.frame("b", at: $1, arch: arch) }
        for stack in [
            "<backtrace>\(pair(0x100, 0x200))</backtrace>",
            "<tagged-backtrace>\(pair(0x101, 0x1ff))</tagged-backtrace>",
            "<tagged-backtrace><backtrace>\(pair(0x101, 0x200))</backtrace><uint64>0</uint64></tagged-backtrace>",
        ] {
            #expect(try frames(read(Exports.profile([(1, 1, stack)])).recording).map(\.offset) == [0x100, 0x1ff])
        }
    }

    @Test func bareAddressesNameOnlyTheLeaf() throws {
        let stack =
            #"<backtrace fmt="load() ← (2 other frames)">\#(Exports.process())<text-addresses>16</text-addresses>"#
            + "<text-addresses>34 50 0</text-addresses></backtrace>"
        let recording = try read(Exports.profile([(1, 1, stack)])).recording
        #expect(frames(recording).map(\.offset) == [16, 34, 50])
        #expect(frames(recording).map(\.name) == [0, -1, -1])
        #expect(recording.stacks.names[0].symbols[0].function == "load()")
    }

    @Test func theBestTableOfSamplesIsUsedInEitherOrder() throws {
        let raw = Exports.table(
            "time-sample", "time:sample-time cp-user-callstack:kperf-bt",
            [Exports.time("sample-time", 3) + "<sentinel/>"])
        for recording in [try read(raw, Exports.sharing).recording, try read(Exports.sharing, raw).recording] {
            #expect(recording.samples.count == 2)
            #expect(recording.weightUnit == .nanoseconds)
            #expect(recording.tables.first { $0.name == "time-sample" }?.use == .superseded)
        }
        #expect(try read(Exports.profile([]), raw).recording.table(of: .samples)?.name == "time-sample")
    }

    @Test func otherRecordingsAreNotMixedIn() throws {
        let twice = try read(Exports.sharing, Exports.sharing)
        #expect(twice.recording.samples.count == 2)
        #expect(twice.inputs.rejected[0].reason.hasPrefix("repeats the time-profile"))
        let later = try read(Exports.sharing, Exports.hangs([(1, 300)], run: 2))
        #expect(later.recording.hangs.isEmpty)
        #expect(later.inputs.rejected[0].reason.hasPrefix("is of run 2"))
        let stranger = try read(Exports.sharing, Exports.hangs([(1, 300)]).replacing(">7<", with: ">8<"))
        #expect(stranger.inputs.warnings[0].reason.hasPrefix("has no process in common"))
    }

    @Test func aNodeWithNoSchemaIsReadOnlyIfItsRowsFit() throws {
        let more: (String) -> String = {
            Exports.hangs([(1, 300)]).replacing("</node>", with: "</node><node><row>\($0)</row></node>")
        }
        let alike = try read(more(Exports.span(900, 300) + "<sentinel/>" + Exports.thread()))
        #expect(alike.recording.hangs.count == 2)
        #expect(alike.inputs.rejected.isEmpty)
        let other = try read(more(Exports.span(900, 300) + Exports.cell("string", "x") + Exports.thread()))
        #expect(other.recording.hangs.count == 1)
        #expect(other.inputs.rejected[0].reason.contains("one table at a time"))
    }

    @Test func signpostsArePairedByNameAndIdentifier() throws {
        let rows = [
            (1, "Begin", UInt64.max), (2, "Begin", 5), (4, "End", .max), (9, "End", 5), (10, "Begin", 6),
            (11, "Event", 0),
        ].map {
            Exports.time("event-time", $0) + Exports.cell("event-type", $1) + Exports.cell("os-signpost-identifier", $2)
                + Exports.cell("signpost-name", "Load")
        }
        let table = Exports.table(
            "os-signpost", "time:event-time event-type:event-type identifier:os-signpost-identifier name:signpost-name",
            rows)
        for recording in [try read(table).recording, try read(table, table).recording] {
            #expect(
                recording.signposts.map { $0.hasDuration ? $0.span.duration : nil } == [3_000_000, 7_000_000, nil, nil])
        }
    }

    @Test func filesAsPeopleSaveThemReadAlike() throws {
        let text = Exports.sharing
        let forms: [[UInt8]] = [
            [0xef, 0xbb, 0xbf] + text.utf8, Array(text.replacing("\n", with: "\r\n").utf8),
            Array("$ xctrace export\n\n\(text)$ ".utf8),
            Array(text.data(using: .utf16)!),
        ]
        for form in forms {
            let (recording, inputs) = TraceIntake.readOne([try scratch.write("form", form)])
            #expect(recording.samples.count == 2, "\(inputs)")
            #expect(inputs.warnings.isEmpty, "\(inputs)")
            #expect(inputs.rejected.isEmpty, "\(inputs)")
        }
    }

    @Test(arguments: [
        (#"<!DOCTYPE a [<!ENTITY b SYSTEM "secret">]><trace-toc>&b;</trace-toc>"#, "expands no entities"),
        ("<trace-toc>&b;</trace-toc>", "undefined entity"),
        ("<trace-toc>" + String(repeating: "<a>", count: 99), "nested over 64"),
        ("<plist/>", "is no recording, profile or XML"), ("", "is empty"),
        ("<trace-query-result><no", "ends mid-document at byte 23"),
        (Exports.table("hitches", "start:start-time", ["<start-time>1</start-time>"]), "no duration column"),
        (Exports.sharing.replacing(#"id="12""#, with: #"id="99999999999""#), "ahead of those before it"),
    ])
    func badInputIsNamed(text: String, reason: String) throws {
        let rejected = try read(text).inputs.rejected
        try #require(rejected.count == 1, "\(rejected)")
        #expect(rejected[0].reason.contains(reason), "\(rejected)")
    }

    @Test func piecesOfAnySizeReadAlike() throws {
        let bytes = Array(
            Exports.sharing.replacing("Cart.total()", with: "a&lt;&#x1F600;&#65;&gt;>").replacing(
                "<row>", with: "<!-- <row> --><row resident-% = '\"' >"
            )
            .replacing("/src/Cart", with: "/a&amp;<![CDATA[<&>]]>").utf8)
        for size in 1...12 {
            let reader = InstrumentsReader()
            reader.begin(path: "a", origin: 0)
            var end: Int?
            for start in stride(from: 0, to: bytes.count, by: size) where end == nil {
                end = try bytes[start...].prefix(size).withUnsafeBytes { try reader.feed($0) }.map { start + $0 }
            }
            #expect(end == bytes.count - 1)
            #expect(reader.end(isWhole: true).problems.isEmpty)
            let recording = reader.finish().recording
            #expect(recording.samples.count == 2)
            #expect(recording.stacks.names[0].symbols == [Symbol(function: "a<😀A>>", file: "/a&<&>.swift", line: 4)])
        }
    }

    @Test func aChangedByteLosesNoRowUnsaid() throws {
        var random = SeededRandom(seed: 6)
        let whole = Array(Exports.sharing.utf8)
        for _ in 0..<1500 {
            var bytes = whole
            bytes[Int.random(in: 22..<bytes.count, using: &random)] = Array("<>/&;\"'= !?[\0x9é".utf8).randomElement(
                using: &random)!
            let (recording, inputs) = TraceIntake.readOne([try scratch.write("a.xml", bytes)])
            #expect(
                recording.samples.count == 2 || recording.tables.first?.use == .unused
                    || inputs.rejected.count + inputs.warnings.count > 0)
        }
    }

    @Test func hugeTagsAndStacksAreRefused() throws {
        let tag = try read("<trace-toc a=\"" + String(repeating: "x", count: 20 << 20) + "\"/>")
        #expect(tag.inputs.rejected[0].reason.contains("more than 16 MB"))
        let stack =
            "<backtrace><frame id=\"1\" name=\"f\"/>\(String(repeating: "<frame ref=\"1\"/>", count: 50_000))</backtrace>"
        #expect(try read(Exports.profile([(1, 1, stack)])).inputs.rejected[0].reason.contains("more than 50000 frames"))
    }

    @Test func aCutAnywhereKeepsTheWholeRows() throws {
        let bytes = Array(Exports.hangs([(1, 300), (400, 300), (800, 300)]).utf8)
        for end in stride(from: 0, to: bytes.count - 2, by: 7) {
            let text = String(decoding: bytes[..<end], as: UTF8.self)
            let (recording, inputs) = try read(text)
            #expect(recording.hangs.count == text.ranges(of: "</row>").count)
            #expect((text.contains("</schema>") ? inputs.warnings : inputs.rejected).count == 1)
        }
    }

    @Test func damagedFilesAreAnsweredOrNamed() throws {
        var random = SeededRandom(seed: 5)
        let stack = Exports.stack("load()")
        let documents = [
            Exports.sharing, Exports.contents, Exports.hangs([(0, 9), (4, 9)]),
            Exports.hitches([(0, 5, 1, false), (2, 5, 2, false)]),
            Exports.states([(0, 3, "Running"), (3, 9, "Blocked")]), Exports.calls([(1, 4, "read", stack)]),
            Exports.updates([(0, 2, "View Body", Exports.body("Row")), (1, nil, "Other", "x")]),
            Exports.edges([("a", 1, "Row.body", 0)]),
        ]
        let values = [
            "", "0", "-1", "1", "9007199254740992", "18446744073709551615", "1e9", "0xffffffffffffffff", "nan",
        ]
        let pieces = documents.map { $0.ranges(of: /\d+|<[^<>]+\/>|<\/?[a-z-]+>/) }
        var answered = 0
        for round in 0..<400 {
            var damaged = documents
            let which = round % documents.count
            let place = pieces[which].randomElement(using: &random)!
            let other = String(documents[which][pieces[which].randomElement(using: &random)!])
            damaged[which].replaceSubrange(place, with: round % 3 == 0 ? other : values.randomElement(using: &random)!)
            if round % 7 == 0 { damaged[which].removeLast(Int.random(in: 0..<200, using: &random)) }
            let query = Query(paths: try damaged.enumerated().map { try scratch.write("\($0).xml", $1) })
            let trace = try query.trace()
            let inputs = trace.inputs
            #expect(inputs.read + inputs.rejected.count >= documents.count)
            #expect(
                !trace.text.contains(
                    /\b(nan|inf)( ?[%sµ]| ms)/))
            _ = try JSONSerialization.jsonObject(with: Data(trace.json.text().utf8))
            try Perfetto.write(TraceRequest.plain.timeline(query).timeline, printable: \.self) { _ in }
            if inputs.rejected.isEmpty { answered += 1 }
        }
        #expect((100..<380).contains(answered))
    }
}
