import Foundation
import HangarDigests
import HangarModel

/// One payload as it came, from which all its facts can be read again. In a store of format 1, it is a whole document.
package struct Original: Sendable {
    /// About how many bytes of originals are handed out at a time.
    static let batchBytes: Int = 1 << 21

    /// The file on disk, and the rest of the path where that is an archive.
    package let file: String
    let entry: String
    /// When it first went into a store.
    var stored: Timestamp?
    /// It rises from each payload of a file to the next, and is given when the payload first goes into a store.
    var sequence: Int64?
    /// Its install has no id, only a keyed hash.
    var envelope = Envelope()
    let compressedText: [UInt8]
    /// In format 1, the date before which the document's payloads have been pruned.
    var prunedBefore: Timestamp?

    package var path: String { file + entry }

    /// All of it in one value, after a checksum.
    func record(storedAt now: Timestamp, sequence: Int64) -> [UInt8] {
        let content = Packer.pack { packer in
            packer.text(file)
            packer.text(entry)
            packer.word(stored ?? now)
            packer.word(sequence)
            packer.optional(envelope.install) { $0.install($1) }
            packer.list(envelope.labels) { packer, label in
                packer.text(label.key)
                packer.text(label.value)
            }
            packer.blob(compressedText)
        }
        return Packer.pack { packer in
            packer.word(content.withUnsafeBytes(checksum))
            packer.raw(content)
        }
    }

    /// The original in a record or, where that is damaged, what to call it.
    static func read(record: UnsafeRawBufferPointer) -> Result<Original, Damaged> {
        let content = UnsafeRawBufferPointer(rebasing: record.dropFirst(8))
        let original = try? Unpacker.unpack(content) { unpacker in
            let file = unpacker.text()
            let entry = unpacker.text()
            let stored = unpacker.word()
            let sequence = unpacker.word()
            let envelope = Envelope(
                install: unpacker.optional { $0.install() }, labels: unpacker.dictionary { ($0.text(), $0.text()) })
            return Original(
                file: file, entry: entry, stored: stored, sequence: sequence, envelope: envelope,
                compressedText: Array(unpacker.blob()))
        }
        guard let original, Words(record)[0] == checksum(of: content) else {
            return .failure(
                Damaged(name: original.map { "a payload from \($0.path)" } ?? "a payload whose path is lost"))
        }
        return .success(original)
    }

    struct Damaged: Error {
        let name: String
    }
}

/// Numbers originals in the order in which they come: nanoseconds since 1970, never repeated by one writer.
struct Sequencer {
    private var last = Int64(Date().timeIntervalSince1970 * 1e9)

    mutating func sequence(of original: Original) -> Int64 {
        last += 1
        return original.sequence ?? last
    }
}
