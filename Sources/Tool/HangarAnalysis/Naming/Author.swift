import HangarModel

/// Code that the app depends on and the team did not write.
package struct Dependency: Hashable, Sendable {
    package let name: String
    /// Whether a source path shows it to be a package. Otherwise it is a module of which the binary has no source.
    package let isPackage: Bool

    package init(name: String, isPackage: Bool) {
        self.name = name
        self.isPackage = isPackage
    }
}

/// Who wrote a function that lies in one of the app's binaries, going by its source path and its debug information.
enum Author: Hashable {
    case team
    case dependency(Dependency)
    /// The language's runtime and libraries, Apple's, or Hangar's, which were compiled or linked into the app.
    case toolchain

    init(of symbol: Symbol, inBinary binary: String) {
        let module = Self.isModule(symbol.module, of: binary) ? symbol.module : nil
        let source = symbol.file.map { SourcePath($0, ofBinarysModule: module) }
        let moduleSource = symbol.moduleFile.map { SourcePath($0, ofBinarysModule: module) }
        if FunctionName.isFromToolchain(symbol) || source?.isInToolchain == true {
            self = .toolchain
        } else if let package = source?.package ?? moduleSource?.package {
            self = .dependency(Dependency(name: package, isPackage: true))
        } else if !symbol.lacksSource || moduleSource?.isInToolchain == false
            || Self.isModule(symbol.module, of: binary)
        {
            self = .team
        } else if let name = symbol.module ?? Self.objectiveCClass(of: symbol.function) {
            self = .dependency(Dependency(name: name, isPackage: false))
        } else {
            // C or C++ with no source, in a binary that has some: libdispatch, ICU or the Swift runtime, linked statically.
            self = .toolchain
        }
    }

    /// Xcode makes a module's name from the product's, with underscores for what cannot be in an identifier.
    private static func isModule(_ module: String?, of binary: String) -> Bool {
        module == String(binary.map { $0.isLetter || $0.isNumber ? $0 : "_" })
    }

    private static func objectiveCClass(of function: String) -> String? {
        let method = FunctionName.enclosing(function)
        guard method.hasPrefix("-[") || method.hasPrefix("+[") else { return nil }
        return String(method.dropFirst(2).prefix { $0 != " " && $0 != "(" })
    }
}

/// The path of a source file on the machine that built the app.
private struct SourcePath {
    private let folders: [Substring]
    private let isInterface: Bool

    /// The function's module, if that is the one that its binary is named after.
    private let module: String?

    /// Folders in which teams sort their own code, and which no pod is named after.
    private static let layers: Set<Substring> = [
        "View", "Views", "Model", "Models", "ViewModel", "ViewModels", "Controllers", "ViewControllers", "Cells",
        "Services", "Components", "Screens", "Sources", "UI",
    ]

    init(_ path: String, ofBinarysModule module: String?) {
        self.module = module
        folders = path.split(separator: "/").dropLast()
        isInterface = path.hasSuffix(".swiftinterface")
    }

    /// The package whose checkout holds it, for SwiftPM, Xcode, CocoaPods, Carthage and React Native.
    var package: String? {
        for index in folders.indices.dropLast().reversed() {
            let parent = index > 0 ? folders[index - 1].lowercased() : ""
            switch folders[index].lowercased() {
            // `.build` and `SourcePackages`, or a build folder of the team's own naming.
            case "checkouts" where parent.hasSuffix("build") || parent.hasSuffix("packages") || parent == "carthage":
                return String(folders[index + 1])
            // A registry's packages are under their scope.
            case "downloads" where parent == "registry" && index + 2 < folders.count:
                return String(folders[index + 2])
            case "node_modules":
                // npm's scope, as in `@sentry/react-native`, is part of a package's name.
                let isScoped = folders[index + 1].hasPrefix("@")
                return folders[(index + 1)...].prefix(isScoped ? 2 : 1).joined(separator: "/")
            case "pods" where folders[index] == "Pods" && isPod(folders[index + 1]):
                // CocoaPods links each pod's headers into `Pods/Headers/Public/NAME`.
                let isHeader = folders[index + 1] == "Headers" && index + 3 < folders.count
                return String(folders[index + (isHeader ? 3 : 1)])
            default: continue
            }
        }
        return nil
    }

    /// A team may have a folder called `Pods` among its own sources. A pod is a module of its own, by much the same name.
    private func isPod(_ folder: Substring) -> Bool {
        guard !Self.layers.contains(folder) else { return false }
        guard let module else { return true }
        return folder.prefix(4).lowercased() == module.prefix(4).lowercased()
    }

    /// Whether it is a header or a source file of a compiler, an SDK or the Swift libraries.
    var isInToolchain: Bool {
        if isInterface, package == nil { return true }
        let runs: [[Substring]] = [["swift", "stdlib"], ["usr", "include"], ["usr", "lib"], ["lib", "swift"]]
        let repositories: [Substring] = [
            "swift-corelibs-foundation", "swift-corelibs-libdispatch", "swift-foundation", "swift-foundation-icu",
            "swift-experimental-string-processing",
        ]
        return folders.indices.contains { index in
            let folder = folders[index]
            let isSDK = folder.hasSuffix(".sdk") && index > 0 && folders[index - 1] == "SDKs"
            return isSDK || folder.hasSuffix(".xctoolchain") || repositories.contains(folder)
                || runs.contains { folders[index...].starts(with: $0) && ($0[0] != "usr" || index == 0) }
        }
    }
}
