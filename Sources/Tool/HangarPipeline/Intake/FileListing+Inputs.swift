import HangarFiles
import HangarFormats
import HangarModel

extension FileListing {
    /// It leaves out symbols, and lists each of Instruments' bundles as one file.
    init(ofInputs paths: [String]) {
        self.init(paths) { !Intake.holdsSymbols($0) && !BundleFiles.isBundle(folder: $0) }
        files += foldersNotEntered.filter { !Intake.holdsSymbols($0) }.map {
            File(path: $0, isNamed: paths.contains($0), isFolder: true)
        }
    }

    var symbolNotes: [Inputs.Note] {
        foldersNotEntered.filter(Intake.holdsSymbols).map {
            Inputs.Note(path: $0, reason: "holds symbols: pass it with --symbols")
        }
    }
}
