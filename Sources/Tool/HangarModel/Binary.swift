/// An executable or library, as a report describes it.
package struct Binary: Hashable, Sendable {
    package var name: String?
    package var id: BuildID?
    package var place: Place

    /// What the report shows of where it was loaded from.
    package enum Place: Sendable {
        case unknown
        /// The system's folders, or the addresses at which the system maps its own libraries.
        case system
        /// An app's bundle or build folder, or other addresses than those of the system's libraries.
        case app
    }

    package init(name: String?, id: BuildID?, place: Place = .unknown) {
        self.name = name
        self.id = id
        self.place = place
    }

    /// A Mach-O file, named by the last part of its path, as MetricKit names it.
    package init(applePath path: String, id: BuildID?) {
        let folders = path.split(separator: "/").dropLast()
        let isSystem =
            Self.systemFolders.contains(where: path.hasPrefix)
            || folders.contains { $0.hasSuffix(".simruntime") || $0.hasSuffix(".platform") }
        // Xcode is an app too, and lends its frameworks to the programs that it runs.
        let isInApp =
            folders.contains { $0.hasSuffix(".app") || $0.hasSuffix(".appex") || $0 == "DerivedData" || $0 == ".build" }
            && !folders.contains { $0.hasPrefix("Xcode") && $0.hasSuffix(".app") }
        self.init(name: path.split(separator: "/").last.map(String.init), id: id)
        if isInApp { place = .app }
        if isSystem { place = .system }
    }

    /// A file on Linux. Only a library can be the system's: a program is the one that was asked about, wherever it is installed.
    package init(linuxPath path: String, id: BuildID?) {
        let name: String? = path.split(separator: "/").last.map(String.init)
        let isInSystemFolder =
            ["/usr/lib", "/lib/", "/lib64/"].contains(where: path.hasPrefix) || path.contains("/lib/swift/")
        let isSystem =
            name?.contains(".so") == true && isInSystemFolder || path.hasPrefix("[")
            || Self.linuxLibraries.contains { name?.hasPrefix($0) == true }
        self.init(name: name, id: id, place: isSystem ? .system : .unknown)
    }

    private static let linuxLibraries: [String] = [
        "libc.so", "libm.so", "libpthread.so", "libdl.so", "libstdc++.so", "libgcc_s.so", "ld-linux", "linux-vdso",
    ]

    /// Not all of `/System`: a Mac's own disk is mounted under it, at `/System/Volumes/Data`.
    private static let systemFolders: [String] = [
        "/usr/lib/", "/usr/libexec/", "/System/Library/", "/System/iOSSupport/", "/System/DriverKit/",
        "/System/Cryptexes/", "/System/Developer/", "/System/Volumes/Preboot/", "/private/preboot/", "/Library/Apple/",
        "/Developer/",
    ]

    package var isInSystemPlace: Bool { place == .system }

    /// From Xcode 16, a debug build keeps its code in a library with this ending.
    package static let debugSuffix: String = ".debug.dylib"

    package var isOfDebugBuild: Bool { name?.hasSuffix(Self.debugSuffix) ?? false }

    /// Whether this is dyld, in which the main thread begins.
    package var isLoader: Bool { name == "dyld" || name == "libdyld.dylib" || name == "dyld_sim" }
}
