extension JSONWriter {
    /// The keys that `metaData` and `diagnosticMetaData` share.
    mutating func metaData(build: Build, device: Device, processID: Int) {
        field("appBuildVersion", build.number)
        field("bundleIdentifier", Build.bundleIdentifier)
        field("platformArchitecture", "arm64e")
        field("isTestFlightApp", false)
        field("lowPowerModeEnabled", false)
        field("osVersion", device.systemName)
        field("deviceType", device.model.identifier)
        field("regionFormat", device.region)
        field("pid", processID)
    }
}
