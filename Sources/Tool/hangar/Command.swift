/// A subcommand, with all that help says about it.
struct Command: Sendable {
    let name: String
    let operands: String
    let summary: String
    let details: String
    let options: [Option]
    let examples: [String]
    /// The words that a shell offers for one operand, such as `add` and `list`, and which operand that is, from 1.
    var keywords: (position: Int, words: [String])?
    let run: @Sendable (Arguments) throws -> ExitStatus

    static let all: [Command] = [
        .status, .report, .show, .cause, .compare, .trend, .mark, .marks, .record, .trace, .export, .pull, .ingest,
        .symbols, .prune, .check, .backup, .forget, .migrate, .serve, .mcp, .manual,
    ]

    /// Nil stands for `hangar` itself.
    @MainActor
    static func parse(_ words: [String]) throws(Failure) -> (Command?, Arguments) {
        if words.first == "help" { return try parse(words.dropFirst() + ["--help"]) }
        let names = all.map(\.name).joined(separator: ", ")
        guard let first = words.first, !["-h", "--help", "--version"].contains(first) else {
            return (nil, try Arguments(Array(words.prefix(1)), options: [.help, .version], command: "hangar"))
        }
        guard let command = all.first(where: { $0.name == first }) else {
            let hint =
                first.contains(where: "./".contains) ? "Try hangar show or hangar report" : "Start with one of \(names)"
            throw Failure("\"\(first.prefix { $0 != ":" })\" is not a command. \(hint), or see hangar --help.")
        }
        let options = command.options + [.help, .version]
        return (command, try Arguments(Array(words.dropFirst()), options: options, command: "hangar \(first)"))
    }
}
