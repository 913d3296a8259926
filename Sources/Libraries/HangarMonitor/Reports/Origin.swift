import CHangarSystem
import HangarPlatform

extension ReportFile.Origin {
    init(_ configuration: Monitor.Configuration) {
        #if canImport(Darwin)
            let info: [String: Any] = Bundle.main.infoDictionary ?? [:]
            let os: OperatingSystemVersion = ProcessInfo.processInfo.operatingSystemVersion
            self.init(
                app: Bundle.main.bundleIdentifier ?? ProcessInfo.processInfo.processName,
                version: info["CFBundleShortVersionString"] as? String, build: info["CFBundleVersion"] as? String,
                device: String(writtenBy: hangar_device_model),
                platform: Host.current.platform,
                osVersion: "\(os.majorVersion).\(os.minorVersion)" + (os.patchVersion > 0 ? ".\(os.patchVersion)" : ""))
        #else
            var system = utsname()
            uname(&system)
            var image = HangarImage()
            _ = hangar_image_at(hangar_executable_address(), &image)
            let id = String(cArray: image.id)
            self.init(
                app: BinaryList.name(ofFileAt: String(cArray: image.path)),
                version: environmentVariable("HANGAR_APP_VERSION"),
                build: id.isEmpty ? nil : String(id.prefix(8)),
                device: String(cArray: system.machine), platform: Host.current.platform,
                osVersion: String(String(cArray: system.release).prefix { $0.isNumber || $0 == "." }))
        #endif
        #if targetEnvironment(simulator)
            isDevelopment = true
        #else
            isDevelopment = hangar_process_is_debugged() ? true : nil
        #endif
        app = configuration.app ?? app
        version = configuration.version ?? version
        build = configuration.build ?? build
    }
}
