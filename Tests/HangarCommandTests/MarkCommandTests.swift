import Foundation
import TestSupport
import Testing

@Suite struct MarkCommandTests {
    private let scratch: Scratch

    init() throws { scratch = try Scratch() }

    @Test func aMarkFollowsItsCauseWhenSymbolsComeAndSurvivesARepair() throws {
        _ = try scratch.json(["ingest", sample[0]])
        let unnamed = try #require(scratch.json(["report", "--kind", "crash"]).causes[0].id.text)
        #expect(
            try scratch.json(["mark", String(unnamed.prefix(6)), "ignored", "--note", "Rare"]).state.text == "ignored")

        _ = try scratch.json(["symbols", "add", sample[2]])
        #expect(try scratch.hangar(["check", "--repair"]).status == 0)
        let named = try scratch.json(["report", "--kind", "crash"]).causes[0]
        #expect(named.function.text == "Cart.averagePrice()")
        #expect(named.state.text == "ignored")
        #expect(try scratch.json(["marks"]).marks.items.map(\.id.text) == [named.id.text])
        #expect(try scratch.json(["cause", #require(named.id.text)]).mark.note.text == "Rare")

        #expect(try scratch.json(["mark", unnamed, "open"]).id.text == named.id.text)
        #expect(try scratch.json(["marks"]).marks.items.isEmpty)
    }

    @Test func marksAreListedWhenNoReportIsLeft() throws {
        _ = try scratch.json(["ingest", sample[0]])
        let id = try #require(scratch.json(["report", "--kind", "crash"]).causes[0].id.text)
        _ = try scratch.json(["mark", id, "ignored"])
        _ = try scratch.json(["prune", "--older-than", "0h"])
        #expect(try scratch.hangar(["report"]).status == 2)
        #expect(try scratch.hangar(["marks"]).status == 0)
        #expect(try scratch.json(["marks"]).marks.items.map(\.id.text) == [id])
    }

    @Test(arguments: [
        (["fixed"], "name the release"), (["ignored", "--in", "2"], "for a fix only"),
        (["done"], "fixed, ignored or open"),
        (["fixed", "--in", "2.*"], "one release"), (["ignored"], "no cause abcdef"), ([], "mark takes"),
    ])
    func aWrongMarkIsRefused(words: [String], message: String) throws {
        _ = try scratch.json(["ingest", "-"], input: Payloads.hang())
        let outcome = try scratch.hangar(["mark", "abcdef"] + words)
        #expect(outcome.status == 2)
        #expect(outcome.errors.contains(message))
    }

    @Test func aCommitGivenWithTheSymbolsStandsForATag() throws {
        let commits = try scratch.makeSampleRepository(tags: false)
        _ = try scratch.json(["ingest", sample[0]])
        for (version, commit) in zip(["2.0.0", "2.1.0"], commits) {
            _ = try scratch.json(["symbols", "add", "\(sample[2])/Shop-\(version).app.dSYM", "--commit", commit])
        }
        let cause = try scratch.json(["cause", "8e19eb", "--repo", "repo", "--release", "2.1.0"]).causes[0]
        #expect(cause.source.file.text == "ios/Shop/PriceFormatter.swift")
        #expect(cause.source.line.number == 7)
        #expect(cause.owners.items.map(\.text) == ["@example/catalog"])
        #expect(cause.commits.items.map(\.id.text) == [commits[1]])
    }
}

extension Scratch {
    /// Makes `repo`, and returns the commits of 2.0.0 and 2.1.0.
    @discardableResult
    func makeSampleRepository(tags: Bool = true) throws -> [String] {
        let script = """
            git init -q -b main repo; cd repo; git config user.name Generated; git config user.email generated@example.com
            mkdir ios; cp -R '\(repository)/Sample/Shop' ios; mv ios/Shop/PriceFormatter.swift ..; echo '*.swift @example/catalog' > CODEOWNERS
            git add -A; git commit -qm First; \(tags ? "git tag v2.0.0;" : "") git rev-parse HEAD
            mv ../PriceFormatter.swift ios/Shop; git add -A; git commit -qm 'Format prices'; \(tags ? "git tag v2.1.0;" : "") git rev-parse HEAD
            """
        return try shell(script).split(separator: "\n").map(String.init)
    }
}
