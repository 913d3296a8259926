import Foundation
import HangarRepository
import HangarSimulation
import TestSupport
import Testing

@Suite struct RepositoryTests {
    private let scratch: Scratch

    init() throws {
        scratch = try Scratch()
        try scratch.shell("git init -q -b main repo")
    }

    private func git(_ words: String) throws {
        try scratch.shell("git -C repo -c user.name=Generated -c user.email=generated@example.com \(words)")
    }

    private func commit(_ subject: String, _ files: [String: String], tag: String? = nil) throws {
        for (path, text) in files { try scratch.write("repo/\(path)", text) }
        try git("add -A")
        try git("commit -q --allow-empty -m '\(subject)'")
        if let tag { try git("tag -a -m release \(tag)") }
    }

    private func cart(_ body: String) -> String {
        "struct Cart {\n    func total() {\n\(body)\n    }\n    func other() { sleep(1) }\n}\n"
    }

    private func ask(
        title: String = "Cart.total()", file: String = "/Users/ci/work/Shop/Cart.swift", line: Int = 3,
        good: String = "1.0",
        bad: CodeQuery.Version = .init(version: "1.1", build: "11"), in folder: String = "repo"
    ) throws -> CodeAnswer {
        let function = CodeQuery.Function(title: title, file: file, line: line)
        let arrival = CodeQuery.Arrival(
            lastGood: .init(version: good), firstBad: bad, function: function, callers: [])
        return try Repository(folder: scratch[folder]).answer(
            CodeQuery(function: function, release: bad, arrival: arrival))
    }

    private func makeHistory() throws {
        try commit(
            "First",
            [
                "Old/Cart.swift": cart("        add(items)"), ".github/CODEOWNERS": "/Shop/ @cart",
                "CODEOWNERS": "* @no",
            ], tag: "v1.0")
        try commit("Stall", ["Old/Cart.swift": cart("        sleep(2)\n        add(items)")])
        try git("mv Old Shop")
        try commit("Move", [:])
        try commit("Log", ["Shop/Cart.swift": cart("        sleep(2)\n        add(items)\n        log()")])
        try commit("Reformat", ["Shop/Cart.swift": cart("\tsleep( 2 ) // Wait.\n\tself.add(items); log()")], tag: "1.1")
        try commit("Later", ["Shop/Cart.swift": "// Gone.\n"])
    }

    @Test func theLineOwnerAndCommitAreThoseOfTheRelease() throws {
        try makeHistory()
        try git("remote add origin git@github.com:example/shop.git")
        let answer = try ask(in: "repo/Shop")
        #expect(answer.source?.file == "Shop/Cart.swift")
        #expect(answer.source?.text == "\tsleep( 2 ) // Wait.")
        #expect(answer.source?.url?.hasSuffix("/Shop/Cart.swift#L3") == true)
        #expect(answer.owners == ["@cart"])
        #expect(answer.commits?.map(\.subject) == ["Stall", "Log"])
        #expect(answer.commits?.first?.reason == "It made Cart.total() call sleep, on the line that is blamed.")
        #expect(answer.notes == [])
    }

    @Test func anEditIsFoundAlthoughAnotherBranchMovedItsFile() throws {
        try commit("First", ["Old/Cart.swift": cart("add(items)")], tag: "1.0")
        try git("checkout -q -b side")
        try git("mv Old Shop")
        try git("commit -q -m Move")
        try git("checkout -q main")
        try scratch.write("repo/Old/Cart.swift", cart("sleep(2)\nadd(items)"))
        try scratch.shell(
            "GIT_COMMITTER_DATE='2090-01-01T00:00:00Z' git -C repo -c user.name=A -c user.email=a@example.com commit -qam Stall"
        )
        try git("merge -q --no-edit side")
        try git("tag 1.1")
        #expect(try ask().commits?.map(\.subject) == ["Stall"])
    }

    @Test func aLineOutsideItsFunctionIsDoubted() throws {
        try makeHistory()
        #expect(try ask().source?.isInFunction == true)
        #expect(try ask(line: 6).source?.isInFunction == false)
    }

