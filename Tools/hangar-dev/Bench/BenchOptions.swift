struct BenchOptions {
    enum Name: String, CaseIterable {
        case speed, growth, memory, ingest, store, releases, trace, kit, monitor, recording, landmarks, serve, arrays,
            envelopes,
            repo
    }

    /// The size that the targets are stated for.
    static let statedFileCount: Int = 20_000

    private(set) var names: Set<Name> = []
    private(set) var fileCount: Int = statedFileCount
    private(set) var soakSeconds: Int = 30
    private(set) var hangar: String = ".build/release/hangar"

    init(_ arguments: [String]) throws {
        var rest = arguments[...]
        while let argument = rest.popFirst() {
            switch argument {
            case "--files":
                fileCount = try Self.fileCount(rest.popFirst() ?? "")
            case "--soak":
                guard let seconds = Int(rest.popFirst() ?? ""), (3...3600).contains(seconds) else {
                    throw ToolError("--soak takes 3 to 3600 seconds")
                }
                soakSeconds = seconds
            case "--hangar":
                guard let path = rest.popFirst() else { throw ToolError("--hangar needs a path") }
                hangar = path
            default:
                guard let name = Name(rawValue: argument) else {
                    let known = Name.allCases.map(\.rawValue).joined(separator: ", ")
                    throw ToolError("no benchmark is called \"\(argument)\"; choose from \(known)")
                }
                names.insert(name)
            }
        }
        if names.isEmpty { names = Set(Name.allCases) }
    }

    static func fileCount(_ text: String) throws -> Int {
        guard let count = Int32(text), count > 0 else { throw ToolError("\"\(text)\" is not a number of files") }
        return Int(count)
    }
}
