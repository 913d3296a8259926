/// A symbol file that a store keeps.
package struct StoredSymbols: Sendable {
    package let id: BuildID
    package let name: String
    /// Of two files for one build, the one with more can name more.
    package let detail: UInt64
    package let size: Int
    package let added: Timestamp
    /// Where a symbolizer can read it.
    package let path: String
    /// Of the file's bytes, so that damage to it cannot change a name unnoticed. Nil in a store of format 1.
    package var checksum: Int64?

    /// A dSYM's detail is at least this, and that of a file with only a symbol table is less.
    package static let leastDetailOfDSYM: UInt64 = 1 << 32

    package init(id: BuildID, name: String, detail: UInt64, size: Int, added: Timestamp, path: String) {
        self.id = id
        self.name = name
        self.detail = detail
        self.size = size
        self.added = added
        self.path = path
    }
}
