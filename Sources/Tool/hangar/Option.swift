import HangarAnswers

/// A flag. Help is made from this table.
struct Option: Hashable {
    let name: String
    var letter: Character?
    /// What help calls its value; nil if it takes none.
    var value: String?
    let help: String
    /// The values that a shell offers for it.
    var choices: [String] = []

    /// `-o` and `--output`.
    var flags: [String] { (letter.map { ["-\($0)"] } ?? []) + ["--\(name)"] }

    /// `-o, --output FILE`.
    var spelling: String { flags.joined(separator: ", ") + (value.map { " \($0)" } ?? "") }

    static let help = Option(name: "help", letter: "h", help: "Show this help.")
    static let version = Option(name: "version", help: "Show the version.")
    static let symbols = Option(
        name: "symbols", value: "PATH",
        help: "A .dSYM, .xcarchive, ELF file, DeviceSupport folder, zip, or a folder of those. Repeats.")
    static let format = Option(
        name: "format", value: "FORMAT", help: "text (the default), json or markdown.",
        choices: ["text", "json", "markdown"])
    static let formatWithPages = Option(
        name: "format", value: "FORMAT", help: "text (the default), json, markdown or html.",
        choices: format.choices + ["html"])
    static let store = Option(
        name: "store", value: "FOLDER|URL", help: "The store, if not HANGAR_STORE or the one in your data folder.")
    static let server = Option(
        name: "server", value: "URL", help: "A collector to use instead of a store, with the token in HANGAR_TOKEN.")
    static let repo = Option(
        name: "repo", value: "PATH", help: "A git checkout, for a cause's source, owners and commits.")
    static let output = Option(name: "output", letter: "o", value: "FILE", help: "Write the result to a file.")
    static let all = Option(name: "all", help: "Cut no list short.")
    static let strict = Option(
        name: "strict", help: "Exit with 2 if an input was rejected, or names could not be looked up.")
    static let installKey = Option(
        name: "install-key", value: "NAME",
        help: "Where your own envelopes keep the install's id, such as deviceID or device.id.")
    static let labelKey = Option(
        name: "label-key", value: "NAME", help: "Where they keep a label, or an object of labels. Repeats.")

    static let envelopeKeys: [Option] = [.installKey, .labelKey]
    static let ownership: [Option] = Parameter.ownership.map(Option.init)

    /// The flags of a command that reads reports, for a request with these parameters.
    static func reading(_ parameters: [Parameter], format: Option) -> [Option] {
        let own = (parameters + Parameter.ownership.filter { !parameters.contains($0) }).map(Option.init)
        return [.symbols, .store, .server, format, .output, .all, .strict] + own + envelopeKeys
    }
}

extension Option {
    init(_ parameter: Parameter) {
        self.init(name: parameter.name, value: parameter.placeholder, help: parameter.help, choices: parameter.choices)
    }
}
