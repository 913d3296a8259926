/// How the system that the monitor runs on treats a program.
struct Host {
    #if os(iOS)
        static let current = Host(platform: "iOS")
    #elseif os(macOS)
        static let current = Host(platform: "macOS")
    #else
        static let current = Host(platform: "Linux")
    #endif

    let platform: String

    /// Whether it suspends an app in the background, and ends it later without notice.
    var suspendsApps: Bool { platform == "iOS" }

    /// An app's hang rate is about its interface, as Apple's is. A server's clients wait for the pool.
    var countsPoolInHangRate: Bool { platform == "Linux" }
}
