/// The manual page, in roff, from the same table as `--help`.
enum ManualPage {
    static var text: String {
        let head = """
            .TH HANGAR 1 "" "Hangar \(Help.version)"
            .ad l
            .nh
            .SH NAME
            hangar \\- say why an app hangs, hitches and gets killed, and how to fix it
            .SH SYNOPSIS
            .B hangar
            .I COMMAND
            .RI [ ARGUMENTS ]
            .SH COMMANDS

            """
        return head + Command.all.map(section).joined() + list("ENVIRONMENT", Help.environment)
            + list("EXIT STATUS", Help.exitStatuses)
    }

    private static func section(for command: Command) -> String {
        """
        .SS \(escaped("hangar \(command.name) \(command.operands)"))
        \(escaped("\(command.summary) \(command.details)"))
        \(entries(command.options.map { ($0.spelling, $0.help) })).PP
        Examples:
        .RS
        .EX
        \(escaped(command.examples.joined(separator: "\n")))
        .EE
        .RE

        """
    }

    private static func list(_ title: String, _ rows: [(String, String)]) -> String { ".SH \(title)\n" + entries(rows) }

    private static func entries(_ rows: [(String, String)]) -> String {
        rows.map { ".TP\n.B \(escaped($0))\n\(escaped($1))\n" }.joined()
    }

    /// Quotes and dashes stay the ones that a shell takes, and no line starts a request.
    private static func escaped(_ text: String) -> String {
        let names: [Character: String] = ["\\": "\\e", "-": "\\-", "'": "\\(aq", "\"": "\\(dq", "\n": "\n\\&"]
        return "\\&" + text.map { names[$0] ?? String($0) }.joined()
    }
}
