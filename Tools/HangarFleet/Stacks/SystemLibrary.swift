/// Apple's libraries by their real names. Their UUIDs and offsets are generated.
enum SystemLibrary: Int, CaseIterable, Sendable {
    case dyld, kernel, pthread, malloc, dispatch, swiftCore, coreFoundation, foundation, icu, sqlite
    case graphicsServices, frontBoard, uiKit, quartzCore, autoLayout, imageIO, appleJPEG

    private static let sharedCacheStart: Int = 0x1_8000_0000
    private static let spacing: Int = 0x200_0000
    private static let uuids: [[String]] = SystemVersion.allCases.map { (system: SystemVersion) in
        allCases.map { makeUUID(seed: SeededRandom.hash($0.name + system.name)) }
    }

    var name: String {
        switch self {
        case .dyld: "dyld"
        case .kernel: "libsystem_kernel.dylib"
        case .pthread: "libsystem_pthread.dylib"
        case .malloc: "libsystem_malloc.dylib"
        case .dispatch: "libdispatch.dylib"
        case .swiftCore: "libswiftCore.dylib"
        case .coreFoundation: "CoreFoundation"
        case .foundation: "Foundation"
        case .icu: "libicucore.A.dylib"
        case .sqlite: "libsqlite3.dylib"
        case .graphicsServices: "GraphicsServices"
        case .frontBoard: "FrontBoardServices"
        case .uiKit: "UIKitCore"
        case .quartzCore: "QuartzCore"
        case .autoLayout: "CoreAutoLayout"
        case .imageIO: "ImageIO"
        case .appleJPEG: "AppleJPEG"
        }
    }

    /// Roughly the size of the real library's code, in bytes.
    var textSize: Int {
        switch self {
        case .pthread, .graphicsServices: 0x8000
        case .kernel, .malloc, .dispatch, .autoLayout, .appleJPEG: 0x3_8000
        case .dyld, .frontBoard: 0x9_0000
        case .swiftCore, .coreFoundation, .icu, .sqlite, .quartzCore, .imageIO: 0x20_0000
        case .foundation: 0xc0_0000
        case .uiKit: 0x1e0_0000
        }
    }

    var unslidAddress: Int { Self.sharedCacheStart + rawValue * Self.spacing }

    func uuid(on system: SystemVersion) -> String { Self.uuids[system.rawValue][rawValue] }

    static func makeUUID(seed: UInt64) -> String {
        var random = SeededRandom(seed: seed)
        let groups = [8, 4, 4, 4, 12].map { (digits: Int) in
            String(String(random.next() | 1 << 63, radix: 16, uppercase: true).suffix(digits))
        }
        return groups.joined(separator: "-")
    }
}
