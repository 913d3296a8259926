import HangarModel
import TestSupport
import Testing

@testable import HangarSymbols

@Suite struct InstalledSymbolsTests {
    private let scratch: Scratch
    private let id: BuildID
    private let places: InstalledSymbols

    init() throws {
        scratch = try Scratch()
        let hex = String(repeating: "ab", count: 20)
        try scratch.shell(
            """
            mkdir -p lib/.debug debug/.build-id/ab
            echo 'int price(void) { return 7; }' | clang -g -shared -xc - -Wl,--build-id=0x\(hex) -o lib/libshop.so
            objcopy --only-keep-debug lib/libshop.so shop.dbg
            objcopy --strip-all --add-gnu-debuglink=shop.dbg lib/libshop.so
            """)
        id = try #require(BuildID(hex: hex.utf8))
        places = InstalledSymbols(debugFolder: scratch["debug"], libraryFolders: [scratch["lib"]])
    }

    @Test(arguments: [
        "lib/shop.dbg", "lib/.debug/shop.dbg", "debug/.build-id/ab/\(String(repeating: "ab", count: 19)).debug",
    ])
    func aDebugFileIsFoundByItsLinkOrItsBuildID(place: String) throws {
        #expect(places.file(named: "libshop.so", id: id) == nil)
        try scratch.shell("mv shop.dbg \(place)")
        #expect(places.file(named: "libshop.so", id: id)?.image.hasDebugInfo == true)
        #expect(
            places.file(named: "libshop.so", id: try #require(BuildID(hex: String(repeating: "cd", count: 20).utf8)))
                == nil)
    }

    @Test func aStrippedBinaryThatIsGivenBringsItsDebugFile() throws {
        try scratch.shell("mv shop.dbg lib")
        let index = SymbolIndex(paths: [scratch["lib/libshop.so"]])
        #expect(index.problems.isEmpty)
        #expect(index.files.map(\.name) == ["libshop.so"])
    }
}
