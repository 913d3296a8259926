// swift-tools-version: 6.0
import PackageDescription

// Only Apple's systems want a privacy manifest. Elsewhere a resource would put a bundle beside every program.
let privacyManifest: String = "PrivacyInfo.xcprivacy"
#if os(macOS)
    let privacy: (excluded: [String], resources: [Resource]) = ([], [.copy(privacyManifest)])
#else
    let privacy: (excluded: [String], resources: [Resource]) = ([privacyManifest], [])
#endif

let package: Package = Package(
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
        .target(name: "CHangarSystem"),
        .target(name: "HangarPlatform"),
        .target(name: "HangarLifecycle", dependencies: ["HangarPlatform"]),
        .target(name: "HangarTesting", dependencies: ["HangarMonitor", "HangarLifecycle", "CHangarSystem"]),
        .target(name: "HangarKit", dependencies: ["HangarLifecycle"]),
        .target(name: "CHangarImages"),
        .target(
            name: "HangarImages",
            dependencies: ["HangarKit", .target(name: "CHangarImages", condition: .when(platforms: [.linux]))],
            exclude: privacy.excluded, resources: privacy.resources),
        .target(
            name: "HangarUpload", dependencies: ["HangarLifecycle"], exclude: privacy.excluded,
            resources: privacy.resources),
        .target(
            name: "HangarMonitor", dependencies: ["CHangarSystem", "HangarLifecycle", "HangarPlatform"],
            exclude: privacy.excluded, resources: privacy.resources),
        .target(name: "HangarApple", dependencies: ["HangarMonitor", "HangarKit", "HangarLifecycle", "CHangarSystem"]),

        // System libraries are linked by their module maps: `pkgConfig` would warn in apps that never build the tool.
        .systemLibrary(name: "CArchive"),
        .systemLibrary(name: "CZlib"),
        .systemLibrary(name: "CZstd"),
        .systemLibrary(name: "CSQLite"),
        .systemLibrary(name: "CCurl"),
        .systemLibrary(name: "CDigest"),
        .systemLibrary(name: "CGetopt"),
        .target(name: "CHTTP", linkerSettings: [.linkedLibrary("microhttpd")]),
        .target(name: "CJSON", linkerSettings: [.linkedLibrary("simdjson")]),

        .target(name: "HangarModel"),
        .target(name: "HangarFormats", dependencies: ["HangarModel", "CJSON", "CZlib"]),
        .target(name: "HangarAnalysis", dependencies: ["HangarModel"]),
        .target(
            name: "HangarStore", dependencies: ["HangarModel", "HangarFiles", "CSQLite", "CZstd", "CCurl", "CDigest"]),
        .target(name: "HangarFiles", dependencies: ["CArchive", "CZlib"]),
        .target(name: "CSymbolTools"),
        .target(name: "HangarSymbols", dependencies: ["CSymbolTools", "HangarModel", "HangarFiles"]),

        .target(
            name: "HangarPipeline",
            dependencies: [
                "HangarModel", "HangarFiles", "HangarFormats", "HangarSymbols", "HangarAnalysis", "HangarStore",
            ]),
        .target(
            name: "HangarRender", dependencies: ["HangarModel", "HangarAnalysis", "CDigest"],
            resources: [
                "page.css", "flame.css", "comparison.css", "flame-tree.js", "flame-view.js", "page.js", "trace.css",
                "trace-data.js", "trace-lanes.js", "trace-paint.js", "trace-timeline.js", "trace-input.js",
                "trace-flame.js", "trace-selection.js", "trace-graph.js", "trace-views.js", "trace-tools.js",
                "trace-page.js",
            ].map {
                .embedInCode("HTML/Assets/\($0)")
            } + [.embedInCode("HTML/Assets/site.css")]),
        .target(
            name: "HangarServer",
            dependencies: ["HangarPipeline", "HangarRender", "HangarLifecycle", "CHTTP", "CDigest"]),
        .executableTarget(name: "hangar", dependencies: ["HangarPipeline", "HangarRender", "HangarServer", "CGetopt"]),

        .executableTarget(
            name: "Landmarks", dependencies: ["HangarMonitor", "HangarKit", "HangarImages", "CZlib"],
            path: "Examples/Landmarks"),

        // For development only.
        .target(name: "HangarFleet", path: "Tools/HangarFleet"),
        .executableTarget(name: "hangar-dev", dependencies: ["HangarFleet"], path: "Tools/hangar-dev"),
        .executableTarget(
            name: "hangar-kit-bench", dependencies: ["HangarImages", "HangarFleet"], path: "Tools/hangar-kit-bench"),
        .target(
            name: "HangarSimulation", dependencies: ["HangarFleet", "HangarAnalysis"], path: "Tools/HangarSimulation"),
        .executableTarget(name: "hangar-simulate", dependencies: ["HangarSimulation"], path: "Tools/hangar-simulate"),

        .target(name: "TestSupport", path: "Tests/TestSupport"),
        .testTarget(
            name: "HangarStoreTests",
            dependencies: ["HangarStore", "HangarPipeline", "HangarRender", "HangarFleet", "TestSupport"]),
        .executableTarget(name: "Subject", dependencies: ["HangarMonitor"], path: "Tests/Subject"),
        .executableTarget(name: "Sender", dependencies: ["HangarMonitor", "HangarUpload"], path: "Tests/Sender"),
        .testTarget(name: "HangarMonitorTests", dependencies: ["HangarMonitor"]),
        .testTarget(name: "HangarTestingTests", dependencies: ["HangarTesting", "TestSupport"]),
        .testTarget(
            name: "HangarKitTests", dependencies: ["HangarKit", "HangarTesting", "HangarFleet", "TestSupport"]),
        .testTarget(
            name: "HangarImagesTests", dependencies: ["HangarImages", "HangarTesting", "HangarFleet", "TestSupport"]),
        .testTarget(name: "HangarUploadTests", dependencies: ["HangarUpload"]),
        .testTarget(name: "HangarFormatsTests", dependencies: ["HangarFormats", "TestSupport"]),
        .testTarget(name: "HangarAnalysisTests", dependencies: ["HangarAnalysis", "HangarFleet"]),
        .testTarget(name: "HangarComparisonTests", dependencies: ["HangarRender", "HangarSimulation"]),
        .testTarget(
            name: "HangarPipelineTests", dependencies: ["HangarPipeline", "HangarRender", "HangarFleet", "TestSupport"]),
        .testTarget(name: "HangarHTMLTests", dependencies: ["HangarRender"]),
        .testTarget(
            name: "HangarCommandTests",
            dependencies: ["hangar", "HangarServer", "Subject", "Landmarks", "HangarKit", "TestSupport"]),
        .testTarget(name: "HangarSymbolsTests", dependencies: ["HangarSymbols", "HangarFleet", "TestSupport"]),
    ],
    swiftLanguageModes: [.v6],
    cxxLanguageStandard: .cxx17
)
