import CSymbolTools
import Foundation

/// Crash reporters name a C++ exception by `type_info::name`, which is mangled: `St13runtime_error`.
enum CXXType {
    /// The demangler recurses, so it is not given a longer name.
    private static let lengthLimit: Int = 1000

    /// A name that is not mangled stays as it is.
    static func name(ofMangled mangled: String) -> String {
        guard mangled.utf8.count <= lengthLimit, let name = hangar_demangle_cxx(mangled) else { return mangled }
        defer { free(name) }
        return String(cString: name)
    }
}
