import HangarModel

/// A flag. Help is made from this table.
struct Option: Hashable {
    let name: String
    var letter: Character?
    /// What help calls its value; nil if it takes none.
    var value: String?
    let help: String
    /// The values that a shell offers for it.
    var choices: [String] = []

    /// `-o, --output FILE`.
    var spelling: String { (letter.map { "-\($0), " } ?? "") + "--\(name)" + (value.map { " \($0)" } ?? "") }

    static let help: Option = Option(name: "help", letter: "h", help: "Show this help.")
    static let version: Option = Option(name: "version", help: "Show the version.")
    static let symbols: Option = Option(
        name: "symbols", value: "PATH",
        help: "A .dSYM, .xcarchive, ELF file, DeviceSupport folder, zip, or a folder of those. Repeats.")
    static let format: Option = Option(
        name: "format", value: "FORMAT", help: "text (the default), json or markdown.",
        choices: ["text", "json", "markdown"])
    static let formatWithPages: Option = Option(
        name: "format", value: "FORMAT", help: "text (the default), json, markdown or html.",
        choices: format.choices + ["html"])
    static let store: Option = Option(
        name: "store", value: "FOLDER|URL", help: "The store, if not HANGAR_STORE or the one in your data folder.")
    static let budget: Option = Option(
        name: "budget", value: "LIMIT",
        help: "Exit with 1 above a limit, such as hangRate.p90=20 or launchTime.p50=800ms. Repeats.")
    static let output: Option = Option(name: "output", letter: "o", value: "FILE", help: "Write the result to a file.")
    static let all: Option = Option(name: "all", help: "Cut no list short in text.")
    static let threads: Option = Option(name: "threads", help: "Show every thread, and not only the one to blame.")
    static let strict: Option = Option(
        name: "strict", help: "Exit with 2 if an input was rejected, or names could not be looked up.")
    static let notMine: Option = Option(
        name: "not-mine", value: "GLOB",
        help: "Pass over binaries, modules or functions, such as 'Firebase*', and blame their callers. Repeats.")
    static let mine: Option = Option(
        name: "mine", value: "GLOB",
        help: "Count binaries, packages or functions as your own, so that they can be blamed. Repeats.")
    static let app: Option = Option(name: "app", value: "ID", help: "Only this bundle id.")
    static let release: Option = Option(
        name: "release", value: "RELEASE", help: "Only 2.1.0 (all its builds), 2.1.0+210, latest or previous.")
    static let channel: Option = Option(
        name: "channel", value: "CHANNEL", help: "Only these builds: appStore, testFlight or development.",
        choices: Channel.allCases.map(\.rawValue))
    static let device: Option = Option(name: "device", value: "MODEL", help: "Only this model: iPhone15,2 or 'iPad*'.")
    static let os: Option = Option(name: "os", value: "OS", help: "Only this system: 18, 18.5, macOS or 'iOS 26'.")
    static let kind: Option = Option(
        name: "kind", value: "KIND",
        help: "Only events of this kind: hang, launch, cpu, diskWrite, crash, watchdog, memory, kill or profile.",
        choices: Kind.allCases.map(\.rawValue))
    static let source: Option = Option(
        name: "source", value: "SOURCE", help: "Only this source: metrickit, system or monitor.",
        choices: Source.allCases.filter { $0 != .instruments }.map(\.rawValue))
    static let since: Option = Option(
        name: "since", value: "DATE",
        help: "Only from this date (2026-10-05), time (2026-10-05T14:00) or age (36h, 7d, 4w).")
    static let until: Option = Option(name: "until", value: "DATE", help: "Only up to this; a date includes its day.")

    static let filters: [Option] = [.app, .release, .channel, .device, .os, .kind, .source, .since, .until]
    /// Those of every command that reads reports.
    static let reading: [Option] = [.symbols, .store, .format, .output, .all, .strict, .mine, .notMine] + filters
    static let readingWithPages: [Option] = reading.map { $0 == .format ? .formatWithPages : $0 }
}
