extension Command {
    static let manual = Command(
        name: "manual", operands: "man | bash | zsh | fish", summary: "The manual page, or a shell's completions.",
        details: "make install and the package put these where they belong.", options: [.output],
        examples: ["hangar manual man -o hangar.1", "source <(hangar manual bash)"],
        keywords: (position: 1, words: ["man", "bash", "zsh", "fish"])
    ) { arguments in
        let word = arguments.operands.joined(separator: " ").lowercased()
        guard let text = word == "man" ? ManualPage.text : Shell(rawValue: word)?.completions else {
            throw Failure("manual takes one of man, bash, zsh and fish.")
        }
        try Output(path: arguments.outputPath()).finish(text)
        return .done
    }
}
