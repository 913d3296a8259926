import Foundation
import HangarFleet

/// The large app, compiled for iOS. Its releases are this one build under different UUIDs, which Hangar cannot know.
struct LargeAppBuild {
    let app: LargeApp
    private let debugInfo: Data
    private let uuidRange: Range<Int>

    init(in folder: String) throws {
        try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true)
        try LargeApp.source.write(toFile: "\(folder)/Shop.c", atomically: false, encoding: .utf8)
        let script = #"""
            cd "$0"
            v=$(ls /usr/bin/ld64.lld-* | sed 's/.*-//' | sort -n | tail -1)
            clang -target arm64-apple-ios18.0 -g -c Shop.c
            ld64.lld-$v -arch arm64 -platform_version ios 18.0 18.0 -undefined dynamic_lookup -o Shop Shop.o
            dsymutil-$v --flat Shop -o Shop.dwarf
            llvm-nm-$v Shop | sed -n 's/ T _main$//p'
            llvm-dwarfdump-$v --uuid Shop.dwarf | cut -d ' ' -f 2
            """#
        let lines = try Subprocess(["sh", "-ec", script, folder]).lines
        debugInfo = try Data(contentsOf: URL(filePath: "\(folder)/Shop.dwarf"))
        guard lines.count == 2, let main = Int(lines[0], radix: 16),
            let range = debugInfo.range(of: Self.bytes(ofUUID: String(lines[1])))
        else {
            throw ToolError("the large app has no main or no UUID")
        }
        app = LargeApp(mainOffset: main - 0x1_0000_0000)
        uuidRange = range
    }

    func writeDSYMs(for builds: [Build], to folder: String) throws {
        for build in builds {
            let path = "\(folder)/\(build.version).dSYM/Contents/Resources/DWARF"
            try FileManager.default.createDirectory(atPath: path, withIntermediateDirectories: true)
            var bytes = debugInfo
            bytes[uuidRange] = Self.bytes(ofUUID: build.uuid)
            try HangFolder.save(Array(bytes), as: "\(path)/Shop")
        }
    }

    private static func bytes(ofUUID text: String) -> Data {
        UUID(uuidString: text).map { withUnsafeBytes(of: $0.uuid) { Data($0) } } ?? Data()
    }
}
