/// What a metric payload measures. The raw values are JSON keys.
package enum Metric: String, CaseIterable, Sendable {
    case hangRate, hangDuration, scrollHitchRate, hitchRate
    case launchTime, optimizedLaunchTime, extendedLaunchTime, resumeTime
    case peakMemory, suspendedMemory
    case foregroundTime, backgroundTime, backgroundAudioTime, backgroundLocationTime
    case cpuTime, cpuInstructions, gpuTime, diskWrites
    case wifiUpload, wifiDownload, cellularUpload, cellularDownload, cellularSignal, pixelLuminance
    case locationNavigationTime, locationBestTime, locationTenMetersTime, locationHundredMetersTime
    case locationKilometerTime, locationThreeKilometersTime, locationReducedTime
    case binaryFileCount, dataFileCount, binaryFileSize, dataFileSize, cacheFolderSize, cloneSize
    case diskCapacity, diskUsed
    /// How many loops, queues, actors and pools the monitor's hang rate is of.
    case watchedExecutors

    /// How much of the reader's attention a metric gets. Each level has all that the ones below it have.
    package enum Prominence: Comparable, Sendable {
        /// Shown only in JSON, and with `--all`.
        case full
        /// Shown in a release's table too.
        case listed
        /// Shown in charts and trends too.
        case charted
        /// In view as soon as a page opens.
        case headline
    }

    /// A row of the table of metrics.
    package struct Traits: Sendable {
        package let unit: Unit
        package var prominence: Prominence = .full
        /// Whether a comparison of releases judges it.
        package var isCompared: Bool = false
        /// Whether it is a reading of the disk at one moment, which MetricKit may send in a payload of its own.
        package var isOfStorage: Bool = false
        /// Its name and description as a Prometheus gauge.
        package var gauge: (name: String, help: String)?
    }

    /// The one table of metrics, from which every list of them is taken.
    package var traits: Traits {
        switch self {
        case .hangRate:
            Traits(
                unit: .secondsPerHour, prominence: .headline, isCompared: true,
                gauge: ("hang_rate", "Seconds of hangs for each foreground hour."))
        case .scrollHitchRate:
            Traits(
                unit: .millisecondsPerSecond, prominence: .headline, isCompared: true,
                gauge: ("scroll_hitch_rate", "Milliseconds of hitches for each second of scrolling."))
        case .hitchRate:
            Traits(
                unit: .millisecondsPerSecond, prominence: .charted, isCompared: true,
                gauge: ("hitch_rate", "Milliseconds of hitches for each second of animation."))
        case .launchTime:
            Traits(
                unit: .seconds, prominence: .headline, isCompared: true,
                gauge: ("launch_seconds", "Time to the first frame."))
        case .resumeTime:
            Traits(
                unit: .seconds, prominence: .charted, gauge: ("resume_seconds", "Time to resume from the background."))
        case .peakMemory:
            Traits(unit: .bytes, prominence: .headline, isCompared: true, gauge: ("peak_memory_bytes", "Peak memory."))
        case .suspendedMemory:
            Traits(
                unit: .bytes, prominence: .charted, isCompared: true,
                gauge: ("suspended_memory_bytes", "Memory while suspended."))
        case .cpuTime: Traits(unit: .seconds, prominence: .charted)
        case .diskWrites: Traits(unit: .bytes, prominence: .charted)
        case .wifiUpload, .wifiDownload, .cellularUpload, .cellularDownload: Traits(unit: .bytes, prominence: .listed)
        case .binaryFileSize, .dataFileSize, .cacheFolderSize, .cloneSize, .diskCapacity, .diskUsed:
            Traits(unit: .bytes, isOfStorage: true)
        case .binaryFileCount, .dataFileCount: Traits(unit: .count, isOfStorage: true)
        case .cpuInstructions, .watchedExecutors: Traits(unit: .count)
        case .cellularSignal: Traits(unit: .bars)
        case .pixelLuminance: Traits(unit: .percent)
        case .hangDuration, .optimizedLaunchTime, .extendedLaunchTime, .foregroundTime, .backgroundTime,
            .backgroundAudioTime, .backgroundLocationTime, .gpuTime, .locationNavigationTime, .locationBestTime,
            .locationTenMetersTime, .locationHundredMetersTime, .locationKilometerTime, .locationThreeKilometersTime,
            .locationReducedTime:
            Traits(unit: .seconds)
        }
    }

    package var unit: Unit { traits.unit }

    package static func all(from prominence: Prominence) -> [Metric] {
        allCases.filter { $0.traits.prominence >= prominence }
    }
}
