import HangarFiles
import Testing

struct GunzipTests {
    /// The letter `a`, as one whole member.
    private static let member: [UInt8] = [
        0x1f, 0x8b, 0x08, 0x00, 0x00, 0x00, 0x00, 0x00, 0x02, 0x03, 0x4b, 0x04, 0x00, 0x43, 0xbe, 0xb7, 0xe8, 0x01,
        0x00, 0x00, 0x00,
    ]

    @Test(arguments: [[], [0x1f]] as [[UInt8]])
    func aFaultBetweenMembersIsNotTakenForTheEnd(startOfNext: [UInt8]) {
        let fault: FileError = .cutOff(format: "zip")
        var unread = Self.member + startOfNext
        let packed = ByteStream { buffer in
            guard !unread.isEmpty else { throw fault }
            defer { unread = [] }
            buffer.copyBytes(from: unread)
            return unread.count
        }
        let unpacked = packed.gunzipped()
        let bytes = Array(unpacked.fill(to: 100))
        #expect(bytes == Array("a".utf8))
        #expect(unpacked.failure as? FileError == fault)
    }
}
