/// One function at an address. An address has several where functions were inlined.
package struct Symbol: Hashable, Sendable {
    /// Demangled, as Xcode shows it.
    package var function: String
    /// The Swift module that declares the function; nil for other languages.
    package var module: String?
    package var file: String?
    package var line: Int?
    /// Whether its binary has debug information, and that gives it no source file. The compiler made it, or it came
    /// from a library that was linked in.
    package var lacksSource: Bool = false
    /// For a Swift function that is declared in no file: a source file of its module, which shows whose module that is.
    package var moduleFile: String?
    /// Whether the address is the first byte of a part of an async function, at which it resumes after an `await`.
    package var isResumePoint: Bool = false

    package init(function: String, module: String? = nil, file: String? = nil, line: Int? = nil) {
        self.function = function
        self.module = module
        self.file = file
        self.line = line
    }

    /// Stands for code that has no name even in a binary with debug information: a linker's stub, or a part of a library
    /// that was stripped before it was linked in.
    package static let nameless = Symbol(function: "")
}

/// The name that a report itself gives an address. Debug information, where there is any, comes before it.
package struct CarriedName: Hashable, Sendable {
    /// Innermost first. They may still be mangled. There are none where the report knows only where the function starts.
    package var symbols: [Symbol]
    /// From the start of the outermost function to the frame's offset.
    package var distance: UInt64?

    package init(symbols: [Symbol], distance: UInt64? = nil) {
        self.symbols = symbols
        self.distance = distance
    }
}

/// Names addresses. Callers remember the answers, and never ask from two threads at once.
package protocol SymbolSource {
    /// The name of the binary with this id, or nil where there are no symbols for it.
    func binaryName(for id: BuildID) -> String?

    /// Looks on this machine for the symbols of one of the system's libraries, before that is asked about.
    func findInstalled(_ library: Binary)

    /// For each offset from the image's start, its functions, innermost first; none where it cannot be named.
    func symbols(in id: BuildID, at offsets: [UInt64]) -> [[Symbol]]

    /// Whether the symbols for this id are a dSYM. Nobody has those of Apple's libraries.
    func hasDSYM(for id: BuildID) -> Bool

    /// The function and module of a linkage name. Any other name stays as it is.
    func demangled(_ name: String) -> Symbol
}

extension SymbolSource {
    package func findInstalled(_ library: Binary) {}

    package func hasDSYM(for id: BuildID) -> Bool { false }
    package func demangled(_ name: String) -> Symbol { Symbol(function: name) }
}

extension String {
    /// Whether this is the linkage name of a part of an async function after its first: `…TQ0_` or `…TY1_`.
    package var isMangledResumePoint: Bool {
        guard utf8.last == UInt8(ascii: "_"), contains("$") else { return false }
        let ending = dropLast().reversed().drop(while: \.isNumber).prefix(2)
        return ending.elementsEqual("QT") || ending.elementsEqual("YT")
    }
}
