import Foundation
import HangarModel
import TestSupport
import Testing

@testable import HangarSymbols

struct SymbolicatorTests {
    let fixtures: Fixtures

    init() throws { fixtures = try .shared }

    @Test(arguments: symbolizers)
    func namesInlinedSwift(program: String) throws {
        let symbolicator = try Symbolicator(fixtures.index("Shop.app.dSYM"), program: program)
        let start = try fixtures.offset(of: "6layout4rowsySi_tF", in: "Shop")
        let stacks = symbolicator.symbols(in: try fixtures.id("Shop"), at: (0..<16).map { start + $0 * 4 })
        let swift = { Symbol(function: $0, module: "Shop", file: fixtures["Feed.swift"], line: $1) }
        #expect(stacks.contains([swift("Feed.price(_:)", 4), swift("Feed.layout(rows:)", 7)]))
        var overflow = Symbol(function: "Swift runtime failure: arithmetic overflow")
        overflow.lacksSource = true
        #expect(stacks.contains([overflow, swift("Feed.layout(rows:)", 8)]))
        #expect(symbolicator.binaryName(for: try fixtures.id("Shop")) == "Shop")
    }

    @Test(arguments: symbolizers)
    func namesObjectiveCAndCxx(program: String) throws {
        let symbolicator = try Symbolicator(fixtures.index("nested.zip"), program: program)
        let offsets = try ["-[Cart addItem:]", "Engine3runEi"].map { try fixtures.offset(of: $0, in: "Shop") }
        #expect(
            symbolicator.symbols(in: try fixtures.id("Shop"), at: offsets) == [
                [Symbol(function: "-[Cart addItem:]", file: fixtures["Cart.m"], line: 4)],
                [Symbol(function: "shop::Engine::run(int)", file: fixtures["Engine.cpp"], line: 2)],
            ])
    }

    static var layouts: [(path: String, binary: String)] {
        let machO = [("Kit.framework.dSYM", "Kit"), ("fat32", "Kit"), ("fat32", "Watch"), ("fat.zip", "Watch")]
        #if os(Linux)
            return machO + ["pie", "fixed", "armv7-linux-gnueabi", "aarch64_be-linux-gnu"].map { ($0, $0) }
                + [("pie.debug", "pie"), ("pie.dwarf", "pie")]
        #else
            return machO
        #endif
    }

    @Test(arguments: symbolizers, layouts)
    func namesCodeAndNothingElse(program: String, layout: (path: String, binary: String)) throws {
        let symbolicator = try Symbolicator(fixtures.index(layout.path), program: program)
        let offsets = try ["table", "hidden"].map { try fixtures.offset(of: $0, in: layout.binary) }
        let stacks = symbolicator.symbols(in: try fixtures.id(layout.binary), at: offsets + [0, 1 << 30, .max])
        #expect(stacks == [[], [Symbol(function: "hidden", file: fixtures["kit.c"], line: 1)], [], [], []])
        #expect(symbolicator.problems == [])
    }

    @Test(arguments: symbolizers)
    func localSymbolsNameFunctionsWithoutLines(program: String) throws {
        let symbolicator = try Symbolicator(fixtures.index("Kit"), program: program)
        let offset = try fixtures.offset(of: "hidden", in: "Kit")
        #expect(symbolicator.symbols(in: try fixtures.id("Kit"), at: [offset + 4]) == [[Symbol(function: "hidden")]])
    }

    #if os(Linux)
        @Test(arguments: symbolizers)
        func aSymbolTableNamesNoFile(program: String) throws {
            let symbolicator = try Symbolicator(fixtures.index("pie.symtab"), program: program)
            let offset = try fixtures.offset(of: "hidden", in: "pie")
            #expect(
                symbolicator.symbols(in: try fixtures.id("pie"), at: [offset]) == [[Symbol(function: "hidden")]])
        }

        @Test(arguments: symbolizers)
        func stubDoesNotInheritTheNameBeforeIt(program: String) throws {
            let symbolicator = try Symbolicator(fixtures.index("pie"), program: program)
            #expect(try symbolicator.functions(at: ".plt", in: "pie") == [Symbol.nameless.function])
            #expect(try symbolicator.functions(at: " _init", in: "pie") == ["_init"])
        }
    #endif

    @Test func anotherBuildGetsNoNames() throws {
        let symbolicator = try Symbolicator(fixtures.index("Shop.app.dSYM"))
        let right = try fixtures.id("Shop")
        let wrong = BuildID(high: right.high, low: right.low ^ 1)
        #expect(symbolicator.binaryName(for: wrong) == nil)
        #expect(symbolicator.symbols(in: wrong, at: [try fixtures.offset(of: "_main", in: "Shop")]) == [[]])
    }

    @Test func rebuildAfterIndexingIsNotUsed() throws {
        let scratch = try Scratch()
        let path = try scratch.write("Kit", fixtures.bytes(Fixtures.framework))
        let symbolicator = try Symbolicator(SymbolIndex(paths: [path]))
        try scratch.write("Kit", fixtures.bytes("Watch.dwarf"))
        #expect(try symbolicator.functions(at: "hidden", in: "Kit") == [])
        #expect(symbolicator.problems.map(\.reason) == ["changed or vanished after it was first read"])
    }

    @Test(arguments: symbolizers)
    func awkwardPathsWork(program: String) throws {
        let scratch = try Scratch()
        let folder = "it's a \"b\"\n\n0x1 é:arm64"
        try scratch.write("\(folder)/\(folder)", fixtures.bytes(Fixtures.framework))
        let index = SymbolIndex(paths: [scratch[folder]])
        let symbolicator = try Symbolicator(index, program: program, temporary: scratch[folder])
        #expect(try symbolicator.functions(at: "hidden", in: "Kit") == ["hidden"])
    }

    @Test func privateFolderHoldsOnlyWhatWasAskedForAndGoes() throws {
        let scratch = try Scratch()
        var symbolicator = Optional(try Symbolicator(fixtures.index("archive.zip"), temporary: scratch.path))
        #expect(try scratch.shell("ls -A") == "")
        #expect(try symbolicator?.functions(at: "hidden", in: "Kit") == ["hidden"])
        #expect(try scratch.shell("ls -ld * | cut -c1-10; ls *") == "drwx------\nerrors\nimage0\n")
        symbolicator = nil
        #expect(try scratch.shell("ls -A") == "")
    }

    @Test func batchLargerThanAnyBufferIsAnswered() throws {
        let symbolicator = try Symbolicator(fixtures.index(Fixtures.framework))
        let names = ["hidden", "other", "shown"]
        let offsets = try names.map { try fixtures.offset(of: $0, in: "Kit") }
        let stacks = symbolicator.symbols(in: try fixtures.id("Kit"), at: (0..<40_000).map { offsets[$0 % 3] })
        try #require(stacks.count == 40_000)
        #expect(stacks.indices.allSatisfy { stacks[$0].first?.function == names[$0 % 3] })
    }

    @Test(arguments: symbolizers)
    func fileThatLLVMTurnsDownIsAProblem(program: String) throws {
        let scratch = try Scratch()
        var bytes = try fixtures.bytes(Fixtures.framework)
        // The segment's count of sections, which the index has no use for.
        bytes[try #require(bytes.firstRange(of: Array("__TEXT".utf8))).lowerBound + 56] = 200
        let index = SymbolIndex(paths: [try scratch.write("Kit", bytes), fixtures[Fixtures.app]])
        let symbolicator = try Symbolicator(index, program: program)
        #expect(try symbolicator.functions(at: "hidden", in: "Kit") == [])
        #expect(try symbolicator.functions(at: "_main", in: "Shop") == ["main"])
        #expect(symbolicator.problems.map(\.path) == [scratch["Kit"]])
        #expect(symbolicator.problems.first?.reason.hasPrefix("was turned down by llvm-symbolizer: truncated") == true)
    }
}
