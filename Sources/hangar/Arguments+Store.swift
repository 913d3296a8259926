import Foundation
import HangarPipeline
import HangarStore

extension Arguments {
    /// `--store`, else `HANGAR_STORE`, else the user's data folder.
    func store(creating: Bool) throws -> any Store {
        let place: String = self[.store].last ?? Self.environment["HANGAR_STORE"] ?? "\(Self.folders.data)/hangar"
        return try Self.store(at: place, creating: creating)
    }

    /// A folder, or the URL of a ClickHouse database. Without `upgrading`, a store of an older format stays as it is.
    static func store(at place: String, creating: Bool, upgrading: Bool = true) throws -> any Store {
        let upgrade: Upgrade? = upgrading ? .rereading(say: Console.say) : nil
        // A URL that lacks a slash is no folder either, and must not be printed as one.
        guard !place.contains("://"), !place.hasPrefix("http:"), !place.hasPrefix("https:") else {
            return try ClickHouseStore(
                ClickHouseAddress(place), creates: creating, cacheFolder: "\(folders.cache)/hangar/symbols",
                upgrade: upgrade)
        }
        guard !place.isEmpty else { throw Failure("a store is a folder, or the URL of a ClickHouse database.") }
        guard place.prefixMatch(of: #/[^/]*:(?:.*@|[0-9]+(?:[/,]|$))/#) == nil else {
            throw Failure("that store looks like a URL: start it with http://, or with ./ if it is a folder.")
        }
        return try SQLiteStore(folder: place, creates: creating, upgrade: upgrade)
    }

    private static var environment: [String: String] {
        ProcessInfo.processInfo.environment.filter { !$0.value.isEmpty }
    }

    private static var folders: (data: String, cache: String) {
        let home: String = environment["HOME"] ?? NSHomeDirectory()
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
    /// For the end of a command, whether or not that failed.
    func checkpointOrWarn() {
        guard (try? checkpoint()) != true else { return }
        Console.say(
            "warning: the last changes to \(location) are safe, but still in its write-ahead log. "
                + "Until a later command ends, copy the whole folder and not \(SQLiteStore.databaseName) alone.")
    }
}
