// swift-tools-version: 6.0
import PackageDescription

// Only Apple's systems want a privacy manifest. Elsewhere a resource would put a bundle beside every program.
let privacyManifest: String = "PrivacyInfo.xcprivacy"
#if os(macOS)
    let privacy: (excluded: [String], resources: [Resource]) = ([], [.copy(privacyManifest)])
#else
    let privacy: (excluded: [String], resources: [Resource]) = ([privacyManifest], [])
#endif

let pageAssets: [Resource] = [
    "page.css", "flame.css", "comparison.css", "status.css", "site.css", "flame-tree.js", "flame-view.js", "page.js",
    "trace.css",
    "trace-data.js", "trace-lanes.js", "trace-paint.js", "trace-timeline.js", "trace-input.js",
    "trace-flame.js", "trace-selection.js", "trace-graph.js", "trace-views.js", "trace-tools.js", "trace-page.js",
].map { .embedInCode("HTML/Assets/\($0)") }

extension Target {
    /// A module that apps link.
    @MainActor static func library(_ name: String, imports: [Dependency] = [], hasPrivacyManifest: Bool = false)
        -> Target
    {
        .target(
            name: name, dependencies: imports, path: "Sources/Libraries/\(name)",
            exclude: hasPrivacyManifest ? privacy.excluded : [], resources: hasPrivacyManifest ? privacy.resources : [])
    }

    /// A part of the `hangar` program.
    static func tool(_ name: String, imports: [Dependency] = [], resources: [Resource]? = nil) -> Target {
        .target(name: name, dependencies: imports, path: "Sources/Tool/\(name)", resources: resources)
    }

    /// An outside C library, which its module map links. `pkgConfig` would warn in apps that never build the tool.
    static func moduleMap(_ name: String) -> Target {
        .systemLibrary(name: name, path: "Sources/Bindings/\(name)")
    }

    /// Our own C or C++ around outside libraries.
    static func shim(_ name: String, linking libraries: [String]) -> Target {
        .target(name: name, path: "Sources/Bindings/\(name)", linkerSettings: libraries.map { .linkedLibrary($0) })
    }
}

