import Foundation
import HangarFiles
import HangarModel
import HangarPipeline
import HangarStore
import HangarSymbols

/// One upload of symbols. The body goes to a temporary file, since symbols are large and are read twice.
/// The store names its copies by build id, so no name in an archive is ever a path.
final class SymbolUpload {
    private let folder: String = FileManager.default.temporaryDirectory.appendingPathComponent(
        "hangar-upload-\(UUID())"
    ).path
    private let path: String
    private let file: FileHandle
    private let commit: String?
    private let release: String?
    private let log: Log

    /// A bare binary has no name of its own, and takes this one.
    init(name: String, commit: String?, release: String?, log: Log) throws(Refusal) {
        guard commit.map({ BuildCommit($0, builds: [], release: nil) != nil }) ?? true else {
            throw Refusal(400, "commit takes a commit's id: 7 to 64 hex digits")
        }
        self.commit = commit
        self.release = release
        guard name.utf8.count <= 200, !name.utf8.contains(UInt8(ascii: "/")), !name.hasPrefix(".") else {
            throw Refusal(400, "name takes a file's name, with no folder")
        }
        self.log = log
        path = "\(folder)/\(name)"
        TemporaryPaths.shared.addPrivateFolder(at: folder)
        let descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0o600)
        file = FileHandle(fileDescriptor: descriptor, closeOnDealloc: descriptor >= 0)
        guard descriptor >= 0 else { throw failure("\(folder) cannot be written to") }
    }

    deinit { TemporaryPaths.shared.remove(folder) }

    func append(_ bytes: UnsafeRawBufferPointer) throws {
        do { try file.write(contentsOf: bytes) } catch {
            throw failure("\(folder) cannot be written to: \(error.localizedDescription)")
        }
    }

    /// `sentry-cli` sends each executable beside its dSYM, and bundles of sources. Those have no symbols, and are no fault.
    var isSparePart: Bool {
        let start = try? FileHandle(forReadingAtPath: path)?.read(upToCount: 4)
        return start == Data("SYSB".utf8)
            || index.files.isEmpty && index.problems.contains { $0.reason.hasPrefix("is stripped") }
    }

    private lazy var index = SymbolIndex(paths: [path])

    func finish(in openStore: () throws -> any Store) throws -> Response {
        var inputs = Inputs()
        inputs.rejected = index.problems.map {
            Inputs.Note(path: String($0.path.trimmingPrefix("\(folder)/")), reason: $0.reason)
        }
        guard !index.files.isEmpty else {
            throw Refusal(
                400, inputs.rejected.first.map { "\($0.path) \($0.reason)" } ?? "the upload holds no symbols",
                inputs: inputs)
        }
        let answer: Response
        do {
            let store = try openStore()
            let added = try Ingestion(into: store, at: .now).addSymbols(index, commit: commit, release: release)
            answer = .json(.ingested(inputs, symbols: added, store: store.location))
        } catch {
            throw failure("\(error)")
        }
        // A release job must not pass while a build's symbols are missing. A vendor's stripped library is not its fault.
        guard let bad = inputs.rejected.first(where: { !$0.reason.hasPrefix("is stripped") }) else { return answer }
        throw Refusal(400, "\(bad.path) \(bad.reason). The other symbols were stored", inputs: inputs)
    }

    private func failure(_ cause: String) -> Refusal {
        log.fault("symbols get 503, because \(cause)")
        return .storeFailed
    }
}
