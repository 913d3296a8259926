import HangarFiles
import HangarFormats
import HangarModel

/// Reads the runs among some files: Instruments' bundles and exports, Hangar's recordings, and other profilers' output.
package struct TraceIntake {
    package typealias Progress = (_ bytes: Int) -> Void

    private static let chunk: Int = 1 << 20
    /// How many files `holdsExport` looks into.
    private static let filesProbed: Int = 50

    private let takesSeveral: Bool
    private let progress: Progress
    private var reader = InstrumentsReader()
    /// The folder and the tables of the exports that the reader has had.
    private var exports: (folder: Substring, tables: Set<String>)?
    private var inputs = Inputs()
    private var bytes: Int = 0
    /// The runs that each file or bundle had.
    private var found: [(path: String, runs: [Recording])] = []

    /// With `takesSeveral`, each recording is a run, and so is each folder of exports. Without it, all the exports are one
    /// run, and only a bundle gives more than one.
    package static func read(_ paths: [String], takesSeveral: Bool = false, progress: @escaping Progress = { _ in })
        -> (runs: [Recording], inputs: Inputs)
    {
        var intake = TraceIntake(takesSeveral: takesSeveral, progress: progress)
        let listing = FileListing(ofInputs: paths)
        for file in listing.files { intake.read(file) }
        intake.finishExports()
        var inputs = intake.inputs
        inputs.rejected += listing.unreadableFolders.map { Inputs.Note(path: $0.path, reason: "\($0.error)") }
        inputs.skipped += listing.symbolNotes
        guard !takesSeveral, let first = intake.found.first else { return (intake.found.flatMap(\.runs), inputs) }
        for other in intake.found.dropFirst() {
            inputs.rejected.append(
                Inputs.Note(path: other.path, reason: "is another run than \(first.path); trace one at a time"))
            inputs.read -= 1
        }
        return (first.runs, inputs)
    }

    /// Whether an export is among the first files. A pipe can be read only once, so it is not looked into.
    package static func holdsExport(_ paths: [String]) -> Bool {
        var probed = 0
        var isFound = false
        for file in FileListing(ofInputs: paths.filter(FileListing.canBeReadAgain)).files
        where !file.isFolder && !isFound && probed < filesProbed {
            Unwrapper.visit(file.path) { _, content in
                probed += 1
                isFound = (try? content.get().asUTF8()).flatMap(RecordingFormat.init) != nil
                return !isFound && probed < filesProbed
            }
        }
        return isFound
    }

    /// Whether the first path is or holds one of Instruments' bundles, or is a profiler's output.
    package static func startsWithRun(_ paths: [String]) -> Bool {
        guard let file = FileListing(ofInputs: paths.prefix(1).filter(FileListing.canBeReadAgain)).files.first else {
            return false
        }
        guard !file.isFolder else { return true }
        var isFound = false
        Unwrapper.visit(file.path) { path, content in
            isFound =
                BundleFiles.place(ofEntry: path, in: file.path) != nil
                || file.isNamed && (try? content.get().asUTF8()).flatMap(ProfileFormat.init) != nil
            return false
        }
        return isFound
    }

    private static func reasonForPassingOver(_ stream: ByteStream) -> String {
        if let failure = stream.failure { return "\(failure)" }
        if stream.window.isEmpty { return "is empty" }
        if stream.window.starts(with: "PERFILE2".utf8) {
            return "is perf's own file. Give Hangar the output of perf script -F +pid"
        }
        return "is no recording, profile or XML from xctrace export"
    }

    private static func start(of stream: ByteStream) -> Int? {
        InstrumentsReader.start(in: stream.fill(to: InstrumentsReader.headLength))
    }

    private mutating func read(_ file: FileListing.File) {
        guard !file.isFolder else { return add(bundle: BundleFiles(folder: file.path).runs(), at: file.path) }
        var entries = 0
        var bundles = BundleGathering(in: file.path)
        Unwrapper.visit(file.path) { path, content in
            entries += 1
            guard !bundles.take(path, content) else { return true }
            do {
                let wasMeant = file.isNamed && path == file.path || path.lowercased().hasSuffix(".xml")
                try read(content.get().asUTF8(), at: path, wasMeant: wasMeant)
            } catch {
                inputs.rejected.append(Inputs.Note(path: path, reason: "\(error)"))
            }
            return true
        }
        for bundle in bundles.finish() { add(bundle: bundle, at: file.path) }
        if entries == 0 {
            inputs.rejected.append(Inputs.Note(path: file.path, reason: "is an archive with no files in it"))
        }
    }

    private mutating func read(_ stream: ByteStream, at path: String, wasMeant: Bool) throws {
        switch RecordingFormat(of: stream) {
        case .monitor: return add(RecordingFile.read(stream, at: path, into: &inputs).map { [$0] } ?? [], at: path)
        case .instruments: return readExports(stream, at: path)
        case nil: break
        }
        if let format = ProfileFormat(of: stream) {
            let (recording, warnings) = try format.read(stream, at: path)
            inputs.warnings += warnings.map { Inputs.Note(path: path, reason: $0) }
            return add([recording], at: path)
        }
        let reason = Self.reasonForPassingOver(stream)
        inputs[keyPath: wasMeant ? \Inputs.rejected : \Inputs.skipped].append(Inputs.Note(path: path, reason: reason))
    }

    private mutating func add(bundle: BundleGathering.Runs, at path: String) {
        inputs.add(notesOf: bundle.notes)
        add(bundle.recordings, at: path)
    }

    private mutating func add(_ runs: [Recording], at path: String) {
        guard !runs.isEmpty else { return }
        found.append((path, runs))
        inputs.read += 1
    }

    /// Exports in another folder, or of a table that has come already, are another run's.
    private mutating func startExport(_ stream: ByteStream, at path: String) {
        let folder = path[..<(path.lastIndex(of: "/") ?? path.startIndex)]
        let table = InstrumentsReader.soleTable(in: stream.window)
        if takesSeveral, let exports, exports.folder != folder || table.map(exports.tables.contains) == true {
            finishExports()
        }
        exports = (folder, (exports?.tables ?? []).union([table].compactMap(\.self)))
    }

    private mutating func finishExports() {
        guard exports.take() != nil else { return }
        let (recording, warnings) = reader.finish()
        reader = InstrumentsReader()
        inputs.warnings += warnings
        let isEmpty = recording.tables.isEmpty && recording.setup.schemas == nil
        if !isEmpty || found.isEmpty && !takesSeveral {
            found.insert(("the Instruments exports", [recording]), at: takesSeveral ? found.count : 0)
        }
    }

    /// Exports may follow one another, as `cat` leaves them.
    private mutating func readExports(_ stream: ByteStream, at path: String) {
        while let start = Self.start(of: stream) {
            stream.consume(start)
            startExport(stream, at: path)
            reader.begin(path: path, origin: stream.position)
            var fault: TraceError?
            do { try feed(stream) } catch { fault = error }
            let outcome = reader.end(isWhole: fault == nil)
            for problem in outcome.problems {
                switch problem {
                case .warning(let reason): inputs.warnings.append(Inputs.Note(path: path, reason: reason))
                case .refusal(let reason): inputs.rejected.append(Inputs.Note(path: path, reason: reason))
                }
            }
            if outcome.gaveSomething { inputs.read += 1 }
            guard let fault else { continue }
            let isCut: Bool = if case .cutOff = fault { true } else { false }
            let reason =
                "\((isCut ? stream.failure : nil) ?? fault)"
                + (outcome.gaveSomething ? "; the rows before that are used" : "")
            inputs[keyPath: isCut && outcome.gaveSomething ? \Inputs.warnings : \Inputs.rejected].append(
                Inputs.Note(path: path, reason: reason))
            return
        }
        if let failure = stream.failure {
            inputs.warnings.append(Inputs.Note(path: path, reason: "\(failure)"))
        } else if stream.window.contains(UInt8(ascii: "<")) {
            inputs.warnings.append(Inputs.Note(path: path, reason: "has more after its end, which was not read"))
        }
    }

    private mutating func feed(_ stream: ByteStream) throws(TraceError) {
        while true {
            let piece = UnsafeRawBufferPointer(
                rebasing: stream.fill(to: Self.chunk).prefix(Self.chunk))
            let used = try reader.feed(piece)
            stream.consume(used ?? piece.count)
            bytes += used ?? piece.count
            progress(bytes)
            if used != nil { return }
        }
    }
}
