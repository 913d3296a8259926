import HangarPlatform

/// What the signal handler wrote; `hangar_crash_target_make` gives the layout.
struct CrashRecord {
    /// By name, since the numbers differ from one system to the next.
    let signal: String
    let message: String?
    let isOutOfStack: Bool
    private(set) var binaries = BinaryList()
    private(set) var tree = TreeBuilder()

    private static let names: [Int32: String] = [
        SIGILL: "SIGILL", SIGTRAP: "SIGTRAP", SIGABRT: "SIGABRT", SIGBUS: "SIGBUS", SIGFPE: "SIGFPE",
        SIGSEGV: "SIGSEGV", SIGSYS: "SIGSYS", SIGXCPU: "SIGXCPU", SIGTERM: "SIGTERM", SIGINT: "SIGINT",
        SIGHUP: "SIGHUP",
    ]

    init?(_ text: String) {
        // A full disk may have cut the last line short.
        let lines: [[Substring]] = text[..<(text.lastIndex(of: "\n") ?? text.startIndex)].split(separator: "\n").map {
            $0.split(separator: " ", maxSplits: 4)
        }
        guard let first = lines.first, first.count == 2, let name = Int32(first[1]).flatMap({ Self.names[$0] }) else {
            return nil
        }
        signal = name
        message = lines.first { $0.first == "message" }?.dropFirst().joined(separator: " ")
        isOutOfStack = lines.contains(["overflow"])
        var frames: [TreeBuilder.Frame] = []
        for words in lines where words.count >= 4 && words[0] == "frame" {
            let path = words.count > 4 ? String(words[4]) : ""
            let binary = binaries.number(
                id: words[1] == "-" ? "" : String(words[1]), path: path, isExecutable: words[3] == "1")
            frames.append(
                TreeBuilder.Frame(binary: binary, offset: path.isEmpty ? 0 : UInt64(words[2], radix: 16) ?? 0))
        }
        tree.add(frames, nil, weight: 1)
    }
}
