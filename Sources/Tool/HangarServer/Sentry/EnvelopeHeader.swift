import Foundation
import HangarFiles

/// The first line of an envelope.
struct EnvelopeHeader {
    private static let lengthLimit: Int = 1 << 14

    var members: [String: Any]
    /// In bytes, once unpacked.
    let length: Int

    var eventID: String? { members["event_id"] as? String }

    init?(of body: [UInt8]) {
        let text = ByteStream(bytes: Array(body.prefix(Self.lengthLimit * 2))).gunzipped()
        if !text.fill(to: 1 << 10).contains(UInt8(ascii: "\n")) { text.fill(to: Self.lengthLimit) }
        let line = text.window.prefix { $0 != UInt8(ascii: "\n") }
        guard let members = try? JSONSerialization.jsonObject(with: Data(line)) as? [String: Any] else { return nil }
        self.members = members
        length = line.count
    }
}
