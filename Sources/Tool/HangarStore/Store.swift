import HangarModel

/// Keeps payloads, the facts that were read from them, and symbols.
///
/// The originals are the truth. Facts are derived from them, and can be rebuilt. One thread uses a store at a time, but
/// several processes may share it. In a folder, every change happens whole or not at all, and is on disk for good when its
/// call returns. `ClickHouseStore` says where it promises less.
package protocol Store: SymbolStore {
    /// The store's folder or URL, with no password, for messages.
    var location: String { get }

    // MARK: Writing

    /// Keeps the payloads that are new, and returns how many those were.
    /// A copy of a stored payload takes that one's place if its rank is higher, and does not count as new.
    func add(_ payloads: [PreparedPayload], at now: Timestamp) throws -> Int
    /// Brings the sums that are kept ahead of time up to date, where this many payloads or more have come since.
    /// Answers are the same without it.
    func rollUp(backlog: Int) throws
    /// Has `blame` work out the causes of the events that have none under this naming. Answers are the same without it.
    func blameEvents(under naming: Naming, with blame: ([Event]) throws -> BlameBatch) throws
    /// For the end of a command: sees to it that a plain copy of the store's files would hold all that was written.
    /// Returns false if another process kept that from happening. What was written is safe either way.
    func checkpoint() throws -> Bool

    // MARK: Reading

    /// The questions inside see the store as it is at one moment.
    func readFacts<Result>(_ body: (FactReader) throws -> Result) throws -> Result
    /// Hands out the originals in batches, and names those that are damaged.
    func forEachOriginal(damaged: (String) -> Void, _ body: ([Original]) throws -> Void) throws

    // MARK: Care

    /// Removes the payloads that ended before a moment, or that have no date and were stored before it.
    func prune(before moment: Timestamp, isDryRun: Bool) throws -> (removed: Int, kept: Int)
    /// Removes all that came with these installs, leaves none of it in the store's files, and returns how many payloads
    /// that was. The numbers are keyed hashes.
    func forget(installs: [Int64]) throws -> Int
    /// Replaces all facts with those that the originals now give, and returns how many payloads there are.
    func reread(with rereader: Rereader) throws -> Int
    /// What is wrong with the database's own structure, in sentences.
    func structuralFaults() throws -> [String]

    // MARK: Settings

    /// In the order of their ranks, lowest first.
    func settings(named name: SettingName, fromRank lowest: Int64) throws -> [Setting]
    func keep(_ setting: Setting, named name: SettingName) throws
    /// The tokens that a collector made for this store, if one did.
    func collectorTokens() throws -> CollectorTokens?
    /// Keeps these tokens unless it has some already, and returns those that it then has.
    func keep(_ tokens: CollectorTokens) throws -> CollectorTokens
    /// Where a user finds the tokens. Worded to follow "in".
    var placeOfTokens: String { get }
}

extension Store {
    package func settings(named name: SettingName) throws -> [Setting] { try settings(named: name, fromRank: .min + 1) }
}

/// The part of a store that names addresses.
package protocol SymbolStore: AnyObject {
    func symbolFiles() throws -> [StoredSymbols]
    /// Sees to it that a symbol file is at its path. Throws if it is damaged.
    func fetch(_ file: StoredSymbols) throws
    /// Has `write` put the file at a path, unless the store has a sound one for that build with as much detail.
    /// Returns whether it did.
    func addSymbolFile(id: BuildID, name: String, detail: UInt64, at now: Timestamp, write: (String) throws -> Void)
        throws -> Bool
    func remove(_ file: StoredSymbols) throws

    /// The system's libraries of which stored reports named some functions.
    func namedLibraries() throws -> [BuildID: NamedLibrary]
    func namedRanges(in library: BuildID) throws -> [NamedRange]
    /// Adds to the names that reports have brought.
    func learn(_ ranges: [NamedRange], in library: BuildID, named name: String) throws

    /// The names that earlier look-ups found at these offsets in a symbol file.
    func cachedNames(in file: StoredSymbols, at offsets: [UInt64]) throws -> [UInt64: [Symbol]]
    /// It is only a cache, so this does nothing if the store is busy or cannot be written.
    func cache(_ names: [UInt64: [Symbol]], in file: StoredSymbols)
}

package struct NamedLibrary: Equatable, Sendable {
    package let name: String
    /// It grows whenever more is learned of the library.
    package let extent: Int64
}
