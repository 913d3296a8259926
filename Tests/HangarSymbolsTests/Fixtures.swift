import Foundation
import HangarModel
import TestSupport
import Testing

@testable import HangarSymbols

/// Real binaries, built once a run. Ids and offsets come from LLVM's own tools, not from the code under test.
struct Fixtures: Sendable {
    static let app = "Shop.app.dSYM/Contents/Resources/DWARF/Shop"
    static let framework = "Kit.framework.dSYM/Contents/Resources/DWARF/Kit"

    static var shared: Fixtures { get throws { try built.get() } }

    let scratch: Scratch

    subscript(name: String) -> String { scratch[name] }

    func index(_ names: String...) -> SymbolIndex { SymbolIndex(paths: names.map { self[$0] }) }

    func bytes(_ name: String) throws -> [UInt8] { Array(try Data(contentsOf: URL(fileURLWithPath: self[name]))) }

    func id(_ binary: String) throws -> BuildID { try #require(BuildID(hex: try text("\(binary).id").utf8.dropLast())) }

    /// The offset from the image's start of the symbol whose name ends this way.
    func offset(of symbol: String, in binary: String) throws -> UInt64 {
        let line = try #require(try text("\(binary).nm").split(separator: "\n").first { $0.hasSuffix(symbol) })
        let bases: [String: UInt64] = ["Shop": 1 << 32, "fixed": 0x500000]
        return try #require(UInt64(line.prefix { $0 != " " }, radix: 16)) - bases[binary, default: 0]
    }

    private func text(_ name: String) throws -> String { String(decoding: try bytes(name), as: UTF8.self) }

    private static let built = Result {
        let scratch = try Scratch()
        for (name, text) in sources { try scratch.write(name, text) }
        try scratch.shell(script)
        // A static is never deinitialised.
        atexit { removeBuilt() }
        return Fixtures(scratch: scratch)
    }

    private static func removeBuilt() { try? FileManager.default.removeItem(atPath: shared.scratch.path) }

    private static let sources = [
        "Feed.swift": """
        @_silgen_name("sink") func sink(_ value: Int)
        public struct Feed {
            @inline(__always) func price(_ item: Int) {
                sink(item)
            }
            @inline(never) public func layout(rows: Int) {
                price(rows)
                sink(rows + 1)
            }
        }
        """,
        "Cart.m": """
        void sink(long);
        __attribute__((objc_root_class)) @interface Cart @end
        @implementation Cart
        - (void)addItem:(long)item { sink(item); }
        @end
        int main(void) { return 0; }
        """,
        "Engine.cpp": """
        namespace shop { struct Engine { int run(int); }; }
        int shop::Engine::run(int turns) { return turns; }
        """,
        "kit.c": """
        static int hidden(int value) { return value * 3; }
        static int other(int value) { return value + 1; }
        int shown(int value) { return hidden(value) + other(value); }
        const char table[64] = "data";
        """,
        "main.c": """
        int puts(const char *);
        int main(void) { return puts("hello"); }
        """,
    ]

    private static let script = #"""
        v=$(ls /usr/bin/ld64.lld-* | sed 's/.*-//' | sort -n | tail -1)
        ios='-platform_version ios 18.0 18.0 -undefined dynamic_lookup'
        swiftc -target arm64-apple-ios18.0 -enable-experimental-feature Embedded -wmo -O -g -parse-as-library \
            -module-name Shop -c Feed.swift -o Feed.o
        clang -target arm64-apple-ios18.0 -g -c ./Cart.m Engine.cpp kit.c
        ld64.lld-$v -arch arm64 $ios -o Shop Feed.o Cart.o Engine.o
        ld64.lld-$v -arch arm64 $ios -dylib -o Kit kit.o
        clang -target arm64_32-apple-watchos9.0 -g -c kit.c -o watch.o
        ld64.lld-$v -arch arm64_32 -platform_version watchos 9.0 9.0 -undefined dynamic_lookup -dylib -o Watch watch.o
        dsymutil-$v Shop -o Shop.app.dSYM
        dsymutil-$v Kit -o Kit.framework.dSYM
        dsymutil-$v --flat Watch -o Watch.dwarf
        kit=Kit.framework.dSYM/Contents/Resources/DWARF/Kit
        llvm-lipo-$v -create $kit Watch.dwarf -output fat32
        llvm-lipo-$v -create -fat64 $kit Watch.dwarf -output fat64
        for name in Shop Kit Watch; do
            llvm-dwarfdump-$v --uuid $name | cut -d' ' -f2 > $name.id
        done

        mkdir -p Shop.xcarchive/Products/Applications/Shop.app Shop.xcarchive/dSYMs
        llvm-strip-$v Shop -o Shop.xcarchive/Products/Applications/Shop.app/Shop
        llvm-strip-$v -x Kit -o Kit.stripped
        cp -R Shop.app.dSYM Kit.framework.dSYM Shop.xcarchive/dSYMs
        zip -qr archive.zip Shop.xcarchive
        zip -q nested.zip archive.zip
        zip -q fat.zip fat64
        tar czf archive.tar.gz Shop.xcarchive

        if [ "$(uname)" = Linux ]; then
            clang -g -fPIE -pie -Wl,--build-id=sha1 kit.c main.c -o pie
            clang -g -no-pie -fuse-ld=lld -Wl,--build-id=md5,--image-base=0x500000 kit.c main.c -o fixed
            clang -g -Wl,--build-id=none kit.c main.c -o anonymous
            for target in armv7-linux-gnueabi aarch64_be-linux-gnu; do
                clang -target $target -g -fPIC -c kit.c -o $target.o
                ld.lld-$v -shared --build-id $target.o -o $target
            done
            llvm-objcopy-$v --only-keep-debug pie pie.debug
            llvm-objcopy-$v --strip-debug pie pie.symtab
            llvm-objcopy-$v --strip-all --keep-section='.debug*' pie pie.dwarf
            llvm-strip-$v pie -o pie.stripped
            elf='pie fixed armv7-linux-gnueabi aarch64_be-linux-gnu'
            for name in $elf; do llvm-readelf-$v -n $name | sed -n 's/.*Build ID: //p' > $name.id; done
            llvm-readelf-$v -SW pie | sed -n 's/.* \(\.plt\) *PROGBITS *\([0-9a-f]*\).*/\2 \1/p' > pie.nm
        fi
        for name in Shop Kit Watch $elf; do llvm-nm-$v --defined-only $name >> $name.nm; done
        """#
}

/// The llvm-symbolizers on this system: the toolchain's, and the distribution's if there is one.
let symbolizers = [try? Toolchain().symbolizer(), "/usr/bin/llvm-symbolizer"].compactMap { $0 }
    .filter(FileManager.default.isExecutableFile)

extension Symbolicator {
    convenience init(_ index: SymbolIndex, program: String = "", temporary: String = "", timeout: Int = 120) throws {
        var toolchain = Toolchain()
        toolchain.environment["HANGAR_SYMBOLIZER"] = program
        toolchain.environment["TMPDIR"] = temporary
        try self.init(index: index, toolchain: toolchain, timeout: timeout)
    }

    /// The functions at the start of a fixture's symbol.
    func functions(at symbol: String, in binary: String) throws -> [String] {
        let fixtures = try Fixtures.shared
        return symbols(in: try fixtures.id(binary), at: [try fixtures.offset(of: symbol, in: binary)])[0].map(
            \.function)
    }
}
