/// An enumeration that is stored as a position in a list. The lists are part of the format: they only ever grow at the end.
package protocol StoredCase: Equatable {
    static var stored: [Self] { get }
}

extension StoredCase {
    package var code: Int {
        guard let code = Self.stored.firstIndex(of: self) else {
            preconditionFailure("\(self) has no code in the store")
        }
        return code
    }
}

extension Source: StoredCase {
    package static let stored: [Source] = [
        .metrickit, .system, .instruments, .monitor, .sentry, .sentryMetricKit, .kscrash, .crashlytics,
        .appStoreConnect, .appStoreConnectLogs, .profiler,
    ]
}

extension Channel: StoredCase {
    package static let stored: [Channel] = [.appStore, .testFlight, .development]
}

extension Binary.Place: StoredCase {
    package static let stored: [Binary.Place] = [.unknown, .system, .app]
}

extension Kind: StoredCase {
    package static let stored: [Kind] = [
        .hang, .launch, .cpu, .diskWrite, .crash, .watchdog, .memory, .kill, .profile, .backgroundHang, .growth, .leak,
    ]
}

extension Executor: StoredCase {
    package static let stored: [Executor] = [.mainActor, .queue, .loop, .actor, .pool]
}

extension ThreadState: StoredCase {
    package static let stored: [ThreadState] = [
        .running, .starved, .blockedOnLock, .blockedOnFile, .blockedOnNetworkOrIPC, .asleep, .blocked,
    ]
}

extension Visibility: StoredCase {
    package static let stored: [Visibility] = [.foreground, .background]
}

extension ExitReason: StoredCase {
    package static let stored: [ExitReason] = [
        .normal, .abnormal, .badAccess, .illegalInstruction, .watchdog, .memoryLimit, .cpuLimit, .memoryPressure,
        .fileLock,
        .taskTimeout, .fetchTimeout, .urlSessionTimeout, .thermal, .voip, .cachePurge, .resourceLimit, .forceQuit,
        .codeSigning, .unknown, .vnodeLimit, .idleExit,
    ]
}

extension Particulars.Limit.Resource: StoredCase {
    package static let stored: [Particulars.Limit.Resource] = [.cpu, .writes, .wakeups]
}

extension Metric: StoredCase {
    package static let stored: [Metric] = [
        .hangRate, .hangDuration, .scrollHitchRate, .hitchRate, .launchTime, .optimizedLaunchTime, .extendedLaunchTime,
        .resumeTime,
        .peakMemory, .suspendedMemory, .foregroundTime, .backgroundTime, .backgroundAudioTime, .backgroundLocationTime,
        .cpuTime,
        .cpuInstructions, .gpuTime, .diskWrites, .wifiUpload, .wifiDownload, .cellularUpload, .cellularDownload,
        .cellularSignal,
        .pixelLuminance, .locationNavigationTime, .locationBestTime, .locationTenMetersTime, .locationHundredMetersTime,
        .locationKilometerTime, .locationThreeKilometersTime, .locationReducedTime, .binaryFileCount, .dataFileCount,
        .binaryFileSize,
        .dataFileSize, .cacheFolderSize, .cloneSize, .diskCapacity, .diskUsed, .watchedExecutors,
    ]
}
