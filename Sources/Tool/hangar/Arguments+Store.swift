import Foundation
import HangarPipeline
import HangarRender
import HangarStore

extension Arguments {
    /// `--store`, else `HANGAR_STORE`, else the user's data folder.
    var placeOfStore: String { self[.store].last ?? Self.environment["HANGAR_STORE"] ?? "\(Self.folders.data)/hangar" }

    /// Opens the store, and upgrades it first if its format is an older one.
    func store(creating: Bool) throws -> any Store {
        try upgradedStore(at: placeOfStore, creating ? .creating : .existing)
    }

    func upgradedStore(at place: String, _ opening: SQLiteStore.Opening) throws -> any Store {
        let progress = ProgressLine()
        defer { progress.clear() }
        let upgrade = rereader(showing: progress)
        let store = try Self.store(at: place, opening, upgrade: upgrade)
        if upgrade.hasUpgraded { store.settleOrWarn() }
        return store
    }

    func rereader(showing progress: ProgressLine) -> Rereader {
        Rereader(envelopeKeys: envelopeKeys) { message in
            progress.clear()
            Console.say(message)
        } progress: { count in
            progress.show("Read \(Format.count(count, "payload"))")
        }
    }

    /// A folder, or the URL of a ClickHouse database. Without `upgrade`, a store of an older format stays as it is.
    static func store(at place: String, _ opening: SQLiteStore.Opening, upgrade: Rereader?) throws -> any Store {
        // A URL that lacks a slash is no folder either, and must not be printed as one.
        guard !place.contains("://"), !place.hasPrefix("http:"), !place.hasPrefix("https:") else {
            return try ClickHouseStore(
                ClickHouseAddress(place), creates: opening == .creating, cacheFolder: "\(folders.cache)/hangar/symbols",
                upgrade: upgrade)
        }
        guard !place.isEmpty else { throw Failure("a store is a folder, or the URL of a ClickHouse database.") }
        guard place.prefixMatch(of: #/[^/]*:(?:.*@|[0-9]+(?:[/,]|$))/#) == nil else {
            throw Failure("that store looks like a URL: start it with http://, or with ./ if it is a folder.")
        }
        return try SQLiteStore(folder: place, opening, upgrade: upgrade)
    }

    private static var environment: [String: String] {
        ProcessInfo.processInfo.environment.filter { !$0.value.isEmpty }
    }

    private static var folders: (data: String, cache: String) {
        let home = environment["HOME"] ?? NSHomeDirectory()
        #if os(macOS)
            return ("\(home)/Library/Application Support", "\(home)/Library/Caches")
        #else
            return (
                environment["XDG_DATA_HOME"] ?? "\(home)/.local/share",
                environment["XDG_CACHE_HOME"] ?? "\(home)/.cache"
            )
        #endif
    }
}

extension Store {
    /// Settles the store after a change. The change itself is safe, so a failure here is only a warning.
    func settleOrWarn() {
        let progress = ProgressLine()
        do {
            defer { progress.clear() }
            try settle { progress.show("Found the causes of \(Format.count($0, "event"))") }
        } catch {
            Console.say("warning: answers will be right but slower, since \(error)")
        }
    }

    /// Moves the write-ahead log into the database as a command ends, whether or not the command failed.
    func checkpointOrWarn() {
        guard (try? checkpoint()) != true else { return }
        Console.say(
            "warning: the last changes to \(location) are safe, but still in its write-ahead log. "
                + "Until a later command ends, copy the whole folder and not \(StoreFolder.databaseName) alone.")
    }
}
