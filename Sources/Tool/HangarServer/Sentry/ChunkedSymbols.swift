import Foundation
import HangarDigests
import HangarFiles
import HangarStore

/// The server's side of `sentry-cli debug-files upload`: it asks which chunks of its files are lacking, sends those, and
/// asks again. A file is stored for good before it is called `ok`.
final class ChunkedSymbols: Sendable {
    private struct Options: Encodable {
        let url: String
        let chunkSize: Int
        let chunksPerRequest: Int = 64
        let maxFileSize: Int
        let maxRequestSize: Int
        let concurrency: Int = 2
        let hashAlgorithm: String = "sha1"
        let compression: [String] = ["gzip"]
        let accept: [String] = ["debug_files"]
    }

    private struct File: Decodable {
        let name: String?
        let chunks: [String]
    }

    private struct Outcome: Encodable {
        let state: String
        var missingChunks: [String] = []
        var detail: String?
    }

    /// A request's chunks, with room for the form around them.
    static let bodyLimit: Int = requestSize + (1 << 20)
    private static let chunkSize: Int = 4 << 20
    private static let requestSize: Int = 8 << 20

    private let chunks: ChunkFolder
    private let openStore: @Sendable () throws -> any Store
    private let counters: Locked<Counters>
    private let log: Log
    /// The files that were stored lately, by their SHA-1. Their chunks are gone, and a second job may be asking about them.
    private let stored = Locked<[String: Date]>([:])
    private let assembling = NSLock()

    init(
        chunks: ChunkFolder, openStore: @escaping @Sendable () throws -> any Store, counters: Locked<Counters>, log: Log
    ) {
        self.chunks = chunks
        self.openStore = openStore
        self.counters = counters
        self.log = log
    }

    func options(url: String) throws -> Response {
        try .encoding(
            Options(
                url: url, chunkSize: Self.chunkSize, maxFileSize: chunks.sizeLimit, maxRequestSize: Self.requestSize))
    }

    func keep(_ parts: [FormPart]) throws -> Response {
        for part in parts {
            let plain = ByteStream(bytes: part.bytes)
            let stream = part.name == "file_gzip" ? plain.gunzipped() : plain
            let bytes = withExtendedLifetime(stream) { Data(stream.fill(to: Self.chunkSize + 1)) }
            guard bytes.count <= Self.chunkSize else {
                throw Refusal(413, "a chunk is larger than the limit of \(Self.chunkSize >> 20) MB")
            }
            let hash = SHA1()
            bytes.withUnsafeBytes(hash.add)
            let name = hash.finish()
            guard stream.failure == nil, name == part.fileName?.lowercased() else {
                throw Refusal(400, "a chunk does not have the SHA-1 that it is named by")
            }
            guard !chunks.renew(name) else { continue }
            guard chunks.hasRoom(for: bytes.count) else {
                throw Refusal(413, "the chunks that are waiting would pass the limit of \(chunks.sizeLimit >> 30) GB")
            }
            do { try chunks.keep(bytes, named: name) } catch {
                log.fault("chunks of symbols get 503, because \(error.localizedDescription)")
                throw Refusal.storeFailed
            }
        }
        return .json(.object([]))
    }

    func assemble(_ body: [UInt8]) throws -> Response {
        guard let files = try? JSONDecoder().decode([String: File].self, from: Data(body)),
            files.allSatisfy({ ChunkFolder.isName($0) && $1.chunks.allSatisfy(ChunkFolder.isName) })
        else { throw Refusal(400, "send an object that has, under each file's SHA-1, its name and its chunks' SHA-1s") }
        return try assembling.withLock {
            stored.with { $0 = $0.filter { -$0.value.timeIntervalSinceNow < ChunkFolder.lifetime } }
            var outcomes: [String: Outcome] = [:]
            for (hash, file) in files { outcomes[hash] = try outcome(of: file, hash: hash) }
            // Two files can have a chunk in common.
            let awaited = Set(files.filter { outcomes[$0.key]?.missingChunks.isEmpty == false }.flatMap(\.value.chunks))
            for name in Set(files.values.flatMap(\.chunks)).subtracting(awaited) { chunks.remove(name) }
            return try .encoding(outcomes)
        }
    }

    private func outcome(of file: File, hash: String) throws -> Outcome {
        guard stored.with({ $0[hash] == nil }) else { return Outcome(state: "ok") }
        guard file.chunks.count <= chunks.sizeLimit / Self.chunkSize else {
            return Outcome(state: "error", detail: "the file is too large")
        }
        let missing = Set(file.chunks).filter { !chunks.renew($0) }
        guard missing.isEmpty else { return Outcome(state: "not_found", missingChunks: missing.sorted()) }
        do {
            let name = file.name?.split(separator: "/").last.map(String.init) ?? "upload"
            let upload = try SymbolUpload(name: name, commit: nil, release: nil, log: log)
            let whole = SHA1()
            for name in file.chunks {
                try (chunks.bytes(of: name) ?? Data()).withUnsafeBytes { bytes in
                    whole.add(bytes)
                    try upload.append(bytes)
                }
            }
            guard whole.finish() == hash else {
                throw Refusal(400, "the chunks do not add up to a file with this SHA-1")
            }
            if !upload.isSparePart { _ = try upload.finish(in: openStore) }
        } catch let refusal as Refusal where refusal.status == 400 {
            return Outcome(state: "error", detail: refusal.reason)
        }
        counters.with { $0.symbolUploads += 1 }
        stored.with { $0[hash] = Date() }
        return Outcome(state: "ok")
    }
}
