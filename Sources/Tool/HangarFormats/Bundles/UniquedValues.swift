import HangarModel

/// The texts and arrays that a run keeps once, for its rows to refer to by number.
struct UniquedValues {
    /// One array, read where it lies.
    struct Values: RandomAccessCollection {
        let data: BinaryView
        let start: Int
        let startIndex: Int = 0
        let endIndex: Int

        subscript(index: Int) -> UInt64 { data.long(at: start + 8 * index) ?? 0 }
    }

    private static let firstEntry: Int = 40

    let strings: [String]
    private let index: BinaryView
    private let data: BinaryView
    private let blockSize: Int

    init(folder: String, in files: BundleFiles) throws(BundleError) {
        strings = try Self.strings(in: files.bytes(of: "\(folder)/strings"))
        index = BinaryView(bytes: try files.bytes(of: "\(folder)/arrayUniquer/integeruniquer.index"))
        data = BinaryView(bytes: try files.bytes(of: "\(folder)/arrayUniquer/integeruniquer.data"))
        blockSize = min(index.word(at: 28) ?? 0, Int(Int32.max))
    }

    /// A property list of one array, in XML.
    private static func strings(in bytes: [UInt8]) throws(BundleError) -> [String] {
        let reader = StringsReader()
        let isWhole = bytes.withUnsafeBytes { text in
            guard let start = text.place(of: "<plist") else { return false }
            return (try? XMLStream(handler: reader, origin: 0).feed(UnsafeRawBufferPointer(rebasing: text[start...])))
                != nil
        }
        guard isWhole else { throw BundleError("has a list of strings that is cut off or damaged") }
        return withExtendedLifetime(reader) { reader.strings }
    }

    func string(_ number: UInt64) -> String? { number < strings.count ? strings[Int(number)] : nil }

    /// Nil where the files do not have it.
    func array(_ number: UInt64) -> Values? {
        guard number < UInt32.max, let offset = index.word(at: Self.firstEntry + 8 * Int(number)),
            let block = index.word(at: Self.firstEntry + 8 * Int(number) + 4)
        else { return nil }
        let start = block * blockSize + offset
        guard let count = data.word(at: start), count <= CallTree.depthLimit,
            data.slice(at: start + 4, count: count * 8) != nil
        else { return nil }
        return Values(data: data, start: start + 4, endIndex: count)
    }
}

/// Foundation's readers of property lists recurse, and so cannot be given a file from outside.
private final class StringsReader: XMLHandler {
    private(set) var strings: [String] = []
    /// The text of the string that is open.
    private var bytes: [UInt8]?

    func open(_ tag: XMLTag, isEmpty: Bool) {
        bytes = tag.name == "string" ? [] : nil
        if isEmpty { close() }
    }

    func text(_ piece: UnsafeRawBufferPointer) { bytes?.append(contentsOf: piece) }

    func close() {
        if let bytes = bytes.take() { strings.append(bytes[...].string) }
    }
}
