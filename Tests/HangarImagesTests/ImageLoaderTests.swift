import Foundation
import HangarLifecycle
import HangarTesting
import TestSupport
import Testing

@testable import HangarImages

@Suite(.timeLimit(.minutes(3))) struct ImageLoaderTests {
    let scratch: Scratch
    let png: Data
    let clock = TestClock()
    let fetched = Locked<[String]>([])
    var files: [String] { ((try? FileManager.default.contentsOfDirectory(atPath: scratch.path)) ?? []).sorted() }

    init() throws {
        scratch = try Scratch()
        png = try Picture.png.get()
    }

    func url(_ name: String) -> URL { URL(filePath: "/pictures/\(name)") }

    /// Fetching "slow" takes a second, and "bad" is no image.
    func makeLoader(memoryLimit: Int = 1_000_000, diskLimit: Int = 1_000_000) -> ImageLoader {
        ImageLoader(memoryLimit: memoryLimit, folder: URL(filePath: scratch.path), diskLimit: diskLimit) { url in
            fetched.with { $0.append(url.lastPathComponent) }
            if url.lastPathComponent == "slow" { try await clock.sleep(for: .seconds(1)) }
            return url.lastPathComponent == "bad" ? Data("<html>".utf8) : png
        }
    }

    @Test func memoryIsChargedInDecodedBytesAndTheDiskHoldsOnlyOriginals() async throws {
        let loader = makeLoader(memoryLimit: 128 * 64 * 4)
        for name in ["a", "b", "a"] { _ = try await loader.image(at: url(name)) }
        #expect(loader.cachedImage(at: url("a")) != nil)
        #expect(loader.cachedImage(at: url("b")) == nil)
        #expect(try await makeLoader().image(at: url("b"), longestSide: 20).shows(Picture.colors))
        #expect(fetched.with { $0 } == ["a", "b"])
        #expect(files.count == 2)
        #expect(try files.allSatisfy { try Data(contentsOf: URL(filePath: scratch[$0])).suffix(png.count) == png })
    }

    @Test func theDiskStaysUnderItsCapAndLeavesOtherFilesAlone() async throws {
        try scratch.write("notes.txt", "mine")
        let loader = makeLoader(memoryLimit: 0, diskLimit: png.count * 2 + 100)
        for name in ["a", "b", "a", "c", "a", "b"] { _ = try await loader.image(at: url(name)) }
        #expect(fetched.with { $0 } == ["a", "b", "c", "b"])
        #expect(files.count == 3)
        _ = try await makeLoader(diskLimit: 0).image(at: url("a"))
        #expect(files == ["notes.txt"])
    }

    @Test func whatDoesNotDecodeIsNotKeptAndACutFileIsFetchedAgain() async throws {
        await #expect(throws: ImageError.unknownFormat) { try await makeLoader().image(at: url("bad")) }
        #expect(files == [])
        _ = try await makeLoader().image(at: url("a"))
        try scratch.write(files[0], Data(contentsOf: URL(filePath: scratch[files[0]])).dropLast(40))
        for _ in 0..<2 { #expect(try await makeLoader().image(at: url("a")).shows(Picture.colors)) }
        #expect(fetched.with { $0 } == ["bad", "a", "a"])
    }

    @Test func twoSizesShareOneFetch() async throws {
        let loader = makeLoader()
        async let small = loader.image(at: url("slow"), longestSide: 10)
        async let large = loader.image(at: url("slow"), longestSide: 20)
        while loader.fetcherCount(for: url("slow")) < 2, !Task.isCancelled { await Task.yield() }
        try await clock.waitForSleepers()
        clock.advance(by: .seconds(1))
        #expect(try await [small.width, large.width] == [10, 20])
        #expect(fetched.with { $0 } == ["slow"])
    }

    @MainActor @Test(arguments: [1_000_000, 0]) func aPlaceholderComesAtOnceAndTheImageByItemID(memory: Int)
        async throws
    {
        let changes = AsyncStream<Int>.makeStream()
        let images = ItemImages<Int>(loader: makeLoader(memoryLimit: memory), longestSide: 20) {
            changes.continuation.yield($0)
        }
        let phase = { (id: Int, name: String) in "\(images.image(for: id, at: url(name)))".prefix { $0 != "(" } }
        #expect([phase(1, "slow"), phase(1, "slow")] == ["placeholder", "placeholder"])
        try await clock.waitForSleepers()
        #expect(phase(2, "a") == "placeholder")
        #expect(await changes.stream.first { @Sendable _ in true } == 2)
        #expect(phase(2, "a") == "ready")
        #expect(phase(1, "slow") == "placeholder")

        #expect(phase(1, "bad") == "placeholder")
        #expect(clock.sleeperCount == 0)
        #expect(await changes.stream.first { @Sendable _ in true } == 1)
        #expect(phase(1, "bad") == "failed")
        #expect(fetched.with { $0 } == ["slow", "a", "bad"])
        images.cancel(1)
        #expect(phase(1, "bad") == "placeholder")
        #expect(await changes.stream.first { @Sendable _ in true } == 1)
    }
}
