import HangarModel

/// A recording while another profiler's output is read. Its frames have names, and no addresses to look up.
struct ProfileBuilder {
    struct WrittenFrame: Hashable {
        var function: String?
        /// The path or name of its program or library.
        var binary: String?
        var file: String?
        var line: Int?
    }

    /// The most that is read of one profile, in bytes.
    static let sizeLimit: Int = ReportReader.sizeLimit

    /// No sum of weights up to this can overflow a sample's.
    private static let heaviest: Double = 0x1p62
    private static let unnamedProgram: String = "program"

    var recording = Recording(source: .profiler)
    var warnings: [String] = []
    private var frames = Interner<WrittenFrame>()

    mutating func frame(_ written: WrittenFrame) -> Int32 { frames.number(for: written) }

    mutating func stack(outermostFirst frames: some Collection<Int32>) throws(ReadError) -> Int32 {
        guard frames.count <= CallTree.depthLimit else { throw .tooDeep }
        return frames.reduce(-1) { recording.stacks.stack(calling: $1, from: $0) }
    }

    mutating func addSample(of stack: Int32, weight: Double, at time: Nanoseconds = 0, on thread: Int32 = -1)
        throws(ReadError)
    {
        guard (0...Self.heaviest).contains(weight) else {
            throw .badPayload("has a weight that is negative or far too large, as a difference of two profiles may be")
        }
        guard weight > 0 else { return }
        recording.samples.append(
            Recording.Sample(time: time, weight: Float(weight), thread: thread, stack: stack, state: nil))
    }

    /// Returns the nanoseconds in one of a unit of time, or nil for another unit.
    static func nanoseconds(in unit: String) -> Double? {
        [
            "nanoseconds": 1, "ns": 1, "microseconds": 1e3, "us": 1e3, "milliseconds": 1e6, "ms": 1e6, "seconds": 1e9,
            "s": 1e9,
        ][unit]
    }

    consuming func finish(path: String, isWhole: Bool = true) throws(ReadError) -> (
        recording: Recording, warnings: [String]
    ) {
        guard !recording.samples.isEmpty else { throw .badPayload("is a profile with no samples") }
        let written = frames.values
        let isSwift = written.contains { $0.function.map(Self.isSwift) == true }
        for (number, frame) in written.enumerated() {
            let binary = recording.stacks.binaries.number(for: Self.binary(of: frame, amongSwift: isSwift))
            // A name of its own, even an empty one, keeps each frame distinct, so it keeps the number that stacks use.
            _ = recording.stacks.frames.number(for: Frame(binary: binary, offset: nil, name: Int32(number)))
            let symbol = frame.function.map { Symbol(function: $0, file: frame.file, line: frame.line) }
            recording.stacks.names.append(CarriedName(symbols: symbol.map { [$0] } ?? []))
        }
        recording.setup.guessesOwners = written.allSatisfy {
            $0.binary == nil || $0.function == nil || $0.binary == "[kernel]"
        }
        if recording.weightUnit == .samples, recording.setup.samplesTaken == nil {
            recording.setup.samplesTaken = recording.samples.reduce(0) { $0 + Double($1.weight) }
        }
        recording.tables = [Recording.Table(.samples, path: path, rows: recording.samples.count, isWhole: isWhole)]
        recording.sort()
        return (recording, warnings)
    }

    /// Where a profile of Swift code names no binaries, the C and C++ in it are taken for the system's.
    private static func binary(of frame: WrittenFrame, amongSwift: Bool) -> Binary {
        if let path = frame.binary {
            let apples = Binary(applePath: path, id: nil)
            return apples.place == .app || path.hasPrefix("/System/") || path.hasSuffix(".dylib")
                ? apples : Binary(linuxPath: path, id: nil)
        }
        guard let function = frame.function else { return Binary(name: nil, id: nil) }
        let isOwn =
            !amongSwift || isSwift(function) || function == "main" || function.hasPrefix("-[")
            || frame.file?.hasSuffix(".swift") == true
        return isOwn
            ? Binary(name: unnamedProgram, id: nil, place: .app) : Binary(name: "a library", id: nil, place: .system)
    }

    private static func isSwift(_ function: String) -> Bool {
        ["$s", "_$s", "closure #"].contains(where: function.hasPrefix)
            || [":)", "()", ".getter", ".setter"].contains(where: function.contains) && !function.contains("::")
    }
}