let package = Package(
    name: "Hangar",
    platforms: [.iOS(.v17), .macOS(.v14)],
    products: [
        .executable(name: "hangar", targets: ["hangar"]),
        .library(name: "HangarMonitor", targets: ["HangarMonitor", "HangarLifecycle"]),
        .library(name: "HangarUpload", targets: ["HangarUpload"]),
        .library(name: "HangarKit", targets: ["HangarKit", "HangarLifecycle"]),
        .library(name: "HangarImages", targets: ["HangarImages", "HangarKit", "HangarLifecycle"]),
        .library(name: "HangarTesting", targets: ["HangarTesting"]),
        .library(name: "HangarApple", targets: ["HangarApple", "HangarMonitor", "HangarKit", "HangarLifecycle"]),
    ],
    targets: [
        // Linked into apps.
        .library("CHangarSystem"),
        .library("HangarPlatform"),
        .library("HangarLifecycle", imports: ["HangarPlatform"]),
        .library("HangarTesting", imports: ["HangarMonitor", "HangarLifecycle", "CHangarSystem"]),
        .library("HangarKit", imports: ["HangarLifecycle"]),
        .library("CHangarImages"),
        .library(
            "HangarImages",
            imports: ["HangarKit", .target(name: "CHangarImages", condition: .when(platforms: [.linux]))],
            hasPrivacyManifest: true),
        .library("HangarUpload", imports: ["HangarLifecycle"], hasPrivacyManifest: true),
        .library(
            "HangarMonitor", imports: ["CHangarSystem", "HangarLifecycle", "HangarPlatform"], hasPrivacyManifest: true),
        .library("HangarApple", imports: ["HangarMonitor", "HangarKit", "HangarLifecycle", "CHangarSystem"]),

        .moduleMap("CArchive"),
        .moduleMap("CZlib"),
        .moduleMap("CZstd"),
        .shim("CSQLite", linking: ["sqlite3"]),
        .moduleMap("CCurl"),
        .moduleMap("CCrypto"),
        .moduleMap("CGetopt"),
        .shim("CHTTP", linking: ["microhttpd"]),
        .shim("CJSON", linking: ["simdjson"]),
        .shim("CSymbolTools", linking: []),
        .shim("CXXHash", linking: []),
        .target(
            name: "CRecorder", path: "Sources/Bindings/CRecorder",
            linkerSettings: ["dw", "elf"].map { .linkedLibrary($0, .when(platforms: [.linux])) }),

        .tool("HangarModel"),
        .tool("HangarDigests", imports: ["CCrypto", "CXXHash"]),
        .tool("HangarHTTPClient", imports: ["CCurl"]),
        .tool("HangarFiles", imports: ["CArchive", "CZlib"]),
        .tool("HangarFormats", imports: ["HangarModel", "HangarFiles", "CJSON", "CSymbolTools", "CZlib"]),
        .tool("HangarSymbols", imports: ["CSymbolTools", "HangarModel", "HangarFiles"]),
        .tool("HangarStore", imports: ["HangarModel", "HangarFiles", "HangarDigests", "CSQLite", "CZstd", "CCurl"]),
        .tool("HangarAnalysis", imports: ["HangarModel"]),
        .tool("HangarRepository", imports: ["HangarModel", "CSymbolTools"]),
        .tool(
            "HangarPipeline",
            imports: ["HangarFormats", "HangarSymbols", "HangarAnalysis", "HangarStore", "HangarRepository"]),
        .tool("HangarAnswers", imports: ["HangarPipeline"]),
        .tool("HangarRender", imports: ["HangarAnswers", "HangarDigests"], resources: pageAssets),
        .tool("HangarServer", imports: ["HangarRender", "HangarLifecycle", "HangarHTTPClient", "CHTTP"]),
        .tool("HangarPull", imports: ["HangarFormats", "HangarDigests", "HangarHTTPClient"]),
        .tool("HangarRecorder", imports: ["CRecorder", "HangarModel", "HangarSymbols"]),
        .executableTarget(
            name: "hangar", dependencies: ["HangarServer", "HangarPull", "HangarRecorder", "CGetopt"],
            path: "Sources/Tool/hangar"),

        .executableTarget(
            name: "Landmarks", dependencies: ["HangarMonitor", "HangarKit", "HangarImages", "CZlib"],
            path: "Examples/Landmarks", exclude: ["README.md"]),

        // For development only.
        .target(name: "HangarFleet", path: "Tools/HangarFleet"),
        .executableTarget(name: "hangar-dev", dependencies: ["HangarFleet"], path: "Tools/hangar-dev"),
        .executableTarget(
            name: "hangar-kit-bench", dependencies: ["HangarImages", "HangarFleet"], path: "Tools/hangar-kit-bench"),
        .executableTarget(
            name: "hangar-slower-trials", dependencies: ["HangarTesting"], path: "Tools/hangar-slower-trials"),
        .target(
            name: "HangarSimulation", dependencies: ["HangarFleet", "HangarAnswers"], path: "Tools/HangarSimulation"),
        .executableTarget(name: "hangar-simulate", dependencies: ["HangarSimulation"], path: "Tools/hangar-simulate"),

        .target(name: "TestSupport", path: "Tests/TestSupport"),
        .target(name: "AnswerSupport", dependencies: ["HangarRender"], path: "Tests/AnswerSupport"),
        .testTarget(name: "HangarStoreTests", dependencies: ["AnswerSupport", "HangarFleet", "TestSupport"]),
        .executableTarget(name: "Subject", dependencies: ["HangarMonitor"], path: "Tests/Subject"),
        .executableTarget(name: "Sender", dependencies: ["HangarMonitor", "HangarUpload"], path: "Tests/Sender"),
        .testTarget(name: "HangarMonitorTests", dependencies: ["HangarMonitor"]),
        .testTarget(name: "HangarTestingTests", dependencies: ["HangarTesting", "TestSupport"]),
        .testTarget(
            name: "HangarKitTests", dependencies: ["HangarKit", "HangarTesting", "HangarFleet", "TestSupport"]),
        .testTarget(
            name: "HangarImagesTests", dependencies: ["HangarImages", "HangarTesting", "HangarFleet", "TestSupport"]),
        .testTarget(name: "HangarRepositoryTests", dependencies: ["HangarSimulation", "TestSupport"]),
        .testTarget(name: "HangarUploadTests", dependencies: ["HangarUpload"]),
        .testTarget(name: "HangarFormatsTests", dependencies: ["HangarFormats", "HangarFleet", "TestSupport"]),
        .testTarget(name: "HangarAnalysisTests", dependencies: ["HangarAnalysis", "HangarFleet"]),
        .testTarget(name: "HangarComparisonTests", dependencies: ["HangarRender", "HangarSimulation"]),
        .testTarget(name: "HangarPipelineTests", dependencies: ["AnswerSupport", "HangarFleet", "TestSupport"]),
        .testTarget(name: "HangarHTMLTests", dependencies: ["AnswerSupport"]),
        .testTarget(
            name: "HangarCommandTests",
            dependencies: ["hangar", "HangarServer", "Subject", "Landmarks", "HangarKit", "TestSupport"]),
        .testTarget(name: "HangarSymbolsTests", dependencies: ["HangarSymbols", "HangarFleet", "TestSupport"]),
    ],
    swiftLanguageModes: [.v6],
    cxxLanguageStandard: .cxx17
)
