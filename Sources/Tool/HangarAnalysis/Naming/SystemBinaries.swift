import HangarModel

/// Tells the system's libraries from the app's.
enum SystemBinaries {
    /// Evidence comes before names, since a team may call its own framework `Accounts` or `Network`.
    static func contains(_ binary: Binary, hasDSYM: Bool) -> Bool {
        guard !binary.isInSystemPlace, !binary.isLoader else { return true }
        guard let name = binary.name else { return false }
        if isBundledSystemLibrary(name) { return true }
        guard binary.place != .app, !hasDSYM else { return false }
        return names.contains(name[...]) || prefixes.contains(where: name.hasPrefix)
    }

    /// Whether it is the system's or the toolchain's, although it loads as the app's own libraries do. Apps ship the Swift
    /// runtime, Xcode injects its checkers, and drivers and plug-ins are outside the shared cache.
    private static func isBundledSystemLibrary(_ name: String) -> Bool {
        let isSwiftRuntime = name.hasPrefix("libswift") && name.dropFirst("libswift".count).first?.isLowercase == false
        return isSwiftRuntime || bundledPrefixes.contains(where: name.hasPrefix)
    }

    private static let bundledPrefixes: [String] = [
        "libsystem_", "libSystem.", "libobjc", "libc++", "libdispatch.", "libBacktraceRecording", "libclang_rt",
        "libMainThreadChecker", "libViewDebuggerSupport", "libRPAC", "AGXMetal", "AppleMetal", "AudioCodecs",
        "GLEngine", "XCTestCore",
        "libFoundation.so", "libFoundationEssentials.so", "libFoundationInternationalization.so",
        "libFoundationNetworking.so", "libFoundationXML.so", "lib_FoundationICU.so", "libBlocksRuntime.so",
    ]

    /// The frameworks to which an app's entry point hands the main thread for good.
    static let eventLoops: Set<String> = [
        "UIKit", "UIKitCore", "UIKitMacHelper", "AppKit", "WatchKit", "SwiftUI", "SwiftUICore", "CoreFoundation",
        "libswiftUIKit.dylib", "libswiftAppKit.dylib", "libswiftWatchKit.dylib",
    ]

    /// The library that runs UIKit's event loop.
    static let uiKitEventLoop: String = "GraphicsServices"

    /// Libraries that do everyone's small work, so that naming them says little about what was going on.
    static func isRuntime(_ name: String) -> Bool {
        ["libc.so", "libsystem_", "libobjc", "libswiftCore", "libdispatch", "libc++", "CoreFoundation"].contains(
            where: name.hasPrefix)
    }

    private static let prefixes: [String] = [
        "libicu", "libAudio", "libAccessibility", "_SwiftUI", "_WebKit_", "_MapKit_", "_AVKit_", "_StoreKit_",
        "_PhotosUI_", "_SwiftData_",
    ]

    private static let names = Set<Substring>(
        """
        ARKit AVFAudio AVFCapture AVFCore AVFoundation AVKit AXCoreUtilities AXRuntime Accelerate Accessibility
        AccessibilityUtilities Accounts ActivityKit AdServices AdSupport AppIntents AppKit AppSupport
        AppTrackingTransparency AppleCV3D AppleJPEG AppleJPEGXL AssetsLibrary AssetsLibraryServices AttributeGraph
        AudioSession AudioToolbox AudioToolboxCore AuthenticationServices BackBoardServices
        BackgroundTasks BaseBoard BoardServices CFNetwork CMCapture CMPhoto CallKit CarPlay Carbon CarbonCore CloudKit
        CollectionViewCore ColorSync Combine ContactsFoundation ContactsUI CoreAudio CoreAutoLayout CoreBluetooth
        CoreData CoreFoundation CoreGraphics CoreHaptics CoreImage CoreLocation CoreML CoreMedia CoreMotion CoreNFC
        CoreSVG CoreServices CoreServicesInternal CoreServicesStore CoreSpotlight CoreTelephony CoreText CoreUI
        CoreVideo CryptoKit DataDetectorsCore DesignLibrary DeviceCheck Espresso EventKit ExtensionFoundation
        ExtensionKit FileProvider FontServices Foundation FrontBoardServices GameController GameKit
        GeoServices Gestures GraphicsServices HIServices HIToolbox HangTracer HealthKit HomeKit IOAccelerator IOGPU
        IOKit IOSurface ImageIO JavaScriptCore KeyboardArbiter LaunchServices LocalAuthentication MPSCore MapKit
        MediaPlayer MediaRemote MediaToolbox MessageUI Metal MetalKit MetalPerformanceShaders MetricKit
        MobileCoreServices NaturalLanguage Network NetworkExtension OpenGL OpenGLES PDFKit PassKit PassKitCore
        PencilKit PhotoLibraryServices PhotoLibraryServicesCore PhotosUI PlugInKit PushKit QuartzCore QuickLook
        RealityFoundation RealityKit RemoteTextInput RenderBox ReplayKit RunningBoardServices SafariServices SceneKit
        Security SkyLight SpringBoardServices SpriteKit StoreKit SwiftData SwiftUI SwiftUICore SystemConfiguration
        TCC TextInput TextInputUI UIAccessibility UIFoundation UIKit UIKitCore UIKitMacHelper UIKitServices
        UniformTypeIdentifiers UpdateCycle UserNotifications VectorKit VideoToolbox ViewBridge VisionKit
        WatchConnectivity WatchKit WebCore WebKit WebKitLegacy WidgetKit caulk vImage
        libAXSafeCategoryBundle.dylib libAppleArchive.dylib libBLAS.dylib libBNNS.dylib libCGInterfaces.dylib
        libFontParser.dylib libGIF.dylib libGSFont.dylib libJPEG.dylib libLAPACK.dylib libMobileGestalt.dylib
        libPng.dylib libRIP.A.dylib libTIFF.dylib libapple_nghttp2.dylib libarchive.2.dylib libboringssl.dylib
        libbz2.1.0.dylib libcache.dylib libcommonCrypto.dylib libcompiler_rt.dylib libcompression.dylib
        libcopyfile.dylib libcorecrypto.dylib libcoretls.dylib libiconv.2.dylib liblzma.5.dylib
        libmacho.dylib libnetwork.dylib libquic.dylib libremovefile.dylib libresolv.9.dylib libsqlite3.dylib
        libunwind.dylib libusrtcp.dylib libvDSP.dylib libvMisc.dylib libxml2.2.dylib libxpc.dylib libz.1.dylib
        """.split(whereSeparator: \.isWhitespace))
}
