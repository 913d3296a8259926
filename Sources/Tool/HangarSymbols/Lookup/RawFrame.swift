/// One function at an address, in llvm-symbolizer's words.
struct RawFrame: Equatable {
    var function: String
    var file: String = ""
    var line: Int = 0
    /// The file that declares the function.
    var declaredFile: String = ""
    /// The address at which the function starts.
    var start: UInt64?

    /// Apple's libraries have `<redacted>` in place of the names that were taken out.
    var isNamed: Bool { !["", "??", "<redacted>"].contains(function) }

    /// With no debug information, the file is the last one named before it in an ELF symbol table: often `crtstuff.c`.
    var hasSource: Bool { line > 0 || !declaredFile.isEmpty || file.contains("/") }

    /// A path as it is shown, or nil for the ways of saying that there is no file.
    static func sourcePath(_ path: String) -> String? {
        var parts = path.split(separator: "/", omittingEmptySubsequences: false)
        guard !["", "??", "<invalid>", "<stdin>", "<compiler-generated>"].contains(parts.last) else { return nil }
        // A macro's expansion has a made-up file, whose name is a mangled one.
        guard parts.last?.hasPrefix("@__swiftmacro_") == false else { return nil }
        parts[1...].removeAll { $0 == "." }
        return parts.joined(separator: "/")
    }
}
