import CSymbolTools
import Foundation

/// Where to look for llvm-symbolizer and libswiftDemangle.
struct Toolchain {
    var environment: [String: String] = ProcessInfo.processInfo.environment
    var executable: String? = Bundle.main.executablePath
    /// The loaded Swift runtime: `usr/lib/swift/linux/libswiftCore.so` in a toolchain.
    var runtime: String? = hangar_swift_runtime_path().map { String(cString: $0) }

    /// Homebrew keeps LLVM off the path, on Apple silicon and on Intel.
    var homebrewFolders: [String] = ["/opt/homebrew/opt/llvm", "/usr/local/opt/llvm"]

    /// The absolute path of llvm-symbolizer.
    func symbolizer() throws(MissingTool) -> String {
        if let chosen = environment["HANGAR_SYMBOLIZER"], !chosen.isEmpty {
            guard let path = chosen.contains("/") ? Self.program(at: chosen) : onPath(chosen) else {
                throw .chosenSymbolizer(path: chosen)
            }
            return path
        }
        // Debian's `llvm-19` and its like install only a numbered name.
        let names = ["llvm-symbolizer"] + (14...40).reversed().map { "llvm-symbolizer-\($0)" }
        let bundled = roots.compactMap { Self.program(at: "\($0)/bin/llvm-symbolizer") }.first
        let brewed = homebrewFolders.lazy.compactMap { Self.program(at: "\($0)/bin/llvm-symbolizer") }.first
        guard let path = bundled ?? names.lazy.compactMap(onPath).first ?? brewed else { throw .symbolizer }
        return path
    }

    /// The paths that libswiftDemangle may have, best first.
    var demanglers: [String] {
        let installed = Self.ancestor(2, of: executable).map { "\($0)/lib/hangar" }
        let folders = [installed].compactMap { $0 } + roots.map { "\($0)/lib" }
        #if os(macOS)
            return (folders + ["/usr/lib/swift"]).map { "\($0)/libswiftDemangle.dylib" }
        #else
            return folders.map { "\($0)/libswiftDemangle.so" }
        #endif
    }

    /// Where the Swift runtime and Foundation are, on Linux.
    var runtimeFolders: [String] { roots.map { "\($0)/lib/swift/linux" } }

    /// The `usr` folders of toolchains. The runtime's comes first, since `swift` may be a version manager's proxy.
    private var roots: [String] {
        let ofRuntime = runtime?.contains("/lib/swift/") == true ? Self.ancestor(4, of: runtime) : nil
        let ofCompiler = Self.ancestor(2, of: onPath("swift"))
        return [ofRuntime, ofCompiler == ofRuntime ? nil : ofCompiler].compactMap { $0 }
    }

    private func onPath(_ name: String) -> String? {
        environment["PATH"]?.split(separator: ":").lazy.compactMap { Self.program(at: "\($0)/\(name)") }.first
    }

    /// Links stay unresolved, because LLVM's programs can be one file that acts by the name it is called.
    private static func program(at path: String) -> String? {
        var status = stat()
        guard stat(path, &status) == 0, status.st_mode & S_IFMT == S_IFREG, access(path, X_OK) == 0 else { return nil }
        return path.hasPrefix("/") ? path : "\(FileManager.default.currentDirectoryPath)/\(path)"
    }

    private static func ancestor(_ levels: Int, of path: String?) -> String? {
        path.flatMap(realPath)?.split(separator: "/").dropLast(levels).map { "/\($0)" }.joined()
    }
}
