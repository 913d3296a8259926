import Foundation
import HangarModel
import HangarSymbols
import TestSupport
import Testing

struct SymbolIndexTests {
    let fixtures: Fixtures

    init() throws { fixtures = try .shared }

    @Test(arguments: [
        ("Shop.xcarchive", "Shop.xcarchive"), ("archive.zip", "archive.zip/Shop.xcarchive"),
        ("nested.zip", "nested.zip/archive.zip/Shop.xcarchive"), ("archive.tar.gz", "archive.tar.gz/Shop.xcarchive"),
    ])
    func findsTheDSYMsOfAnArchive(given: String, shown: String) throws {
        let index = fixtures.index(given)
        #expect(index.problems == [])
        #expect(index.files.map(\.name) == ["Kit", "Shop"])
        #expect(index.files.map(\.id) == [try fixtures.id("Kit"), try fixtures.id("Shop")])
        #expect(index.files.last?.path == fixtures["\(shown)/dSYMs/\(Fixtures.app)"])

        let scratch = try Scratch()
        try #require(index.files.last).copy(to: scratch["out"])
        #expect(FileManager.default.contentsEqual(atPath: scratch["out"], andPath: fixtures[Fixtures.app]))
        #expect(try scratch.shell("ls -A") == "out\n")
    }

    @Test(arguments: ["fat32", "fat64", "fat.zip"])
    func findsAndExtractsEverySlice(name: String) throws {
        let index = fixtures.index(name)
        let scratch = try Scratch()
        #expect(index.files.count == 2)
        #expect(index.problems == [])
        for (binary, thin) in [("Kit", Fixtures.framework), ("Watch", "Watch.dwarf")] {
            let id = try fixtures.id(binary)
            try #require(index.files.first { $0.id == id }).copy(to: scratch[binary])
            #expect(FileManager.default.contentsEqual(atPath: scratch[binary], andPath: fixtures[thin]))
        }
    }

    @Test func debugInfoWinsInAnyOrder() {
        let paths = ["Kit.stripped", "Kit", "archive.zip", Fixtures.framework].map { fixtures[$0] }
        for turn in paths.indices {
            let index = SymbolIndex(paths: Array(paths[turn...] + paths[..<turn]))
            #expect(index.files.first?.path == fixtures[Fixtures.framework])
            #expect(index.problems == [])
        }
    }

    @Test func strippedBinaryAloneIsAProblem() throws {
        let index = fixtures.index("Kit.stripped")
        let reason = "is stripped; the dSYM or debug file for \(try fixtures.id("Kit")) is needed"
        #expect(index.files == [])
        #expect(index.problems == [SymbolProblem(path: fixtures["Kit.stripped"], reason: reason)])
    }

    @Test func namesGivenPathsWithoutSymbolsAndIgnoresTheRest() throws {
        let scratch = try Scratch()
        try scratch.write("mixed/Main.class", [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 52, 0, 9, 1, 2, 3])
        try scratch.write("mixed/empty", "")
        try scratch.write("mixed/kit.o", fixtures.bytes("kit.o"))
        try scratch.write("mixed/renamed.txt", fixtures.bytes(Fixtures.app))
        try scratch.write("none/notes.txt", "text")
        try scratch.write("lfs/\(Fixtures.app)", "version 1")
        try scratch.shell("ln -s nowhere mixed/dangling; mkfifo pipe")
        let index = SymbolIndex(paths: ["mixed", "none", "absent", "lfs", "pipe"].map { scratch[$0] } + ["-"])
        let pipe = "is not a file or folder; symbols are read twice, so they cannot come from a pipe"
        #expect(index.files.map(\.id) == [try fixtures.id("Shop")])
        #expect(
            index.problems.map { $0.description.replacing(scratch[""], with: "") } == [
                "- \(pipe)", "absent cannot be read: No such file or directory",
                "lfs/\(Fixtures.app) is not a Mach-O file", "none holds no dSYM or ELF file", "pipe \(pipe)",
            ])
    }

    @Test func namesCutOffFilesInFoldersAndArchives() throws {
        let scratch = try Scratch()
        let whole = try fixtures.bytes(Fixtures.app)
        try scratch.write("Shop", whole.dropLast())
        try scratch.shell("zip -q cut.zip Shop")
        let index = SymbolIndex(paths: [scratch.path])
        let reason = "is cut off: its headers call for at least \(whole.count) bytes"
        #expect(index.files == [])
        #expect(index.problems == ["Shop", "cut.zip/Shop"].map { SymbolProblem(path: scratch[$0], reason: reason) })
    }

    @Test(arguments: ["gzip -c Shop", "zip -q0 packed.zip Shop; cat packed.zip"])
    func failedChecksumIsAProblem(command: String) throws {
        let scratch = try Scratch()
        try scratch.write("Shop", fixtures.bytes(Fixtures.app))
        try scratch.shell("(\(command)) > packed")
        var bytes = Array(try #require(FileManager.default.contents(atPath: scratch["packed"])))
        bytes[command.hasPrefix("gzip") ? bytes.count - 6 : bytes.count / 2] ^= 1
        let index = SymbolIndex(paths: [try scratch.write("packed", bytes)])
        #expect(index.files == [])
        #expect(index.problems.contains { $0.reason.contains("is a damaged") })
    }

    @Test func failedExtractionLeavesNothing() throws {
        let scratch = try Scratch()
        let index = SymbolIndex(paths: [try scratch.write("Kit", fixtures.bytes(Fixtures.framework))])
        let file = try #require(index.files.first)
        #expect(throws: SymbolProblem.self) { try file.copy(to: scratch["absent/out"]) }
        try scratch.write("Kit", fixtures.bytes(Fixtures.app))
        #expect(throws: SymbolProblem.self) { try file.copy(to: scratch["out"]) }
        #expect(try scratch.shell("ls -A") == "Kit\n")
    }

    #if os(Linux)
        @Test(arguments: [
            ["pie.stripped", "pie.symtab"], ["pie.symtab", "pie.debug"], ["pie.stripped", "pie.dwarf"],
        ])
        func fullerELFWins(pair: [String]) {
            for index in [fixtures.index(pair[0], pair[1]), fixtures.index(pair[1], pair[0])] {
                #expect(index.files.map(\.path) == [fixtures[pair[1]]])
                #expect(index.problems == [])
            }
        }

        @Test func unusableELFSaysWhy() {
            let index = fixtures.index("anonymous", "pie.stripped")
            #expect(index.files == [])
            #expect(index.problems.map { $0.reason.prefix(11) } == ["has no UUID", "is stripped"])
        }

        @Test func debugFileIsNamedAfterItsBinary() {
            #expect(fixtures.index("pie.debug").files.map(\.name) == ["pie"])
        }
    #endif
}
