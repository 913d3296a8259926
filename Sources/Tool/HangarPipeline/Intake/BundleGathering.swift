import HangarFiles
import HangarFormats
import HangarModel

/// Takes the files of Instruments' bundles out of an archive's entries, as those go by.
struct BundleGathering {
    /// One bundle's runs, and notes on what was lost.
    typealias Runs = (recordings: [Recording], notes: Inputs)

    private let archive: String
    private var bundles: [String: BundleFiles] = [:]
    private var faults: [Inputs.Note] = []

    init(in path: String) {
        archive = path
    }

    /// Returns false for an entry that is no part of a bundle.
    mutating func take(_ path: String, _ content: Result<ByteStream, any Error>) -> Bool {
        guard let (bundle, name) = BundleFiles.place(ofEntry: path, in: archive) else { return false }
        do { try bundles[bundle, default: BundleFiles(path: bundle)].add(content.get(), named: name) } catch {
            faults.append(Inputs.Note(path: path, reason: "\(error)"))
        }
        return true
    }

    /// The runs of each bundle, in the order of their paths.
    func finish() -> [Runs] {
        var found = bundles.sorted { $0.key < $1.key }.map { $0.value.runs() }
        if !found.isEmpty { found[0].notes.rejected += faults }
        return found
    }
}
