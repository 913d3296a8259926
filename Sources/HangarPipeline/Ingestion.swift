import HangarFiles
import HangarFormats
import HangarModel
import HangarStore
import HangarSymbols

/// Puts reports and symbols into a store.
package struct Ingestion {
    /// The store failed part of the way. What was counted is stored for good, and the same ingest will add the rest.
    package struct Interruption: Error {
        package let stored: Int
        package let cause: any Error
    }

    private let store: any Store
    private let now: Timestamp

    package init(into store: any Store, at now: Timestamp) {
        self.store = store
        self.now = now
    }

    /// In the result, `read` counts the payloads that are new to the store.
    package func addReports(_ paths: [String], progress: @escaping Intake.Progress = { _, _, _ in })
        throws(Interruption) -> Inputs
    {
        let writer: BatchWriter = BatchWriter(to: store, at: now)
        var intake: Intake = Intake(paths, avoiding: store.location, progress: progress)
        intake.keepsOriginals = true
        do {
            var inputs = try intake.read(writer.add)
            try writer.finish()
            try store.settle()
            (inputs.read, inputs.duplicates) = (writer.stored, writer.offered - writer.stored)
            return inputs
        } catch {
            throw Interruption(stored: writer.stored, cause: error)
        }
    }

    /// Returns each file of the index, and whether it was new to the store or better than the store's.
    package func addSymbols(_ index: SymbolIndex) throws -> [(binary: Binary, isNew: Bool)] {
        try index.files.map { file in
            let isNew: Bool = try store.addSymbolFile(id: file.id, name: file.name, detail: file.detail, at: now) {
                try index.extract(file, to: $0)
            }
            return (Binary(name: file.name, id: file.id), isNew)
        }
    }

    /// Reads every original again, and returns how many payloads the store then has.
    package func reread() throws -> Int {
        let reader: ReportReader = ReportReader()
        let count: Int = try store.reread(with: reader.reports(inOriginal:))
        try store.settle()
        return count
    }
}

extension ReportReader {
    func reports(inOriginal text: [UInt8]) -> [Report] {
        var reports: [Report] = []
        var document: DocumentStream = DocumentStream(ByteStream(bytes: text), reader: self)
        _ = document.read { found, _, _ in
            reports += found
            return true
        }
        return reports
    }
}
