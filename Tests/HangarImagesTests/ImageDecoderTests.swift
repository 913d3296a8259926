import Foundation
import HangarFleet
import HangarLifecycle
import TestSupport
import Testing

@testable import HangarImages

@Suite(.timeLimit(.minutes(3))) struct ImageDecoderTests {
    static let formats = [
        "jpg[Q=95]", "jpg[Q=95,interlace]", "png", "png[interlace]", "png[palette]", "png[bitdepth=16]", "heic[Q=90]",
    ]
    let decoder = ImageDecoder()

    @Test(arguments: formats) func decodesShrinksAndRefusesEachFormat(format: String) async throws {
        let data = try Picture.encode(format)
        for (side, size) in [
            (Int.max, [128, 64]), (500, [128, 64]), (127, [127, 64]), (50, [50, 25]), (14, [14, 7]),
        ] {
            let image = try await decoder.decode(data, longestSide: side)
            #expect([image.width, image.height] == size)
            #expect(image.pixels.count == size[0] * size[1] * 4)
            #expect(image.shows(Picture.colors))
        }
        await #expect(throws: ImageError.tooLarge(width: 128, height: 64, limit: 8191)) {
            try await ImageDecoder(pixelLimit: 8191).decode(data, longestSide: 10)
        }
        for count in [20, data.count / 2, data.count - 30] {
            await #expect(throws: ImageError.self) { try await decoder.decode(data.prefix(count)) }
        }
    }

    @Test(arguments: ["jpg[Q=95]", "png"]) func decodesGrey(format: String) async throws {
        let greys: [UInt8] = [0, 80, 160, 255]
        let image = try await decoder.decode(Picture.encode(format, quarters: greys.map { [$0] }, space: "b-w"))
        #expect(image.shows(greys.map { [$0, $0, $0] }))
    }

    @Test func decodesCMYK() async throws {
        let inks: [[UInt8]] = [[0, 255, 255, 0], [255, 0, 0, 0], [0, 0, 0, 128], [0, 0, 0, 0]]
        let image = try await decoder.decode(
            Picture.encode("jpg[Q=95]", quarters: inks, space: "cmyk"), longestSide: 40)
        #expect(image.shows([[255, 0, 0], [0, 255, 255], [127, 127, 127], [255, 255, 255]]))
    }

    @Test(arguments: 1...8 as ClosedRange<UInt8>) func turnsEachOrientationAsVipsDoes(orientation: UInt8) async throws {
        let data = try Picture.jpeg(orientation: orientation, isBigEndian: orientation % 2 == 0)
        let scratch = try Scratch()
        try scratch.write("in.jpg", data)
        try scratch.shell("vips autorot in.jpg 'out.png[strip]'")
        let upright = try await decoder.decode(Data(contentsOf: URL(filePath: scratch["out.png"])))
        #expect(try await decoder.decode(data) == upright)
        let small = try await decoder.decode(data, longestSide: 20)
        #expect(small.width == (orientation < 5 ? 20 : 10))
        #expect(
            small.shows(
                [(1, 1), (3, 1), (1, 3), (3, 3)].map { upright[upright.width * $0 / 4, upright.height * $1 / 4] }))
    }

    @Test func averagesByAreaAndLetsNoTransparentColourBleed() async throws {
        let quarters: [[UInt8]] = [[200, 0, 0, 255], [0, 255, 0, 0], [0, 0, 200, 51], [0, 255, 0, 0]]
        let data = try Picture.encode("png", quarters: quarters, width: 4, height: 4)
        #expect(try await decoder.decode(data)[0, 3] == [0, 0, 40, 51])
        #expect(try await decoder.decode(data, longestSide: 3)[1, 1] == [50, 0, 10, 77])
    }

    @Test func aSmallFileThatClaimsAHugeImageIsRefused() async throws {
        var data = try Picture.jpeg.get()
        let frame = try #require(data.range(of: Data([0xff, 0xc0]))).lowerBound
        data.replaceSubrange(frame + 5..<frame + 9, with: [0xea, 0x60, 0xea, 0x60])
        await #expect(throws: ImageError.tooLarge(width: 60_000, height: 60_000, limit: 64_000_000)) {
            try await decoder.decode(data)
        }
    }

    @Test(arguments: ["", "<html>Sign in to this network</html>", "\0\0\0\u{18}ftypmp42\0\0\0\0mp42isom"])
    func otherDataIsOfNoKnownFormat(text: String) async {
        await #expect(throws: ImageError.unknownFormat) { try await decoder.decode(Data(text.utf8)) }
    }

    @Test func changedBytesGiveAnErrorOrAWholeImage() async throws {
        var random = SeededRandom(seed: 1)
        var failures = 0
        for original in [try Picture.jpeg(orientation: 6, isBigEndian: true), try Picture.png.get()] {
            for _ in 0..<300 {
                var data = original
                data[Int.random(in: data.indices, using: &random)] = UInt8.random(in: 0...255, using: &random)
                do {
                    let image = try await decoder.decode(data, longestSide: 33)
                    #expect(image.pixels.count == image.width * image.height * 4)
                    #expect(max(image.width, image.height) <= 33)
                } catch is ImageError { failures += 1 }
            }
        }
        #expect(failures > 100)
    }

    @MainActor @Test func workRunsOffTheMainThreadAFewAtATimeAndIsSkippedOnceCancelled() async throws {
        let workers = WorkerPool(parallelism: 2)
        let running = Locked(0)
        let release = DispatchSemaphore(value: 0)
        let started = AsyncStream<Void>.makeStream()
        let work: @Sendable () -> Bool = {
            running.with { $0 += 1 }
            started.continuation.yield()
            release.wait()
            return Thread.isMainThread
        }
        let first = (0..<2).map { _ in Task { try await workers.run(work) } }
        for await _ in started.stream.prefix(2) {}
        let third = Task { try await workers.run(work) }
        await Task {}.value
        third.cancel()
        for _ in 0..<3 { release.signal() }
        for task in first { #expect(try await task.value == false) }
        await #expect(throws: CancellationError.self) { try await third.value }
        #expect(running.with { $0 } == 2)
    }
}
