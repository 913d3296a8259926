import HangarFiles
import HangarFleet
import Testing

@testable import HangarSymbols

struct HostileHeaderTests {
    static var names: [String] {
        #if os(Linux)
            [Fixtures.app, "Watch.dwarf", "fat32", "fat64", "pie", "armv7-linux-gnueabi"]
        #else
            [Fixtures.app, "Watch.dwarf", "fat32", "fat64"]
        #endif
    }

    /// Parsed as a file on disk, whose size is known, and as an entry of an archive.
    func parse(_ bytes: [UInt8]) -> [BinaryFile?] {
        [UInt64(bytes.count), nil].map { BinaryFile(ByteStream(bytes: bytes), fileSize: $0) }
    }

    @Test(arguments: names)
    func everyCutIsNoticed(name: String) throws {
        let whole = try Fixtures.shared.bytes(name)
        var random = SeededRandom(seed: 1)
        let cuts =
            Array(4..<80) + [whole.count - 1] + (0..<60).map { _ in .random(in: 4..<whole.count, using: &random) }
        for cut in cuts {
            for binary in parse(Array(whole[..<cut])) {
                #expect(binary?.errors.first?.description.hasPrefix("is cut off") == true, "at \(cut)")
                #expect(binary?.images.allSatisfy { $0.bytes.upperBound <= cut } == true, "at \(cut)")
            }
        }
    }

    @Test(arguments: names)
    func mutatedHeadersNeverClaimMoreThanTheFile(name: String) throws {
        let whole = try Fixtures.shared.bytes(name)
        let starts = try #require(parse(whole)[0]).images.map { Int($0.bytes.lowerBound) }
        let headers =
            [0..<64, whole.count - 2000..<whole.count - 8] + starts.flatMap { [$0..<$0 + 64, $0..<$0 + 2000] }
        var random = SeededRandom(seed: 2)
        var outcomes = Set<Bool>()
        for _ in 0..<300 {
            var bytes = whole
            for _ in 0..<Int.random(in: 1...4, using: &random) {
                let start = Int.random(in: headers.randomElement(using: &random)!, using: &random) & ~3
                let byte = [0, 0x7f, 0x80, 0xff, UInt8.random(in: 0...255, using: &random)].randomElement(
                    using: &random)!
                for place in start..<start + [1, 4, 8].randomElement(using: &random)! { bytes[place] = byte }
            }
            let images = parse(bytes).map { $0?.images ?? [] }
            #expect(images.joined().allSatisfy { $0.bytes.upperBound <= bytes.count && $0.address(at: .max) == nil })
            outcomes.insert(images[0].isEmpty)
        }
        #expect(outcomes == [true, false])
    }

    @Test func packedImagePastTheLimitIsRefusedUnread() throws {
        var bytes = try Fixtures.shared.bytes("fat64")
        bytes[8 + 16 + 3] = 3  // The first slice's size, now 12 GB.
        let stream = ByteStream(bytes: bytes)
        #expect(BinaryFile(stream)?.errors == [.tooLarge])
    }
}
