import HangarModel

/// What one of the Swift runtime's backtraces states, in text or in JSON.
struct Backtrace {
    struct Frame {
        var address: UInt64?
        var function: String?
        var image: String?
        var file: String?
        var line: Int?
        var isInlined: Bool = false
        var isAsync: Bool = false
    }

    struct Thread {
        var name: String?
        var hasCrashed: Bool = false
        /// Innermost first.
        var frames: [Frame] = []
    }

    struct Image {
        let start: UInt64
        let end: UInt64
        let id: BuildID?
        let path: String
    }

    /// Such as `Bad pointer dereference`.
    var description: String = ""
    var faultAddress: UInt64?
    var stackPointer: UInt64?
    /// Such as `Linux (Debian GNU/Linux 12 (bookworm))`, or `macOS 15.1 (24B83)`.
    var platform: String = ""
    var date: Timestamp?
    /// The time in a log that gives no date.
    var clock: String = ""
    /// The line that a failed check printed first.
    var message: Line?
    var threads: [Thread] = []
    var images: [Image] = []
    /// The lines of a text that all this was read from. Registers and source code are not among them.
    var lines: [Line] = []

    private static let signals: [String: String] = [
        "Illegal instruction": "SIGILL", "Bad pointer dereference": "SIGSEGV", "Bus error": "SIGBUS",
        "Aborted": "SIGABRT",
        "System trap": "SIGTRAP", "Floating point exception": "SIGFPE", "Terminated": "SIGQUIT",
    ]

    func report() throws(ReadError) -> Report {
        guard threads.contains(where: { !$0.frames.isEmpty }) else {
            throw .badPayload("has a backtrace with no frames, so it may be cut off")
        }
        try Crash.check(threadCount: threads.count)
        var identity = Identity()
        identity.process = executable
        identity.date = date
        identity.os = isLinux ? OSVersion(platform: "Linux", number: "") : platform.isEmpty ? nil : OSVersion(platform)
        // Images load at random addresses, which tells one run from the next.
        identity.incident =
            threads.flatMap(\.frames).prefix(8).map { "\($0.address ?? 0)" }.joined(separator: " ") + clock

        var crash = Crash(identity: identity)
        let signal = Self.signals[description]
        // Where it finds a failed check's own words, the runtime gives those in place of the signal.
        crash.exceptionType = Line((signal ?? (description.isEmpty ? "" : "SIGTRAP")).utf8)
        if signal != "SIGSEGV" {
            crash.information = [message ?? (signal == nil ? Line(description.utf8) : nil)].compactMap(\.self)
        }
        if signal == "SIGSEGV", faultAddress == 0 { crash.memoryRegion = Crash.nullRegion }
        if signal == "SIGSEGV", let faultAddress, let stackPointer,
            max(faultAddress, stackPointer) - min(faultAddress, stackPointer) < 1 << 12
        {
            crash.isOutOfStack = true
        }
        let list = ImageList(
            images.map { ImageList.Entry(start: $0.start, end: $0.end, binary: binary(at: $0.path, id: $0.id)) },
            of: identity)
        let withSource = Set(threads.flatMap(\.frames).filter { $0.file != nil }.map(\.image))
        crash.threads = try threads.map { thread throws(ReadError) in
            try WrittenThread(
                name: thread.name, innermostFirst: written(thread.frames, in: list, withSource: withSource))
        }
        crash.crashedThread = threads.firstIndex(where: \.hasCrashed) ?? 0
        return crash.report()
    }

    private var isLinux: Bool { platform.hasPrefix("Linux") || images.contains { $0.path.contains(".so") } }

    /// The program's name. The first thread's name is the last resort, because Linux cuts it to 15 bytes.
    private var executable: String? {
        let names = images.map(\.path) + threads.flatMap(\.frames).compactMap(\.image)
        let own = names.lazy.map { binary(at: $0, id: nil) }.first { binary in
            !binary.isInSystemPlace && !binary.isLoader
                && ![".so", ".dylib"].contains { binary.name?.contains($0) == true }
        }
        return own?.name ?? threads.first?.name
    }

    private func binary(at path: String, id: BuildID?) -> Binary {
        platform.hasPrefix("macOS") ? Binary(applePath: path, id: id) : Binary(linuxPath: path, id: id)
    }

    /// An inlined function is listed as a frame of its own, before its caller.
    private func written(_ frames: [Frame], in list: ImageList, withSource: Set<String?>) -> [WrittenFrame] {
        var written: [WrittenFrame] = []
        var isInlined = false
        for frame in frames {
            var own = list.frame(at: frame.address, name: Line((frame.image ?? "").utf8), offset: nil)
            if own.binary.id == nil, let image = frame.image { own.binary = binary(at: image, id: nil) }
            if isInlined, let inner = written.last, inner.symbols.count < WrittenFrame.inlineLimit {
                own.symbols = written.removeLast().symbols
            }
            own.isExact = frame.isAsync
            let count = own.symbols.count
            own.name(frame.function ?? "", distance: nil, file: frame.file, line: frame.line)
            // What has no source in a binary that has some was linked in, as a static runtime is.
            if own.symbols.count > count {
                own.symbols[count].lacksSource = own.symbols[count].file == nil && withSource.contains(frame.image)
            }
            written.append(own)
            isInlined = frame.isInlined
        }
        return written
    }
}
