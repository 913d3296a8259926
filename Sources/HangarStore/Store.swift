import HangarModel

/// Keeps reports and symbols. Filters and sums are the store's job, so that an engine can do them where the rows are.
///
/// One thread uses a store at a time, but several processes may share it. In a folder, every change happens whole or not
/// at all, and is on disk for good when its call returns. `ClickHouseStore` says where it promises less.
package protocol Store: AnyObject {
    /// As the user would name it.
    var location: String { get }

    /// Keeps the reports that are new, with their documents, and returns how many those were.
    /// A copy of a stored report takes that one's place if its rank is higher, and does not count as new.
    func add(_ documents: [Document], at now: Timestamp) throws -> Int

    /// Does what makes later reads fast. Answers are the same without it.
    func settle() throws

    /// For the end of a command: sees to it that a plain copy of the store's files would hold all that was written.
    /// Returns false if another process kept that from happening. What was written is safe either way.
    func checkpoint() throws -> Bool

    /// Removes the payloads that ended before a moment, or that have no date and were stored before it.
    func prune(before moment: Timestamp, isTrial: Bool) throws -> (removed: Int, kept: Int)

    /// Replaces all reports with what `reader` now finds in the originals, and returns how many there are.
    func reread(with reader: (_ text: [UInt8]) throws -> [Report]) throws -> Int

    /// Hands out the originals in batches, oldest first, as documents with no reports yet.
    func forEachOriginal(_ body: ([Document]) throws -> Void) throws

    /// The reads inside see the store as it is at one moment.
    func atOneMoment<Result>(_ body: () throws -> Result) throws -> Result

    /// How many payloads there are, and how much of them a filter leaves out.
    func inputs(matching filter: Filter) throws -> Inputs

    func releaseHistory() throws -> ReleaseHistory

    /// By `Context.account`.
    func metricTotals(matching filter: Filter) throws -> [Context: MetricTotals]

    func cohortTotals(matching filter: Filter) throws -> CohortTotals

    func forEachEvent(matching filter: Filter, _ body: (Event) -> Void) throws

    /// Slower, and in the order of the files that the events came from.
    func forEachEventWithPath(matching filter: Filter, _ body: (Event, _ path: String) -> Void) throws

    func symbolFiles() throws -> [StoredSymbols]

    /// Sees to it that a symbol file is at its path.
    func fetch(_ file: StoredSymbols) throws

    /// Has `write` put the file at a path, unless the store has one for that build with as much detail.
    /// Returns whether it did.
    func addSymbolFile(id: BuildID, name: String, detail: UInt64, at now: Timestamp, write: (String) throws -> Void)
        throws -> Bool

    /// The system's libraries of which stored reports named some functions.
    func namedLibraries() throws -> [BuildID: String]

    func namedRanges(in library: BuildID) throws -> [NamedRange]

    /// Adds to the names that reports have brought.
    func learn(_ ranges: [NamedRange], in library: BuildID, named name: String) throws

    /// The names that earlier look-ups found in a symbol file, by offset.
    func cachedNames(in file: StoredSymbols) throws -> [UInt64: [Symbol]]

    /// It is only a cache, so this does nothing if the store is busy or cannot be written.
    func cache(_ names: [UInt64: [Symbol]], in file: StoredSymbols)

    /// The tokens that a collector made for this store, if one did.
    func collectorTokens() throws -> CollectorTokens?

    /// Keeps these tokens unless it has some already, and returns those that it then has.
    func keep(_ tokens: CollectorTokens) throws -> CollectorTokens

    /// Where a user finds the tokens. Reads on from "in".
    var placeOfTokens: String { get }
}

/// What a store of an older format needs to bring itself up to date, which it does by reading its originals again.
package struct Upgrade {
    let reader: (_ text: [UInt8]) throws -> [Report]
    /// Is told that the upgrade begins, and of each original that cannot be read.
    let say: (String) -> Void

    package init(reader: @escaping (_ text: [UInt8]) throws -> [Report], say: @escaping (String) -> Void) {
        self.reader = reader
        self.say = say
    }

    func announce(at location: String, to format: Int) {
        say("Upgrading the store at \(location) to format \(format), which reads its reports again.")
    }

    /// An original with its reports. A damaged one has none, so that it does not keep the others from opening.
    func read(_ original: Document, from store: any Store) -> Document {
        do {
            return try original.read(from: store, with: reader)
        } catch {
            say("warning: \(error). Ingest that file again to have its reports back.")
            return original
        }
    }
}

/// One JSON document or file of system reports, as it came, with the reports that were found in it.
package struct Document: Sendable {
    /// The file on disk, and the path down to the document: longer than `file` inside an archive.
    package let file: String
    package let path: String
    package var reports: [Report]
    /// Compressed; empty where nothing is to be stored.
    package let original: [UInt8]
    /// Only for a document that comes out of a store: when it went in, and before when its payloads have been pruned.
    var stored: Timestamp?
    var prunedBefore: Timestamp?

    package init(file: String, path: String, reports: [Report], original: [UInt8]) {
        self.file = file
        self.path = path
        self.reports = reports
        self.original = original
    }
}

package struct StoreError: Error, CustomStringConvertible {
    package let location: String
    /// Reads on from "the store at …".
    package let reason: String

    package var description: String { "the store at \(location) \(reason)" }

    static func absent(at location: String) -> StoreError {
        StoreError(location: location, reason: "has not been made yet: hangar ingest makes it")
    }

    static func damagedRow(at location: String) -> StoreError {
        StoreError(location: location, reason: "has a damaged row; hangar ingest --reread rebuilds the rows")
    }

    static func newer(format: Int, than known: Int, at location: String) -> StoreError {
        StoreError(
            location: location,
            reason: "is from a newer Hangar: its format is \(format), and this one reads up to \(known). "
                + "It was not changed")
    }
}
