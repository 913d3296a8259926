import HangarRender

enum Help {
    static let version: String = "0.2.0"

    static let environment: [(String, String)] = [
        ("HANGAR_STORE", "The store, where --store is not given."),
        ("HANGAR_SYMBOLIZER", "The llvm-symbolizer to use."),
        (
            "HANGAR_UPLOAD_TOKEN, HANGAR_ADMIN_TOKEN",
            "The collector's tokens, for writing reports and for all else. With neither, it makes its own."
        ),
        ("HANGAR_VIEWER_TOKEN", "A further token of the collector's, which only reads."),
        ("HANGAR_TOKEN", "The token to send to the collector that --server names."),
        ("HANGAR_ASC_KEY, HANGAR_ASC_TOKEN", "For pull: the text of an App Store Connect key, or a ready token."),
        ("NO_COLOR", "If set, no text is bold."),
    ]
    static let exitStatuses: [(String, String)] = [
        ("0", "Done."),
        ("1", "The release is worse or has a regression, a budget is broken, or check or backup found damage."),
        ("2", "Wrong usage, nothing readable, a store that cannot be used, or a rejected input under --strict."),
        ("3", "A check could not be made: a budget has no figure, or a comparison has nothing to compare."),
    ]

    static var overview: String {
        let rows = Command.all.map { ($0.name, $0.summary) }
        return """
            Hangar says why an app hangs, hitches and gets killed, and how to fix it.

            Usage: hangar COMMAND [ARGUMENTS]

            \(columns(rows))
            Examples:
            \(Command.all.map { "  \($0.examples[0])\n" }.joined())
            hangar COMMAND --help tells more; hangar --version shows the version.

            """
    }

    static func text(for command: Command) -> String {
        let flags = (command.options + [.help]).map { ($0.spelling, $0.help) }
        return """
            Usage: hangar \(command.name) \(command.operands) [FLAGS]

            \(Wrapping.screen.lines(of: "\(command.summary) \(command.details)").joined(separator: "\n"))

            Examples:
            \(command.examples.map { "  \($0)\n" }.joined())
            Flags:
            \(columns(flags))
            """
    }

    private static func columns(_ rows: [(String, String)]) -> String {
        let indent = String(repeating: " ", count: (rows.map(\.0.count).max() ?? 0) + 4)
        return rows.flatMap {
            Wrapping.screen.lines(of: $1, first: "  " + $0 + indent.dropFirst($0.count + 2), rest: indent)
        }
        .map { $0 + "\n" }.joined()
    }
}
