import CSymbolTools
import Foundation
import HangarModel

/// Turns linkage names into the names that Xcode shows.
final class Demangler {
    /// Writes as much as fits, and returns the whole length: 0 if it has no answer.
    private typealias Function = @convention(c) (UnsafePointer<CChar>, UnsafeMutablePointer<UInt8>?, Int) -> Int

    /// Longer names are not demangled: the demanglers for Swift and C++ both recurse, and they run in this process.
    private static let lengthLimit: Int = 1 << 14

    private let simplifiedName: Function
    private let fullName: Function
    private let moduleName: Function
    private var known: [String: Symbol] = [:]

    /// Loads the first copy of libswiftDemangle that will load, for the life of the process.
    init(libraries: [String]) throws(MissingTool) {
        for path in libraries {
            guard let library = dlopen(path, RTLD_NOW | RTLD_LOCAL),
                let name = dlsym(library, "swift_demangle_getSimplifiedDemangledName"),
                let full = dlsym(library, "swift_demangle_getDemangledName"),
                let module = dlsym(library, "swift_demangle_getModuleName")
            else { continue }
            simplifiedName = unsafeBitCast(name, to: Function.self)
            fullName = unsafeBitCast(full, to: Function.self)
            moduleName = unsafeBitCast(module, to: Function.self)
            return
        }
        throw .demangler(searched: libraries)
    }

    /// The function and module of a linkage name. A name that is neither Swift nor C++ stays as it is.
    func symbol(named name: String) -> Symbol {
        if let symbol = known[name] { return symbol }
        let symbol =
            demangle(name) ?? Self.respelled(name).flatMap(demangle) ?? method(name) ?? MangledName(name)?.symbol
            ?? Symbol(function: Self.unversioned(name))
        known[name] = symbol
        return symbol
    }

    /// A symbol table gives glibc's functions with their versions: `clock_nanosleep@@GLIBC_2.17`.
    private static func unversioned(_ name: String) -> String {
        name.contains("@GLIBC_") ? String(name.prefix { $0 != "@" }) : name
    }

    /// Swift 6.0 marks some specialisations with an `m`, as in `Tgm5` and `Tgmq5`, which later demanglers refuse.
    private static func respelled(_ name: String) -> String? {
        guard name.utf8.count <= lengthLimit, MangledName(name) != nil else { return nil }
        return name.replacing(/(T[gGBsi])m(q?a?r?\d)/) { "\($0.1)\($0.2)" }
    }

    /// An Objective-C method of a Swift class has the class's mangled name in it: `-[_TtC4Shop4Cart pay]`.
    private func method(_ name: String) -> Symbol? {
        guard name.dropFirst().hasPrefix("[_Tt") else { return nil }
        let mangled = name.dropFirst(2).prefix { $0 != " " && $0 != "(" }
        return demangle(String(mangled)).map {
            Symbol(function: name.prefix(2) + $0.function + name[mangled.endIndex...])
        }
    }

    private func demangle(_ name: String) -> Symbol? {
        guard name.utf8.count <= Self.lengthLimit else { return nil }
        if let function = Self.call(simplifiedName, on: name) {
            // The short name of a `static let`'s initialiser lacks its type, which would make every `shared` one cause.
            let initialiser = "one-time initialization function for "
            if function.hasPrefix(initialiser), name.hasSuffix("_WZ"),
                let variable = demangle(name.dropLast(3) + "Sivp")
            {
                return Symbol(function: initialiser + variable.function, module: variable.module)
            }
            // It also drops this word, though the code may have been running for any of the functions merged into it.
            if name.hasSuffix("Tm"), Self.call(fullName, on: name)?.hasPrefix("merged ") == true {
                return Symbol(function: "merged " + function, module: Self.call(moduleName, on: name))
            }
            let module = Self.call(moduleName, on: name) ?? witnessModule(of: name, shownAs: function)
            // Of a closure outside any function, the library says "closure #1 in ".
            return Symbol(function: function.hasSuffix(" in ") ? function + "top-level code" : function, module: module)
        }
        // Without the prefix, a C function named `f` would be read as the type `float`.
        let bare = name.dropFirst(name.hasPrefix("__Z") ? 1 : 0)
        guard bare.hasPrefix("_Z"), let text = hangar_demangle_cxx(String(bare)) else {
            return nil
        }
        defer { free(text) }
        return Symbol(function: String(cString: text))
    }

    /// The library gives no module for a protocol witness, and much inlined standard-library code is one. The full
    /// name ends with the module that declares the conformance: `… in conformance Swift.Int : Swift.Hashable in Swift`.
    private func witnessModule(of name: String, shownAs function: String) -> String? {
        guard function.contains("protocol witness for ") else { return nil }
        let unsuffixed = String(name.prefix { $0 != "." })
        guard let words: [Substring] = Self.call(fullName, on: unsuffixed)?.split(separator: " "),
            words.dropLast().last == "in"
        else { return nil }
        return words.last.map(String.init)
    }

    private static func call(_ function: Function, on name: String, room: Int = 512) -> String? {
        var text = [UInt8](repeating: 0, count: room)
        let length = function(name, &text, room)
        guard length < room else { return call(function, on: name, room: length + 1) }
        return length == 0 ? nil : String(decoding: text[..<length], as: UTF8.self)
    }
}
