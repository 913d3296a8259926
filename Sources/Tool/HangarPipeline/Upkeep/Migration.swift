import Foundation
import HangarModel
import HangarStore

/// Copies one store into another. It keeps no place of its own: the target takes nothing twice, so a copy that was
/// cut off is resumed by making it again.
package struct Migration: Equatable {
    /// Payloads that were new to the target, and the others that the source's originals held.
    package private(set) var copied: Int = 0
    package private(set) var present: Int = 0
    package private(set) var symbolFiles: Int = 0

    package init(from source: any Store, to target: any Store, with rereader: Rereader) throws {
        symbolFiles = try Self.copySymbolsAndTokens(from: source, to: target, damaged: rereader.passOver)
        // Some of these came with reports that have been pruned since.
        for (id, library) in try source.namedLibraries() {
            try target.learn(source.namedRanges(in: id), in: id, named: library.name)
        }
        try Self.copyInstallKeys(from: source, to: target)
        for name in SettingName.lasting {
            let present = try target.settings(named: name)
            for setting in try source.settings(named: name) where !present.contains(setting) {
                try target.keep(setting, named: name)
            }
        }

        let key = try target.installKey()
        try source.forEachOriginal(damaged: rereader.passOver) { originals in
            let payloads = rereader.payloads(in: originals, key: key)
            // Each has its own stored date.
            let added = try target.add(payloads, at: 0)
            copied += added
            present += payloads.count - added
        }
    }

    /// Returns how many symbol files were new to the target.
    @discardableResult
    static func copySymbolsAndTokens(from source: any Store, to target: any Store, damaged: (String) -> Void) throws
        -> Int
    {
        // Apps have the upload token built in, so a collector must take the same one on its new store.
        if let tokens = try source.collectorTokens() { _ = try target.keep(tokens) }
        return try source.symbolFiles().count { file in
            do {
                return try target.addSymbolFile(id: file.id, name: file.name, detail: file.detail, at: file.added) {
                    path in
                    try source.fetch(file)
                    try FileManager.default.copyItem(atPath: file.path, toPath: path)
                }
            } catch let error as StoreError where error.cause == .damage && error.location == source.location {
                damaged("the symbols for \(file.name), \(file.id)")
                return false
            }
        }
    }

    /// Ids are gone, so their hashes cannot be made again under another key. An empty target goes on with the source's key.
    /// One that has payloads keeps its own, and knows the source's too, so that `forget` finds an install under both.
    private static func copyInstallKeys(from source: any Store, to target: any Store) throws {
        let own = try target.settings(named: .installKey)
        let new = try source.settings(named: .installKey).filter { key in !own.contains { $0.value == key.value } }
        let isEmpty = try target.readFacts { try $0.census().payloads } == 0
        let first = isEmpty ? (own.first?.rank ?? 0) - Int64(new.count) : (own.last?.rank ?? 0) + 1
        for (rank, key) in zip(first..., new) {
            try target.keep(Setting(rank: rank, value: key.value), named: .installKey)
        }
    }
}
