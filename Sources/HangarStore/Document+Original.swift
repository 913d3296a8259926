import HangarModel

extension Document {
    /// About how much of the originals, compressed, is handed out at a time.
    static let batchBytes: Int = 1 << 21

    /// An original that comes out of a store.
    init(file: String, entry: String, original: [UInt8], stored: Timestamp, prunedBefore: Timestamp?) {
        self.init(file: file, path: file + entry, reports: [], original: original)
        (self.stored, self.prunedBefore) = (stored, prunedBefore)
    }

    /// What the path has after the file.
    var entry: String { String(decoding: path.utf8.dropFirst(file.utf8.count), as: UTF8.self) }

    /// A store's original, with the reports that `reader` finds in it and that have not been pruned.
    package func read(from store: any Store, with reader: (_ text: [UInt8]) throws -> [Report]) throws -> Document {
        guard let text = original.withUnsafeBytes(Compressor.expand) else {
            throw StoreError(location: store.location, reason: "has a damaged copy of \(file)")
        }
        var document: Document = self
        document.reports = try reader(text).filter { $0.date ?? stored ?? .max >= prunedBefore ?? .min }
        return document
    }
}

extension Report {
    /// The last second that it covers, from which its age is counted.
    var date: Timestamp? { metrics?.lastDate ?? metrics?.date ?? events.first?.lastDate ?? events.first?.date }
}
