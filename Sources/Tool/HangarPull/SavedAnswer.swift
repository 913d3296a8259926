import Foundation
import HangarFiles
import HangarFormats

/// A file that a pull saves: one of Apple's answers as it came, under a header that says what the answer does not.
///
/// Each is `{"appStoreConnect": HEADER, "response": ANSWER}`, and is written whole or not at all.
struct SavedAnswer: Equatable {
    struct Header: Codable, Equatable {
        enum Content: String, Codable { case signature, metrics, crash }

        let holds: Content
        let app: String
        var id: String?
        var buildID: String?
        var version: String?
        var build: String?
        var diagnosticType: String?
        var signature: String?
        /// Nil for a signature that Apple no longer lists, which keeps its file.
        var weight: Double?
        /// The weight of all the build's signatures of this type.
        var listedWeight: Double?
        /// It rises whenever the file changes, so that a store keeps the newest copy.
        var revision: Int = 0
    }

    // The header has the first line to itself. Logs nest deeper than Foundation's parser goes, so they stay bytes.
    private static let opening: String = #"{"appStoreConnect":"#
    private static let middle: String = ",\n\"response\":"
    private static let closing: String = "}\n"
    /// Revisions are at least the minutes since 2020, so that they rise from one folder to a later one too.
    private static let epoch = Date(timeIntervalSince1970: 1_577_836_800)

    var header: Header
    var response: [UInt8]?

    /// Nil where there is no such file, or a damaged one.
    static func read(at path: String) -> SavedAnswer? {
        guard let bytes = FileManager.default.contents(atPath: path).map(Array.init), bytes.starts(with: opening.utf8),
            let split = bytes.firstRange(of: middle.utf8), bytes.isJSON,
            let header = try? JSONDecoder().decode(
                Header.self, from: Data(bytes[opening.utf8.count..<split.lowerBound])),
            let end = bytes.lastIndex(of: UInt8(ascii: "}")), end >= split.upperBound
        else { return nil }
        let response = Array(bytes[split.upperBound..<end])
        return SavedAnswer(header: header, response: response.elementsEqual("null".utf8) ? nil : response)
    }

    /// Writes it whole or not at all, unless `old`, which is what the path has, is the same. Returns whether it did.
    @discardableResult
    func write(to path: String, over old: SavedAnswer?, at now: Date) throws -> Bool {
        var new = self
        new.header.revision = old?.header.revision ?? 0
        guard new != old else { return false }
        new.header.revision = max(new.header.revision + 1, Int(now.timeIntervalSince(Self.epoch) / 60))
        let encoder = JSONEncoder()
        encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
        var text = Data(Self.opening.utf8) + (try encoder.encode(new.header)) + Self.middle.utf8
        text += (response ?? Array("null".utf8)) + Self.closing.utf8
        do {
            try FileManager.default.createDirectory(
                atPath: (path as NSString).deletingLastPathComponent, withIntermediateDirectories: true)
            let destination = try Destination(path)
            try destination.write(text)
            try destination.complete()
        } catch {
            let reason =
                if case FileError.system(let code) = error { String(cString: strerror(code)) } else {
                    error.localizedDescription
                }
            throw PullError("cannot write to \(path): \(reason)")
        }
        return true
    }
}
