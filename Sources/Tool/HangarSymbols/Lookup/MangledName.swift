import HangarModel

/// Reads what it can of a linkage name that the demangler refuses, such as one from a newer compiler.
///
/// Swift and C++ both write each identifier after its length, outermost first: `$s4Shop4CartV3payyyF` has `Shop`, `Cart`
/// and `pay`. Those are enough to show the module, and to recognise the function.
struct MangledName {
    private let isSwift: Bool
    /// The linkage name without its prefix, such as `$s`.
    private let body: Substring

    private static let swiftPrefixes: [String] = ["$s", "$S", "$e", "_$s", "_$S", "_$e", "_T0", "__T0"]

    /// Nil for a name that is not mangled.
    init?(_ name: String) {
        let swiftPrefix = Self.swiftPrefixes.first(where: name.hasPrefix)
        guard let prefix = swiftPrefix ?? ["_ZN", "__ZN", "_ZZ", "__ZZ"].first(where: name.hasPrefix) else {
            return nil
        }
        isSwift = swiftPrefix != nil
        body = name.dropFirst(prefix.count)
    }

    var symbol: Symbol {
        var identifiers = identifiers
        guard isSwift else { return Symbol(function: Self.title(identifiers, separator: "::")) }
        // `s`, and `S` with a letter, stand for the standard library. `So` and `SC` are for types imported from C.
        let isImported = body.hasPrefix("So") || body.hasPrefix("SC")
        var module: String?
        if body.first?.isNumber == true, !identifiers.isEmpty {
            module = String(identifiers.removeFirst())
        } else if body.first == "s" || body.first == "S" && !isImported {
            module = "Swift"
        }
        if identifiers.isEmpty, let module { identifiers = [module[...]] }
        return Symbol(function: Self.title(identifiers, separator: "."), module: module)
    }

    private static func title(_ identifiers: [Substring], separator: String) -> String {
        identifiers.isEmpty ? "a function with an unreadable name" : identifiers.joined(separator: separator) + "(…)"
    }

    /// Up to the first that is shortened by a reference to an earlier one.
    private var identifiers: [Substring] {
        var found: [Substring] = []
        var rest = body.prefix(2000)
        while found.count < 4 {
            let gap = rest.prefix { !$0.isNumber }
            rest = rest[gap.endIndex...]
            let digits = rest.prefix(while: \.isNumber)
            // A longer gap holds a signature, after which come the names of other types.
            guard gap.count <= 2, digits.first != "0", let length = Int(digits) else { break }
            let identifier = rest[digits.endIndex...].prefix(length)
            guard identifier.count == length else { break }
            found.append(identifier)
            rest = rest[identifier.endIndex...]
        }
        return found
    }
}
