import Foundation
import HangarFiles
import HangarModel

/// The files of one of Instruments' `.trace` bundles, by their paths inside it.
package struct BundleFiles {
    private enum Content {
        case onDisk(path: String)
        case held([UInt8])
    }

    /// An archive's files come in any order, so they are held until it ends.
    private static let mostHeld: Int = 2 << 30
    private static let largestFile: Int = 2 << 30
    /// What only a bundle has at its top.
    private static let marks: [String] = ["corespace/", "form.template", "symbols/stores/"]

    package let path: String
    private var contents: [String: Content] = [:]
    private var unpacked: [String: [UInt8]] = [:]
    private var held: Int = 0

    package init(path: String) {
        self.path = path
    }

    /// A folder's files are read only when they are needed.
    package init(folder: String) {
        path = folder
        for file in FileListing([folder]).files {
            let name = file.path.dropFirst(folder.count).drop { $0 == "/" }
            contents[String(name)] = .onDisk(path: file.path)
        }
    }

    package static func isBundle(folder: String) -> Bool {
        ["corespace", "form.template"].contains { FileManager.default.fileExists(atPath: "\(folder)/\($0)") }
    }

    /// For an archive's entry that is part of a bundle: the bundle's path, and the entry's inside it.
    package static func place(ofEntry entry: String, in archive: String) -> (bundle: String, name: String)? {
        // An archive can have a million entries, and a search by characters would show.
        guard (marks + [".trace/"]).contains(where: { strstr(entry, $0) != nil }) else { return nil }
        let inside = entry.dropFirst(archive.count)
        let slash =
            marks.lazy.compactMap { inside.range(of: "/" + $0)?.lowerBound }.first
            ?? inside.range(of: ".trace/", options: .backwards).map { inside.index(before: $0.upperBound) }
        return slash.map { (String(entry[..<$0]), String(entry[$0...].dropFirst())) }
    }

    package mutating func add(_ stream: ByteStream, named name: String) throws {
        guard Self.marks.contains(where: name.hasPrefix), !name.contains("/spindex") else { return }
        let bytes = stream.fill(to: Self.mostHeld - held + 1)
        guard bytes.count <= Self.mostHeld - held else {
            throw BundleError("is part of a bundle of over \(Self.mostHeld >> 30) GB, which must be unpacked first")
        }
        held += bytes.count
        contents[name] = .held(Array(bytes))
        if let failure = stream.failure { throw failure }
    }

    /// The names of what lies directly in one of its folders.
    func names(in folder: String) -> [String] {
        let inside = contents.keys.filter { $0.hasPrefix(folder + "/") }
        return Set(inside.map { String($0.dropFirst(folder.count + 1).prefix { $0 != "/" }) }).sorted()
    }

    /// Unpacks large files side by side, before they are asked for. One that fails is left to fail again then.
    mutating func unpack(_ names: [String]) {
        let results: [[UInt8]?] = names.concurrentMap { [self] in try? bytes(of: $0) }
        for (name, bytes) in zip(names, results) { unpacked[name] = bytes }
    }

    /// Frees the memory that `unpack` took for a file, which can still be read.
    mutating func discardUnpacked(_ name: String) {
        unpacked[name] = nil
    }

    /// Any file may be a zlib stream. One that is cut off gives what it has.
    func bytes(of name: String) throws(BundleError) -> [UInt8] {
        if let bytes = unpacked[name] { return bytes }
        let packed: [UInt8]?
        switch contents[name] {
        case .held(let bytes): packed = bytes
        case .onDisk(let path): packed = FileManager.default.contents(atPath: path).map(Array.init)
        case nil: packed = nil
        }
        guard let packed else { throw BundleError("lacks \(name)") }
        guard packed.first == 0x78 else { return packed }
        guard let bytes = packed.inflated(upTo: Self.largestFile) else {
            throw BundleError("has a \(name) that is damaged, or larger than \(Self.largestFile >> 30) GB")
        }
        return bytes
    }

    func archive(_ name: String) throws(BundleError) -> Archived {
        guard let archive = Archived(try bytes(of: name)) else {
            throw BundleError("has a \(name) that is cut off or damaged")
        }
        return archive
    }
}
