import Foundation
import HangarAnswers
import HangarModel
import HangarPipeline
import HangarRender
import HangarRepository
import HangarServer
import HangarStore
import HangarSymbols

/// Where a command's reports are: in files, in a store, or with a collector.
struct Reports {
    private let arguments: Arguments
    private let paths: [String]
    private let client: CollectorClient?
    private let repository: Repository?
    /// Whether a collector's own repository will do where there is none here.
    var takesCollectorsCode: Bool = false
    var progress: Intake.Progress = { _, _, _ in }

    /// With no paths, they are the store's or the collector's.
    init(_ arguments: Arguments, paths: some Collection<String>) throws {
        self.arguments = arguments
        self.paths = Array(paths)
        client = try arguments.client()
        repository = try arguments[.repo].last.map(Repository.init)
        guard client != nil else { return }
        if let path = paths.first {
            throw Failure("--server reads the collector's reports, and so takes no path such as \(path).")
        }
        if let flag = ([.symbols] + Option.envelopeKeys).first(where: arguments.has) {
            throw Failure("--\(flag.name) is for reports on this machine. Use it with hangar ingest --server.")
        }
    }

    /// Throws if there was nothing to read. `noting` is told what was not read, also before an error.
    func run(_ job: Job, noting: (Inputs) -> Void, write: @escaping ([UInt8]) -> Void) throws -> Job.Outcome {
        let run = try job.prepared()
        var store: String?
        func account(for inputs: Inputs?) throws {
            guard let inputs else { return }
            noting(inputs)
            guard inputs.read == 0 else { return }
            guard let store, paths.isEmpty else { throw Failure("found no report to read.") }
            if job.subject.allowsEmptyStore { return }
            throw Failure("the store at \(store) has no reports: hangar ingest adds them.")
        }
        let result = Result {
            if let client { return try ask(client, job, store: &store, write: write) }
            let query = try query(ownership: job.parameters)
            store = query.store?.location
            defer { query.store?.checkpointOrWarn() }
            return try run(query, write)
        }
        if case .failure(let error as RequestError) = result { try account(for: error.inputs) }
        try account(for: result.get().inputs)
        return try result.get()
    }

    private func ask(_ client: CollectorClient, _ job: Job, store: inout String?, write: ([UInt8]) -> Void) throws
        -> Job.Outcome
    {
        var request = JobRequest(job, code: takesCollectorsCode ? .collectors : .none)
        if repository != nil { request.code = .clients([]) }
        var reply: JobReply = try client.post(request, to: JobRequest.path)
        var answers: [CodeAnswer] = []
        // Reports that come in between can change a question.
        for _ in 0..<3 where !reply.questions.isEmpty {
            answers += reply.questions.compactMap { repository?.answer($0) }
            request.code = .clients(answers)
            reply = try client.post(request, to: JobRequest.path)
        }
        guard reply.questions.isEmpty else { throw Failure("the collector's reports kept changing. Try again.") }
        store = reply.store
        if let error = reply.error {
            throw RequestError(reply.gate == .unchecked ? .nothingToCheck : .mistake, error, inputs: reply.inputs)
        }
        write(Array(reply.output))
        return Job.Outcome(inputs: reply.inputs, gate: reply.gate, remarks: reply.remarks)
    }

    /// A query of the files or the store on this machine, never of a collector.
    func query(ownership given: Parameters) throws -> Query {
        var query = Query(paths: paths)
        query.ownership = given.ownership
        query.envelopeKeys = arguments.envelopeKeys
        query.progress = progress
        query.code = repository?.answer
        if paths.isEmpty, let flag = Option.envelopeKeys.first(where: arguments.has) {
            throw Failure(
                "--\(flag.name) applies as files are read. For what a store has already, run hangar ingest --reread with it."
            )
        }
        if arguments.has(.strict),
            let path = arguments[.symbols].first(where: { !FileManager.default.fileExists(atPath: $0) })
        {
            throw Failure("--symbols \(path) does not exist.")
        }
        query.symbols = SymbolIndex(paths: arguments[.symbols])
        if let path = paths.first(where: { FileManager.default.fileExists(atPath: "\($0)/\(StoreFolder.databaseName)") }
        ),
            !arguments.has(.store)
        {
            throw Failure("\(path) is a store: pass it with --store.")
        }
        guard paths.isEmpty || arguments.has(.store) else { return query }
        do {
            query.store = try arguments.store(creating: false)
        } catch  where arguments.options.contains(.symbols) && paths.isEmpty && !arguments.has(.store) {
            throw Failure("no files were named, and \(error).")
        }
        return query
    }
}

extension Arguments {
    /// Nil without `--server`.
    func client() throws -> CollectorClient? {
        guard !has(.server) || !has(.store) else { throw Failure("give either --server or --store.") }
        return try self[.server].last.map(CollectorClient.init)
    }
}
