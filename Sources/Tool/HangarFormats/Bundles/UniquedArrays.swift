import HangarModel

/// Arrays of 64-bit numbers that a run keeps once, in an index file and a data file.
struct UniquedArrays {
    /// One array, read where it lies.
    struct Values: RandomAccessCollection {
        let data: BinaryView
        let start: Int
        let startIndex: Int = 0
        let endIndex: Int

        subscript(index: Int) -> UInt64 { data.long(at: start + 8 * index) ?? 0 }
    }

    private static let firstEntry: Int = 40

    private let index: BinaryView
    private let data: BinaryView
    private let blockSize: Int

    init(folder: String, in files: BundleFiles) throws(BundleError) {
        index = BinaryView(bytes: try files.bytes(of: "\(folder)/integeruniquer.index"))
        data = BinaryView(bytes: try files.bytes(of: Self.dataFile(in: folder)))
        blockSize = min(index.word(at: 28) ?? 0, Int(Int32.max))
    }

    static func dataFile(in folder: String) -> String { "\(folder)/integeruniquer.data" }

    /// Nil where the files do not have it.
    subscript(number: UInt64) -> Values? {
        guard number < UInt32.max, let offset = index.word(at: Self.firstEntry + 8 * Int(number)),
            let block = index.word(at: Self.firstEntry + 8 * Int(number) + 4)
        else { return nil }
        let start = block * blockSize + offset
        guard let count = data.word(at: start), count <= CallTree.depthLimit,
            count * 8 <= data.bytes.count - (start + 4)
        else { return nil }
        return Values(data: data, start: start + 4, endIndex: count)
    }
}
