import HangarFiles
import HangarFormats
import HangarModel

/// Streams the exports among some files into one recording, or reads one of the monitor's.
package struct TraceIntake {
    package typealias Progress = (_ bytes: Int) -> Void

    private static let chunk: Int = 1 << 20
    /// How many files `holdsExport` looks into.
    private static let filesProbed: Int = 50

    private let reader = InstrumentsReader()
    private let progress: Progress
    private var inputs = Inputs()
    private var bytes: Int = 0
    private var own: (recording: Recording, path: String)?

    package static func read(_ paths: [String], progress: @escaping Progress = { _ in }) -> (Recording, Inputs) {
        var intake = TraceIntake(progress: progress)
        let listing = Self.listing(paths)
        for file in listing.files { intake.read(file) }
        let (recording, warnings) = intake.reader.finish()
        var inputs = intake.inputs
        inputs.warnings += warnings
        inputs.rejected += listing.unreadableFolders.map { Inputs.Note(path: $0.path, reason: "\($0.error)") }
        inputs.skipped += listing.foldersNotEntered.map {
            Inputs.Note(path: $0, reason: Intake.holdsSymbols($0) ? Intake.symbolsNote : bundleNote)
        }
        guard let own = intake.own else { return (recording, inputs) }
        if inputs.read > 1 {
            inputs.rejected.append(Inputs.Note(path: own.path, reason: "is another run than the Instruments exports"))
            inputs.read -= 1
            return (recording, inputs)
        }
        return (own.recording, inputs)
    }

    /// Whether an export is among the first files. A pipe can be read only once, so it is not looked into.
    package static func holdsExport(_ paths: [String]) -> Bool {
        var probed = 0
        var isFound = false
        for file in listing(paths.filter(FileListing.canBeReadAgain)).files where !isFound && probed < filesProbed {
            Unwrapper.visit(file.path) { _, content in
                probed += 1
                isFound = (try? content.get().asUTF8()).flatMap(RecordingFormat.init) != nil
                return !isFound && probed < filesProbed
            }
        }
        return isFound
    }

    private static let bundleNote: String =
        "is Instruments' own file, which only a Mac reads: export its tables, as hangar trace --help shows"

    private static func listing(_ paths: [String]) -> FileListing {
        FileListing(paths) { !Intake.holdsSymbols($0) && !$0.hasSuffix(".trace") && !$0.hasSuffix(".trace/") }
    }

    private static func start(of stream: ByteStream) -> Int? {
        InstrumentsReader.start(in: stream.fill(to: InstrumentsReader.headLength))
    }

    private mutating func read(_ file: FileListing.File) {
        var entries = 0
        Unwrapper.visit(file.path) { path, content in
            entries += 1
            do {
                let stream = try content.get().asUTF8()
                switch RecordingFormat(of: stream) {
                case .monitor: return readOwn(stream, at: path)
                case .instruments: return read(stream, at: path)
                case nil: break
                }
                let reason =
                    stream.failure.map { "\($0)" } ?? (stream.window.isEmpty ? "is empty" : "\(TraceError.notAnExport)")
                let wasMeant = file.isNamed && path == file.path || path.lowercased().hasSuffix(".xml")
                inputs[keyPath: wasMeant ? \Inputs.rejected : \Inputs.skipped].append(
                    Inputs.Note(path: path, reason: reason))
            } catch {
                inputs.rejected.append(Inputs.Note(path: path, reason: "\(error)"))
            }
            return true
        }
        if entries == 0 {
            inputs.rejected.append(Inputs.Note(path: file.path, reason: "is an archive with no files in it"))
        }
    }

    /// Returns true, for the next file.
    private mutating func readOwn(_ stream: ByteStream, at path: String) -> Bool {
        if let own {
            inputs.rejected.append(
                Inputs.Note(path: path, reason: "is another run than \(own.path); trace one at a time"))
        } else if let recording = RecordingFile.read(stream, at: path, into: &inputs) {
            own = (recording, path)
            inputs.read = inputs.read + 1
        }
        return true
    }

    /// Exports may follow one another, as `cat` leaves them. Returns true, for the next file.
    private mutating func read(_ stream: ByteStream, at path: String) -> Bool {
        while let start = Self.start(of: stream) {
            stream.consume(start)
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
            return true
        }
        if let failure = stream.failure {
            inputs.warnings.append(Inputs.Note(path: path, reason: "\(failure)"))
        } else if stream.window.contains(UInt8(ascii: "<")) {
            inputs.warnings.append(Inputs.Note(path: path, reason: "has more after its end, which was not read"))
        }
        return true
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
