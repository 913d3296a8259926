import Foundation
import TestSupport
import Testing

@Suite struct CountCases: CaseSuite {
    let scratch: Scratch

    init() throws { scratch = try Scratch() }

    @Test(arguments: [
        ("two-copies", "CatalogStore.load(from:)", 1), ("ongoing-and-finished", "Subject+0xf6726", 60),
        ("retried", "Shop+0x41df", 1), ("alone-and-in-payload", "Shop+0x41df", 1),
    ])
    func copiesCountOnceAndTheRicherWins(folder: String, function: String, weight: Double) throws {
        let names = try FileManager.default.contentsOfDirectory(atPath: "\(casesFolder)/count/\(folder)").sorted()
        for (store, order) in [("forward", names), ("backward", names.reversed())] {
            let files = order.map { "count/\(folder)/\($0)" }
            for file in files { #expect(try run("ingest \(file) --store \(store)").status == 0) }
            for report in [try json("report \(files.joined(separator: " "))"), try json("report --store \(store)")] {
                #expect(report.groups.items.map(\.events.number) == [1])
                #expect(report.groups[0].weight.number?.rounded() == weight)
                #expect(report.causes[0].function.text == function)
            }
        }
    }

    @Test func aPayloadThatOnlyReadsTheDiskIsNoDayOfUse() throws {
        #expect(try json("report count/os27-one-day").releases[0].payloads.number == 1)
        #expect(try run("report count/disk-only-payloads.jsonl.gz --budget hangRate.mean=5").status == 1)
    }

    @Test func aFileInUTF16ThatIsCutKeepsItsWholeLines() throws {
        let inputs = try json("report count/utf16-cut.jsonl.gz").inputs
        #expect(inputs.read.number == 19)
        #expect(inputs.rejected.items.count == 1)
    }

    @Test func namesInAnArchiveNeedNotBeASCII() throws {
        try scratch.write("Café/a.json", Payloads.hang())
        try scratch.shell("LC_ALL=C.UTF-8 zip -qr names.zip Café")
        let outcome = try scratch.run([program, "show", "names.zip"], environment: ["LC_ALL": "C"])
        #expect(outcome.output.contains("names.zip/Café/a.json"))
    }

    @Test func aTestersFeedbackIsNeitherRejectedNorStored() throws {
        #expect(try run("report count/testflight-feedback --strict").status == 0)
        let inputs = try json("ingest count/testflight-feedback --strict").inputs
        #expect(inputs.read.number == 1)
        #expect(inputs.skipped.items.count == 1)
    }

    @Test func aFlatStackIsRead() throws {
        let stack = try json("show count/otel-flat-stack.json L --strict").events[0].stack
        #expect(stack.items.map(\.function.text) == ["Pantry.restock()", "main"])
    }

    @Test func aCauseListsOnlyTheReleasesThatHaveIt() throws {
        let causes = try json("report count/many-releases.jsonl.gz").causes.items
        #expect(causes.count > 100)
        #expect(!causes.flatMap(\.releases.items).contains { $0.events.number == 0 })
    }
}
