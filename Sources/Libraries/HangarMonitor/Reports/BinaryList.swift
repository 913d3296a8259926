import CHangarSystem
import HangarPlatform

/// The binaries of one event. Reports hold their names and ids, and not their paths, which can name a user.
struct BinaryList {
    private(set) var binaries: [ReportFile.Binary] = []
    private var ranges: [(addresses: Range<UInt64>, number: Int)] = []

    /// The kernel adds this to the path of a program that has been replaced on disk.
    private static let deletedMark: String = " (deleted)"

    static func name(ofFileAt path: String) -> String? {
        let unmarked = path.dropLast(path.hasSuffix(deletedMark) ? deletedMark.count : 0)
        return unmarked.split(separator: "/").last.map(String.init)
    }

    mutating func frame(at address: UInt64) -> TreeBuilder.Frame {
        if let known = ranges.first(where: { $0.addresses.contains(address) }) {
            return TreeBuilder.Frame(binary: known.number, offset: address - known.addresses.lowerBound)
        }
        var image = HangarImage()
        guard hangar_image_at(address, &image), (image.start...max(image.start, image.end)).contains(address) else {
            return unknownFrame()
        }
        let number = number(
            id: String(cArray: image.id), path: String(cArray: image.path), isExecutable: image.isExecutable)
        ranges.append((image.start..<image.end, number))
        return TreeBuilder.Frame(binary: number, offset: address - image.start)
    }

    mutating func unknownFrame() -> TreeBuilder.Frame {
        TreeBuilder.Frame(binary: number(id: "", path: "", isExecutable: false), offset: 0)
    }

    mutating func number(id: String, path: String, isExecutable: Bool) -> Int {
        let binary = ReportFile.Binary(
            name: Self.name(ofFileAt: path), id: id.isEmpty ? nil : id,
            isSystem: hangar_path_is_system(path) && !isExecutable)
        if let known = binaries.firstIndex(of: binary) { return known }
        binaries.append(binary)
        return binaries.count - 1
    }
}
