import Foundation
import TestSupport
import Testing

@testable import HangarSymbols

/// Scripts stand in for llvm-symbolizer on its first start, and the real one takes over after that.
struct SymbolizerFaultTests {
    let scratch: Scratch
    let fixtures: Fixtures

    init() throws {
        scratch = try Scratch()
        fixtures = try .shared
    }

    func symbolicator(firstRun: String, timeout: Int = 120) throws -> Symbolicator {
        let real = try Toolchain().symbolizer()
        try scratch.write("script", "#!/bin/sh\n[ -e ran ] && exec '\(real)' \"$@\"\n: > ran\n\(firstRun)\n")
        // Copied by another process: a file that this one had open for writing can be "busy" for a moment.
        try scratch.shell("cp script symbolizer; chmod +x symbolizer")
        return try Symbolicator(fixtures.index("Shop.xcarchive"), program: scratch["symbolizer"], timeout: timeout)
    }

    @Test(arguments: [
        ("exit 1", SymbolizerFault.died), ("read line; kill -KILL $$", .died),
        ("echo 0x1; read a; read b", .garbled), ("exec cat /dev/zero", .garbled),
    ])
    func faultOnOneFileSparesTheOthers(script: String, fault: SymbolizerFault) throws {
        let symbolicator = try symbolicator(firstRun: script)
        // More than the socket holds, so that some is sent to a process that has gone.
        let offsets = Array(repeating: try fixtures.offset(of: "hidden", in: "Kit"), count: 30_000)
        #expect(symbolicator.symbols(in: try fixtures.id("Kit"), at: offsets) == offsets.map { _ in [] })
        #expect(try symbolicator.functions(at: "_main", in: "Shop") == ["main"])
        #expect(try symbolicator.functions(at: "hidden", in: "Kit") == [])
        let path = fixtures["Shop.xcarchive/dSYMs/\(Fixtures.framework)"]
        let reason = "\(fault), so its functions have no names. \(fault.remedy)"
        #expect(symbolicator.problems == [SymbolProblem(path: path, reason: reason)])
    }

    @Test func silenceEnds() throws {
        let symbolicator = try symbolicator(firstRun: "read a; read b", timeout: 1)
        #expect(try symbolicator.functions(at: "hidden", in: "Kit") == [])
        #expect(
            symbolicator.problems.map { $0.reason.prefix { $0 != "," } } == [
                "got no answer from llvm-symbolizer in 1 s"
            ])
    }

    @Test func deathBetweenQuestionsBlamesNoFile() throws {
        let symbolicator = try symbolicator(firstRun: answer(function: "early"))
        #expect(try symbolicator.functions(at: "hidden", in: "Kit") == ["early"])
        #expect(try symbolicator.functions(at: "hidden", in: "Kit") == ["hidden"])
        #expect(symbolicator.problems == [])
    }

    @Test func childInheritsNoEnvironmentOrDescriptors() throws {
        let unmarked = open(scratch.path, O_RDONLY)
        defer { close(unmarked) }
        let leaks = "$(env | grep -c -e ^HOME= -e ^PATH=),$(ls -l /dev/fd/ | grep -c '\(scratch.path)$')"
        #expect(try symbolicator(firstRun: answer(function: leaks)).functions(at: "hidden", in: "Kit") == ["0,0"])
    }

    @Test func generatedCodeFallsBackToTheDeclaredFile() throws {
        let fields = #"  Filename: /<compiler-generated>\n  Function start filename: /a/./b.swift\n"#
        let symbolicator = try symbolicator(firstRun: answer(function: "f", fields: fields))
        let stacks = symbolicator.symbols(
            in: try fixtures.id("Kit"), at: [try fixtures.offset(of: "hidden", in: "Kit")])
        #expect(stacks == [[.init(function: "f", file: "/a/b.swift")]])
    }

    private func answer(function: String, fields: String = #"  Filename: ??\n"#) -> String {
        #"read kind file address; printf "$address\n\#(function)\n\#(fields)  Line: 0\n  Column: 0\n\n""#
    }
}