    @Test func aMissingTagCostsOnlyWhatNeedsIt() throws {
        try makeHistory()
        let answer = try ask(good: "0.9")
        #expect(answer.source?.line == 3)
        #expect(answer.commits == nil)
        #expect(answer.notes.first?.hasPrefix("The repository has no tag 0.9 or v0.9.") == true)
        #expect(try ask(bad: .init(version: "7")).owners == ["@cart"])
    }

    @Test func aRecordedCommitOutranksTheTag() throws {
        try makeHistory()
        let log = try scratch.shell("git -C repo rev-parse HEAD~2").trimmingCharacters(in: .newlines)
        #expect(try ask(bad: .init(version: "1.1", commit: log)).source?.text == "        sleep(2)")
    }

    @Test(arguments: ["", "git -C shallow fetch -q --depth 1 origin tag v1.0"]) func aShallowCloneIsNamed(more: String)
        throws
    {
        try makeHistory()
        try scratch.shell("git clone -q --depth 2 'file://\(scratch["repo"])' shallow; \(more)")
        let answer = try ask(in: "shallow")
        #expect(answer.source?.line == 3)
        #expect(answer.commits == nil)
        #expect(answer.notes.first?.contains("shallow clone") == true)
    }

    @Test func twoFilesThatFitAreBothNamed() throws {
        try commit("First", [:], tag: "1.0")
        try commit(
            "Both",
            ["ios/Shop/Cart.swift": cart("a()"), "mac/Shop/Cart.swift": cart("b()"), "Cart.swift": cart("c()")],
            tag: "1.1")
        #expect(try ask().source == nil)
        #expect(try ask().notes.first?.hasSuffix("ios/Shop/Cart.swift, mac/Shop/Cart.swift.") == true)
        #expect(try ask(file: "/w/MAC/Shop/./Cart.swift").source?.text == "b()")
    }

    @Test(arguments: ["--output=planted", "1.1^", "1.1:Shop/Cart.swift", "HEAD", "1.1\nHEAD", "../heads/main", "main"])
    func aVersionIsOnlyEverATagsName(version: String) throws {
        try makeHistory()
        let answer = try ask(good: version, bad: .init(version: version))
        #expect(answer.source == nil)
        #expect(answer.commits == nil)
        #expect(!FileManager.default.fileExists(atPath: scratch["repo/planted"]))
    }

    @Test func noPathLeavesTheRepository() throws {
        let secret = try scratch.write("Secret.swift", cart("secret()"))
        try scratch.shell("ln -s '\(secret)' repo/Secret.swift")
        try makeHistory()
        for file in [secret, "../Secret.swift", "--all", ":(glob)**"] { #expect(try ask(file: file).source == nil) }
    }

    @Test func aFolderThatIsNoRepositorySaysSo() throws {
        try scratch.write("plain/a", "")
        try scratch.write("plain/.git", "gitdir: nowhere")
        #expect(try ask(in: "plain").notes.first?.contains("not a git repository") == true)
    }

    @Test(arguments: [
        ("-[Cart totalOf:in:]", "Cart.m", "@implementation Cart\n- (int)totalOf:(id)a in:(id)b {", "[self wait];"),
        ("shop::Cart::total", "Cart.cpp", "namespace shop {\nint Cart::total(int a) const {", "wait(a);"),
        ("Cart.total.getter", "Cart.swift", "class Cart {\nvar total: Int {", "wait()"),
        (
            "Cart.init(items:)", "Cart.swift", "class Cart {\ninit(items: [Int], done: () -> Void = {}) {",
            "items.wait { }"
        ),
    ])
    func functionsAreFoundInEachLanguage(title: String, file: String, opening: String, stall: String) throws {
        try commit("First", [file: "\(opening)\nrun();\n}\n"], tag: "1.0")
        try commit("Stall", [file: "\(opening)\n\(stall)\nrun();\n}\n"])
        try commit("Comment", [file: "\(opening)\n\(stall)\nrun(); /* } */\n}\n"], tag: "1.1")
        let commits = try ask(title: title, file: file).commits
        #expect(commits?.map(\.subject) == ["Stall"])
        #expect(commits?.first?.reason.contains("call wait") == true)
    }

    @Test(arguments: [GeneratedHistory.Fault.newCall, .newlyCalled]) func thePlantedCommitLeadsAGeneratedHistory(
        fault: GeneratedHistory.Fault
    ) throws {
        #expect(try CommitStudy.place(of: fault, seed: 1) == 1)
    }
}
