import Foundation
import HangarAnalysis
import HangarModel
import Testing

@testable import HangarRender

@Suite struct OutputTests {
    let releases = Releases()

    init() {
        releases.add("1", 600, days: 3)
        releases.add("2", 600, hangs: 8, days: 3) { if $0 < 2 { $1.exits[.foreground] = [.illegalInstruction: 1] } }
        releases.add("1", .hang, ["old()": 200])
        releases.add("2", .hang, ["old()": 100, "format()": 100])
        releases.add("2", .cpu, ["search()": 3])
    }

    private func budgets(_ comparison: Comparison) throws -> [Budget.Result] {
        try ["hangRate.p90=5", "peakMemory.p50=1GB"].map(Budget.init).check(candidateOf: comparison)
    }

    private func json() throws -> String {
        let comparison = try releases.compare()
        return comparison.answer(budgets: try budgets(comparison)).json.text()
    }

    @Test func thePageLeadsWithTheVerdictAndItsCause() throws {
        let comparison = try releases.compare()
        let page = comparison.answer(budgets: try budgets(comparison)).document(for: Audience(.brief)).page
        let text = TerminalText(usesColour: false, wrapping: .screen).text(page)
        let words = text.split(whereSeparator: \.isWhitespace).joined(separator: " ")
        #expect(
            words.hasPrefix(
                "Worse: 2 is worse than 1. On the same mix of devices, the hang rate rose from 4.00 s/h to 8"))
        #expect(words.contains("New cause of hangs: format() at Shop.swift:12, from 0 s/h to 4.00 s/h."))
        #expect(words.contains("unknown peakMemory.p50 has no figure in 2"))
        #expect(words.contains("Illegal instruction (fg): a verdict needs about"))
        #expect(text.split(separator: "\n").allSatisfy { $0.count <= 80 })
    }

    @Test func theJSONHasThePromisedKeysAndNullForWhatIsUnknown() throws {
        let document = try #require(JSONSerialization.jsonObject(with: Data(json().utf8)) as? [String: Any])
        let metrics = try #require(document["metrics"] as? [String: [String: Any]])
        let exits = try #require(metrics["exits.foreground.illegalInstruction"])
        let causes = try #require(document["causes"] as? [[String: Any]])
        #expect(document["verdict"] as? String == "worse")
        #expect(metrics["hangRate"]?["ratio"] as? Double == 2)
        #expect(exits["ratio"] is NSNull)
        #expect(exits["high"] is NSNull)
        #expect(exits["low"] is Double)
        #expect(causes.map { $0["change"] as? String } == ["new", "same"])
        #expect((document["budgets"] as? [[String: Any]])?.map { $0["outcome"] as? String } == ["broken", "unknown"])
    }

    @Test func orderChangesNothing() throws {
        for model in 0..<20 { releases.add("\(model % 2 + 1)", 9, hangs: 0.7 * Double(model), device: "\(model / 2)") }
        let totals = releases.fold.cohorts
        let text = try json()
        releases.shuffle()
        #expect(releases.fold.cohorts == totals)
        #expect(try json() == text)
    }

    @Test(arguments: ["x", "` ", "語", "\u{1b}"]) func aCommentStaysShort(piece: String) throws {
        let name = String(repeating: piece, count: 300)
        releases.add("2", 600, hangs: 80) { index, payload in
            payload.context.release.build = "\(index % 30)\(name)"
            payload.exits[.foreground] = Dictionary(uniqueKeysWithValues: ExitReason.allCases.map { ($0, 1) })
        }
        for number in 0..<12 { releases.add("2", .hang, ["f\(number)\(name)": 40]) }
        let comparison = try releases.compare()
        let comment = MarkdownText().comment(comparison.answer(budgets: try budgets(comparison)))
        #expect(comment.utf8.count <= MarkdownText.commentLimit)
        #expect(comment.hasPrefix("### Worse"))
        #expect(comment.contains("more changed causes"))
        #expect(comment.contains("Budget broken"))
    }
}
