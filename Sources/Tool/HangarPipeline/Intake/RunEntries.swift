import HangarAnalysis
import HangarFiles
import HangarFormats
import HangarModel

/// A file's entries for a reader of reports, with each run of a bundle, and a profiler's output, turned into a report.
struct RunEntries {
    private let file: FileListing.File
    private let unpack: (Unwrapper.Visitor) -> Void

    init(of file: FileListing.File, unpack: @escaping (Unwrapper.Visitor) -> Void) {
        self.file = file
        self.unpack = unpack
    }

    /// Returns the warnings about the runs.
    func visit(_ visitor: Unwrapper.Visitor) -> [Inputs.Note] {
        guard !file.isFolder else { return hand([BundleFiles(folder: file.path).runs()], to: visitor) }
        var bundles = BundleGathering(in: file.path)
        var warnings: [Inputs.Note] = []
        unpack { path, content in
            guard !bundles.take(path, content) else { return true }
            // A profile that only lies among reports may well be their own export.
            guard file.isNamed, path == file.path, let stream = try? content.get().asUTF8() else {
                return visitor(path, content)
            }
            guard let format = ProfileFormat(of: stream) else { return visitor(path, .success(stream)) }
            return visitor(
                path,
                Result {
                    let profile = try format.read(stream, at: path)
                    warnings += profile.warnings.map { Inputs.Note(path: path, reason: $0) }
                    return try Self.report(of: profile.recording)
                })
        }
        return warnings + hand(bundles.finish(), to: visitor)
    }

    private func hand(_ bundles: [BundleGathering.Runs], to visitor: Unwrapper.Visitor) -> [Inputs.Note] {
        for (recordings, notes) in bundles {
            for note in notes.rejected { _ = visitor(note.path, .failure(ReadError.badPayload(note.reason))) }
            for recording in recordings {
                guard visitor(recording.tables.first?.path ?? file.path, Result { try Self.report(of: recording) })
                else { return [] }
            }
        }
        return bundles.flatMap(\.notes.warnings)
    }

    private static func report(of recording: Recording) throws -> ByteStream {
        let events = recording.events
        guard !events.isEmpty else {
            throw ReadError.badPayload("has a run with no samples; hangar trace shows what else it has")
        }
        return ByteStream(bytes: try RunReport.text(of: events))
    }
}
