import Foundation
import HangarFiles
import HangarFormats
import HangarModel
import HangarPipeline
import HangarStore

/// Takes in bodies of reports, whatever their route, within one set of limits.
final class ReportUploads: @unchecked Sendable {
    /// A body in memory, which counts against the limit on all of them for as long as it lives.
    private final class Body {
        private(set) var bytes: [UInt8] = []
        private let uploads: ReportUploads

        init(of uploads: ReportUploads) {
            self.uploads = uploads
        }

        deinit { uploads.buffered.with { [count = bytes.count] in $0 -= count } }

        func append(_ more: UnsafeRawBufferPointer) throws {
            bytes += more
            let total = uploads.buffered.with {
                $0 += more.count
                return $0
            }
            guard total <= uploads.limits.buffered else { throw Refusal.later("too much is being uploaded at once") }
        }
    }

    private static let mostWaitingLargeUploads: Int = 8

    private let envelopeKeys: EnvelopeKeys
    private let installKey: InstallKey
    private let limits: Limits
    private let commits: GroupCommit
    private let counters: Locked<Counters>
    private let rate: Locked<RateLimit>
    private let buffered = Locked<Int>(0)
    /// Unpacking takes many times a body's size, so few do it at once.
    private let turns = DispatchSemaphore(
        value: min(ProcessInfo.processInfo.activeProcessorCount + 1, 8))
    /// A large upload has a turn here instead, from when it proves large until it is stored. Small ones go past it.
    private let largeJobs: LargeJobs
    // Unchecked: a reader is with one thread from when it leaves this list until it is put back.
    private let idleReaders = Locked<[UploadReader]>([])

    init(
        commits: GroupCommit, limits: Limits, counters: Locked<Counters>, envelopeKeys: EnvelopeKeys,
        installKey: InstallKey, largeJobs: LargeJobs
    ) {
        self.largeJobs = largeJobs
        self.envelopeKeys = envelopeKeys
        self.installKey = installKey
        self.commits = commits
        self.limits = limits
        self.counters = counters
        rate = Locked(RateLimit(perSecond: limits.uploadsPerSecond, at: .now))
    }

    /// For `POST /v1/reports`. KSCrash's sink sends its reports as a part of a form.
    func reception(of request: HTTPRequest) throws(Refusal) -> Reception {
        let install = request.headers["hangar-install"].flatMap(Install.init)
        return try reception { [self] body in
            let inputs = try store(
                request.isMultipart ? Self.file(among: request.parts(of: body)) : body, from: install)
            guard inputs.read > 0 else { throw Refusal(forWantOfReportsIn: inputs) }
            return .json(.uploaded(inputs))
        }
    }

    private static func file(among parts: [FormPart]) throws(Refusal) -> [UInt8] {
        let files = parts.filter { $0.name == "reports" || $0.fileName != nil }
        guard files.count == 1 else { throw Refusal(400, "a form takes one file, or one part named reports") }
        return files[0].bytes
    }

    /// An admin's batch is committed alone, so that its sender learns how many were new.
    func batchReception(isFromAdmin: Bool) throws(Refusal) -> Reception {
        try reception { [self] bytes in
            guard largeJobs.begin(mostWaiting: Self.mostWaitingLargeUploads) else {
                throw Refusal.later("too many large uploads are waiting")
            }
            defer { largeJobs.end() }
            let batch = try bytes.decoded(as: [SentPayload].self)
            guard let (payloads, rejected) = try? UploadReader(envelopeKeys: envelopeKeys, key: installKey).read(batch)
            else {
                throw Refusal(413, "the batch has too many reports")
            }
            counters.with { $0.rejected += rejected.count }
            guard isFromAdmin else {
                if !payloads.isEmpty { try commits.commit(payloads) }
                return try .encoding(BatchReply(stored: nil, store: nil, rejected: rejected))
            }
            let stored = try commits.commitAlone(payloads)
            return try .encoding(BatchReply(stored: stored, store: commits.storeLocation, rejected: rejected))
        }
    }

    func reception(answer: @escaping (_ body: [UInt8]) throws -> Response) throws(Refusal) -> Reception {
        guard rate.with({ $0.admits(at: .now) }) else {
            throw .later("uploads are over the limit of \(limits.uploadsPerSecond) a second", status: 429, seconds: 5)
        }
        let body = Body(of: self)
        return Reception(limit: limits.upload, take: body.append) { try answer(body.bytes) }
    }

    /// Returns once whatever reports the body has are stored for good.
    func store(_ bytes: [UInt8], from install: Install?) throws -> Inputs {
        turns.wait()
        var hasTurn = true
        var isLarge = false
        defer {
            if hasTurn { turns.signal() }
            if isLarge { largeJobs.end() }
        }
        let (payloads, inputs) = try read(bytes, from: install) { [self] in
            turns.signal()
            hasTurn = false
            isLarge = largeJobs.begin(mostWaiting: Self.mostWaitingLargeUploads)
            guard isLarge else { throw Refusal.later("too many large uploads are waiting") }
        }
        if hasTurn {
            turns.signal()
            hasTurn = false
        }
        counters.with { $0.rejected += inputs.rejected.count }
        if !payloads.isEmpty { try commits.commit(payloads) }
        return inputs
    }

    private func read(_ bytes: [UInt8], from install: Install?, turnsLarge: @escaping () throws -> Void) throws -> (
        payloads: [PreparedPayload], inputs: Inputs
    ) {
        let reader = idleReaders.with { $0.popLast() } ?? UploadReader(envelopeKeys: envelopeKeys, key: installKey)
        defer { if !reader.isBloated { idleReaders.with { $0.append(reader) } } }
        do {
            return try reader.read(bytes, from: install, unpackedLimit: limits.unpacked, turnsLarge: turnsLarge)
        } catch let refusal as Refusal {
            throw refusal
        } catch {
            throw Refusal(413, "\(UploadReader.name) \(error)")
        }
    }
}

extension Refusal {
    init(forWantOfReportsIn inputs: Inputs) {
        let note = inputs.rejected.first ?? inputs.skipped.first
        self.init(400, note.map { "\($0.path) \($0.reason)" } ?? "the upload holds no report", inputs: inputs)
    }
}
