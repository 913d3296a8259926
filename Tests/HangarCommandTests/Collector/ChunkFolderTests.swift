import Foundation
import TestSupport
import Testing

@testable import HangarServer

@Suite struct ChunkFolderTests {
    @Test func abandonedChunksGoAndNothingElseDoes() throws {
        let scratch = try Scratch()
        let parent = URL(fileURLWithPath: scratch.path)
        let (own, killed) = (ChunkFolder(sizeLimit: 10, in: parent), ChunkFolder(sizeLimit: 10, in: parent))
        try own.keep(Data(count: 6), named: "a")
        try killed.keep(Data(count: 6), named: "b")
        try scratch.shell("mkdir other; touch other/file; ln -s other hangar-chunks-link")
        #expect(own.hasRoom(for: 4))
        #expect(!own.hasRoom(for: 5))

        own.removeAbandoned(at: Date() + ChunkFolder.lifetime - 60)
        #expect(killed.bytes(of: "b") != nil)
        own.removeAbandoned(at: Date() + ChunkFolder.lifetime + 60)
        #expect(try scratch.shell("find . -mindepth 1 | sort") == "./hangar-chunks-link\n./other\n./other/file\n")
        try own.keep(Data(count: 6), named: "a")
        #expect(own.renew("a"))
    }
}
