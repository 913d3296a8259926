/// A value in a binary property list, which may be `NSKeyedArchiver`'s. References and Foundation's wrappers are seen through.
///
/// Only what is asked for is decoded, so cycles do no harm. Foundation's own reader hides an archive's references, and its
/// unarchiver needs Instruments' classes. The layout is that of `CFBinaryPList.c`.
struct Archived {
    private final class File {
        let view: BinaryView
        let offsetSize: Int
        let referenceSize: Int
        let offsetTable: Int
        /// An archive's `$objects`, in which its references count.
        var objects: [Int] = []

        init(view: BinaryView, offsetSize: Int, referenceSize: Int, offsetTable: Int) {
            self.view = view
            self.offsetSize = offsetSize
            self.referenceSize = referenceSize
            self.offsetTable = offsetTable
        }
    }

    /// The high half of an object's first byte.
    private enum Marker: UInt8 {
        case integer = 0x1
        case data = 0x4
        case ascii = 0x5
        case utf16 = 0x6
        case reference = 0x8
        case array = 0xa
        case dictionary = 0xd
    }

    private static let trailerSize: Int = 32

    private let file: File
    private let marker: Marker?
    /// Where its content starts, and how many bytes, characters or items that has.
    private let start: Int
    private let count: Int

    /// The list's top value, or an archive's `$top`.
    init?(_ bytes: [UInt8]) {
        let view = BinaryView(bytes: bytes)
        let trailer = bytes.count - Self.trailerSize
        guard bytes.starts(with: "bplist00".utf8), trailer > 0,
            let top = view.bigEndian(at: trailer + 16, size: 8).flatMap(UInt32.init(exactly:)),
            let table = view.bigEndian(at: trailer + 24, size: 8).flatMap(UInt32.init(exactly:)),
            (1...8).contains(bytes[trailer + 6]), (1...4).contains(bytes[trailer + 7])
        else { return nil }
        let file = File(
            view: view, offsetSize: Int(bytes[trailer + 6]), referenceSize: Int(bytes[trailer + 7]),
            offsetTable: Int(table))
        guard let root = Archived(Int(top), in: file) else { return nil }
        file.objects = root["$objects"].map { list in (0..<list.count).compactMap(list.number(ofItem:)) } ?? []
        self = root["$top"] ?? root
    }

    private init?(_ number: Int, in file: File) {
        let view = file.view
        guard let place = view.bigEndian(at: file.offsetTable + number * file.offsetSize, size: file.offsetSize),
            place < view.bytes.count
        else { return nil }
        let first = view.bytes[Int(place)]
        var (start, count) = (Int(place) + 1, Int(first & 0xf))
        let marker = Marker(rawValue: first >> 4)
        if count == 0xf, marker != nil, marker != .integer, marker != .reference {
            // A longer count follows as an integer of its own.
            guard let power = view.bigEndian(at: start, size: 1).map({ Int($0 & 3) }),
                let stated = view.bigEndian(at: start + 1, size: 1 << power), stated <= view.bytes.count
            else { return nil }
            start += 1 + 1 << power
            count = Int(stated)
        }
        self.file = file
        self.marker = marker
        self.start = start
        self.count = count
    }

    var integer: Int? {
        guard marker == .integer else { return string.flatMap { Int($0) } }
        return count <= 4 ? file.view.bigEndian(at: start, size: 1 << count).flatMap(Int.init(exactly:)) : nil
    }

    var string: String? { plainString ?? field("NS.string")?.plainString }

    var data: ArraySlice<UInt8>? { plainData ?? (field("NS.data") ?? field("NS.uuidbytes"))?.plainData }

    var items: [Archived] { (field("NS.objects") ?? self).plainItems }

    /// A dictionary's, or an object's.
    var members: [(key: Archived, value: Archived)] {
        if let keys = field("NS.keys") { return Array(zip(keys.plainItems, items)) }
        guard marker == .dictionary else { return [] }
        return (0..<count).compactMap { index in item(index).flatMap { key in item(count + index).map { (key, $0) } } }
    }

    subscript(key: String) -> Archived? {
        field("NS.keys") == nil ? field(key) : members.first { $0.key.string == key }?.value
    }

    subscript(key: Int) -> Archived? { members.first { $0.key.integer == key }?.value }

    private var plainString: String? {
        if marker == .ascii { return file.view.slice(at: start, count: count)?.string }
        guard marker == .utf16, let bytes = file.view.slice(at: start, count: count * 2) else { return nil }
        let units = stride(from: start, to: bytes.endIndex, by: 2).map {
            UInt16(bytes[$0]) << 8 | UInt16(bytes[$0 + 1])
        }
        return String(decoding: units, as: UTF16.self)
    }

    private var plainData: ArraySlice<UInt8>? { marker == .data ? file.view.slice(at: start, count: count) : nil }

    private var plainItems: [Archived] { marker == .array ? (0..<count).compactMap(item) : [] }

    private func field(_ name: String) -> Archived? {
        guard marker == .dictionary else { return nil }
        let index = (0..<count).first { index in
            item(index).map { $0.count == name.utf8.count && $0.plainString == name } ?? false
        }
        return index.flatMap { item(count + $0) }
    }

    private func number(ofItem index: Int) -> Int? {
        file.view.bigEndian(at: start + index * file.referenceSize, size: file.referenceSize).map { Int($0) }
    }

    /// Nil for an archive's first object, which stands for none.
    private func item(_ index: Int) -> Archived? {
        guard let value = number(ofItem: index).flatMap({ Archived($0, in: file) }) else { return nil }
        guard value.marker == .reference else { return value }
        guard let target = file.view.bigEndian(at: value.start, size: value.count + 1), target > 0,
            target < file.objects.count
        else { return nil }
        return Archived(file.objects[Int(target)], in: file)
    }
}
