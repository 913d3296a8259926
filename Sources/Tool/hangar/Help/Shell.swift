/// A shell that Hangar has completions for. They come from the same table as `--help`.
enum Shell: String, CaseIterable {
    case bash, zsh, fish

    var completions: String {
        switch self {
        case .bash: Self.bashScript
        case .zsh: Self.zshScript
        case .fish: Self.fishScript
        }
    }

    private static var bashScript: String {
        let cases = Command.all.map { command in
            let values = command.options.filter { !$0.choices.isEmpty }.map {
                "        --\($0.name)) words=\(quoted($0.choices)) ;;\n"
            }
            let flags = (command.options + [.help]).flatMap(\.flags)
            var operand = ""
            if let keywords = command.keywords {
                let isElsewhere = "$COMP_CWORD != \(keywords.position + 1) || $before == -*"
                operand = "        [[ \(isElsewhere) ]] || words=\(quoted(keywords.words))\n"
            }
            return """
                    \(command.name))
                        case "$before" in
                \(values.joined())        esac
                \(operand)        [[ "$word" != -* ]] || words=\(quoted(flags))
                        ;;

                """
        }
        return """
            _hangar() {
                local word="${COMP_WORDS[COMP_CWORD]}" before="${COMP_WORDS[COMP_CWORD - 1]}" words=''
                case "${COMP_WORDS[1]}" in
            \(cases.joined())    esac
                ((COMP_CWORD > 1)) || words=\(quoted(Command.all.map(\.name) + ["--help", "--version"]))
                COMPREPLY=($(compgen -W "$words" -- "$word"))
            }
            complete -o default -F _hangar hangar

            """
    }

    private static var zshScript: String {
        let cases = Command.all.map { command in
            let flags = (command.options + [.help]).flatMap { option in
                let action = option.choices.isEmpty ? "_files" : "(\(option.choices.joined(separator: " ")))"
                let help = option.help.map { "[]".contains($0) ? "\\\($0)" : "\($0)" }.joined()
                let value = option.value.map { ":\($0.replacing(":", with: "\\:")):\(action)" } ?? ""
                return option.flags.map { quoted(["*\($0)[\(help)]\(value)"]) }
            }
            let operand: [String] =
                command.keywords.map { ["'\($0.position):what:(\($0.words.joined(separator: " ")))'"] } ?? []
            return "\(command.name)) _arguments \((flags + operand).joined(separator: " ")) '*:path:_files' ;;\n"
        }
        return """
            #compdef hangar
            local -a verbs=(\(Command.all.map { quoted(["\($0.name):\($0.summary)"]) }.joined(separator: " ")))
            if ((CURRENT == 2)); then
                _describe command verbs
                return
            fi
            shift words
            ((CURRENT--))
            case "$words[1]" in
            \(cases.joined())esac

            """
    }

    private static var fishScript: String {
        Command.all.flatMap { command in
            let start = "complete -c hangar -n '__fish_seen_subcommand_from \(command.name)'"
            let flags = (command.options + [.help]).map { option in
                let anyValue = option.value == nil ? "" : " -r"
                let value = option.choices.isEmpty ? anyValue : " -xa \(quoted(option.choices))"
                let letter = option.letter.map { " -s \($0)" } ?? ""
                return "\(start)\(letter) -l \(option.name)\(value) -d \(quoted([option.help]))"
            }
            let operand: [String] = command.keywords.map { ["\(start) -a \(quoted($0.words))"] } ?? []
            return ["complete -c hangar -n __fish_use_subcommand -fa \(command.name) -d \(quoted([command.summary]))"]
                + operand + flags
        }.map { $0 + "\n" }.joined()
    }

    /// As one word, in a way that all three read alike.
    private static func quoted(_ words: [String]) -> String {
        "'" + words.joined(separator: " ").replacing("'", with: #"'\''"#) + "'"
    }
}
