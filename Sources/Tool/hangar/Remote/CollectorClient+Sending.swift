import Foundation
import HangarFiles
import HangarFormats
import HangarModel
import HangarPipeline
import HangarServer
import HangarSymbols

extension CollectorClient {
    private struct SymbolsReply: Decodable {
        struct File: Decodable { let new: Bool }

        let store: String
        let symbols: [File]
    }

    private static let batchBytes: Int = 3_000_000
    private static let batchCount: Int = 5000

    /// Reads the files here, so that they can be of any size and what is rejected has its own path.
    /// `store` is nil where the token may not learn what was new, and then all that was sent counts as read.
    func send(reportsIn paths: [String], keys: EnvelopeKeys, progress: @escaping Intake.Progress) throws -> (
        inputs: Inputs, store: String?
    ) {
        var intake = Intake(paths, progress: progress)
        intake.envelopeKeys = keys
        var batch: [SentPayload] = []
        var size = 0
        var offered = 0
        var replies: [(reply: BatchReply, count: Int)] = []
        func flush() throws {
            replies += try send(batch[...])
            batch = []
            size = 0
        }
        var inputs: Inputs
        do {
            inputs = try intake.readForSending { payload in
                batch.append(payload)
                size += payload.text.count
                offered += 1
                if size >= Self.batchBytes || batch.count >= Self.batchCount { try flush() }
            }
            try flush()
        } catch {
            throw replies.isEmpty
                ? error
                : Failure("\(error) Some payloads had been stored by then, and the same command will add the rest.")
        }
        let rejected = replies.flatMap(\.reply.rejected)
        inputs.read = replies.reduce(0) { $0 + ($1.reply.stored ?? $1.count - $1.reply.rejected.count) }
        inputs.duplicates = max(0, offered - inputs.read - rejected.count)
        inputs.rejected += rejected
        return (inputs, replies.first?.reply.store)
    }

    /// A collector or a proxy may take less at once.
    private func send(_ batch: ArraySlice<SentPayload>) throws -> [(reply: BatchReply, count: Int)] {
        guard !batch.isEmpty else { return [] }
        do {
            return [(try post(Array(batch), to: BatchReply.path), batch.count)]
        } catch let refusal as Refused where refusal.status == 413 && batch.count > 1 {
            return try send(batch.prefix(batch.count / 2)) + send(batch.dropFirst(batch.count / 2))
        }
    }

    /// Sends only each build's debug information.
    func send(_ index: SymbolIndex, commit: String? = nil, release: String? = nil) throws -> (
        added: [(binary: Binary, isNew: Bool)], store: String
    ) {
        let folder = FileManager.default.temporaryDirectory.appending(path: "hangar-send-\(UUID())").path
        TemporaryPaths.shared.addPrivateFolder(at: folder)
        defer { TemporaryPaths.shared.remove(folder) }
        var store = origin
        let added = try index.files.enumerated().map { number, file in
            let copy = "\(folder)/\(number)"
            try file.copy(to: copy)
            defer { unlink(copy) }
            let reply: SymbolsReply = try put(
                file: copy, to: "/v1/symbols", items: ["name": file.name, "commit": commit, "release": release])
            store = reply.store
            return (Binary(name: file.name, id: file.id), reply.symbols.contains(where: \.new))
        }
        return (added, store)
    }
}
