import Foundation
import HangarFormats
import HangarModel
import HangarStore

/// Copies one store into another. It keeps no place of its own: the target takes nothing twice, so a copy that was
/// cut off is resumed by making it again.
package struct Migration: Equatable {
    /// Payloads that were new to the target, and the others that the source's originals held.
    package private(set) var copied: Int = 0
    package private(set) var present: Int = 0
    package private(set) var symbolFiles: Int = 0

    /// `progress` is told how many payloads have been read.
    package init(from source: any Store, to target: any Store, progress: (Int) -> Void = { _ in }) throws {
        for file in try source.symbolFiles() {
            let isNew: Bool = try target.addSymbolFile(
                id: file.id, name: file.name, detail: file.detail, at: file.added
            ) {
                try source.fetch(file)
                try FileManager.default.copyItem(atPath: file.path, toPath: $0)
            }
            if isNew { symbolFiles += 1 }
        }
        // Apps have the upload token built in, so a collector must take the same one on its new store.
        if let tokens = try source.collectorTokens() { _ = try target.keep(tokens) }
        // Some of these came with reports that have been pruned since.
        for (library, name) in try source.namedLibraries() {
            try target.learn(source.namedRanges(in: library), in: library, named: name)
        }
        let reader: ReportReader = ReportReader()
        try source.forEachOriginal { originals in
            let documents: [Document] = try originals.map {
                try $0.read(from: source, with: reader.reports(inOriginal:))
            }
            // Each has its own stored date.
            let added: Int = try target.add(documents, at: 0)
            copied += added
            present += documents.reduce(0) { $0 + $1.reports.count } - added
            progress(copied + present)
        }
        try target.settle()
    }
}
