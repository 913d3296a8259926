@preconcurrency import CGetopt
@preconcurrency import Foundation
import HangarAnswers
import HangarFormats

/// A command line, split into flags and operands.
struct Arguments {
    /// Those that the command has, whether or not they were given.
    let options: [Option]
    private(set) var operands: [String] = []
    private var values: [Option: [String]] = [:]

    /// On the main actor, because `getopt_long` keeps its state in globals.
    @MainActor
    init(_ words: [String], options: [Option], command: String) throws(Failure) {
        self.options = options
        let words = [command] + words
        let strings = words.map { strdup($0) }
        let names = options.map { strdup($0.name) }
        defer { for string in strings + names { free(string) } }
        let firstCode: Int32 = 1000
        let table = options.indices.map {
            option(name: names[$0], has_arg: options[$0].value == nil ? 0 : 1, flag: nil, val: firstCode + Int32($0))
        }
        // The dash keeps operands in their place, and the colon tells a missing value from an unknown flag.
        let letters =
            "-:" + options.map { flag in flag.letter.map { "\($0)\(flag.value == nil ? "" : ":")" } ?? "" }.joined()
        while true {
            let word = words[min(Int(max(optind, 1)), words.count - 1)]
            let code = getopt_long(Int32(words.count), strings + [nil], letters, table + [option()], nil)
            let value = optarg.map { String(cString: $0) } ?? ""
            let spelled = word.prefix { $0 != "=" }
            let byLetter = options.first { $0.letter?.asciiValue.map(Int32.init) == code }
            if code == -1 { break }
            if code == 1 {
                operands.append(value)
            } else if code == Int32(UInt8(ascii: ":")) {
                throw Failure("\(word) needs a value. See \(command) --help.")
            } else if let flag = byLetter ?? options.first(where: { code >= firstCode && spelled == "--\($0.name)" }) {
                values[flag, default: []].append(value)
            } else {
                // Short forms are refused: one that works today could become ambiguous when a flag is added.
                let near = options.first {
                    "--\($0.name)".hasPrefix(spelled.prefix(5)) || spelled == "-\($0.name)"
                }
                throw Failure(
                    "there is no flag \(spelled). "
                        + (near.map { "Did you mean --\($0.name)?" } ?? "See \(command) --help."))
            }
        }
        operands += words[Int(optind)...]
        // As a path that cannot be read, a store's URL would be printed with its password.
        if options.contains(.store), operands.contains(where: { $0.hasPrefix("http://") || $0.hasPrefix("https://") }) {
            throw Failure("a URL is not a path. A store's goes after --store, and a collector's after --server.")
        }
    }

    subscript(option: Option) -> [String] { values[option] ?? [] }

    func has(_ option: Option) -> Bool { values[option] != nil }

    func without(_ option: Option) -> Arguments {
        var arguments = self
        arguments.values[option] = nil
        return arguments
    }

    func adding(_ more: [String], to option: Option) -> Arguments {
        var arguments = self
        if !more.isEmpty { arguments.values[option, default: []] += more }
        return arguments
    }

    /// The flags that say what to ask, and the first operands under these names. Those that name a place on this machine stay here.
    func items(operands names: [String] = []) -> [String: [String]] {
        let flags = values.filter { ![.symbols, .store, .server, .repo, .output].contains($0.key) }.map {
            ($0.key.name, $0.value)
        }
        return Dictionary(flags + zip(names, operands).map { ($0, [$1]) }) { $1 }
    }

    func parameters() -> Parameters {
        let items = items()
        return Parameters(prefix: "--") { items[$0] ?? [] }
    }

    /// The value of a flag that takes one of a fixed set, in any letter case.
    func choice<Choice: RawRepresentable<String>>(_ option: Option, from all: [Choice]) throws -> Choice? {
        try parameters().choices(option.name, from: all.map(\.rawValue)).last.flatMap(Choice.init)
    }

    func number(_ option: Option, upTo limit: Int) throws -> Int? {
        try self[option].last.map { text in
            if let number = Int(text), (1...limit).contains(number) { return number }
            throw Failure("--\(option.name) takes a whole number from 1 to \(limit); not \"\(text)\".")
        }
    }

    var envelopeKeys: EnvelopeKeys { EnvelopeKeys(install: self[.installKey], labels: self[.labelKey]) }
}
