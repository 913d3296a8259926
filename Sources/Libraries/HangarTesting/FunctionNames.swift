import CHangarSystem
import Foundation

/// Names this process's addresses from its symbol tables. Those know no lines, and no functions that were inlined.
struct FunctionNames {
    private typealias Demangle =
        @convention(c) (
            UnsafePointer<CChar>, Int, UnsafeMutablePointer<CChar>?, UnsafeMutablePointer<Int>?, UInt32
        ) -> UnsafeMutablePointer<CChar>?

    private var known: [UInt64: String] = [:]
    #if os(Linux)
        private var tables: [String: SymbolTable?] = [:]
    #endif

    /// A function with no name goes by its binary's.
    mutating func name(at address: UInt64) -> String {
        if let name = known[address] { return name }
        var image = HangarImage()
        guard hangar_image_at(address, &image) else { return "unknown code" }
        let path = withUnsafeBytes(of: image.path) { String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self) }
        let name =
            symbol(at: address, in: path, start: image.start).map(Self.demangled)
            ?? URL(fileURLWithPath: path).lastPathComponent
        known[address] = name
        return name
    }

    private mutating func symbol(at address: UInt64, in path: String, start: UInt64) -> String? {
        #if os(Linux)
            // `dladdr` sees only what is exported, which a test program's functions are not.
            if tables[path] == nil { tables[path] = .some(SymbolTable(path: path)) }
            return tables[path]??.name(at: address - start)
        #else
            var info = Dl_info()
            guard dladdr(UnsafeRawPointer(bitPattern: UInt(address)), &info) != 0 else { return nil }
            return info.dli_sname.map { String(cString: $0) }
        #endif
    }

    /// Without a specialisation's details, or the type that follows a property.
    private static func demangled(_ symbol: String) -> String {
        guard let function = dlsym(dlopen(nil, RTLD_NOW), "swift_demangle"),
            let text = unsafeBitCast(function, to: Demangle.self)(symbol, symbol.utf8.count, nil, nil, 0)
        else { return symbol }
        defer { free(text) }
        let name = String(cString: text).components(separatedBy: "> of ").last ?? ""
        return name.components(separatedBy: " : ")[0].replacingOccurrences(of: " -> ()", with: "")
    }
}
