import HangarModel

extension FieldReader {
    /// The metric payload of `MXMetricManager`: sections of measurements, each of them optional.
    mutating func metricPayload(_ payload: JSONValue) -> Metrics {
        var metrics = Metrics(context: context(payload["metaData"]), date: date(of: payload))
        metrics.lastDate = lastDate(of: payload, from: metrics.date, usualLength: 86_400)
        metrics.context.release.version = payload["appVersion"]?.string ?? metrics.context.release.version
        metrics.spansVersions = payload["includesMultipleApplicationVersions"]?.isTrue ?? false
        for (name, section) in payload.members where name.hasSuffix("Metrics") {
            if "signpostMetrics" ~= name { metrics.signposts = section.items.map { signpost($0) } }
            for (key, value) in section.members { read(value, under: key, into: &metrics) }
        }
        metrics.context.release.isSimulated = metrics.looksSimulated
        return metrics
    }

    /// The metric report of OS 27's `MetricManager`.
    mutating func metricReport(_ report: JSONValue, entries: JSONValue) -> Metrics {
        var metrics = Metrics(context: context(report["environment"]), date: date(of: report))
        metrics.lastDate = lastDate(of: report, from: metrics.date, usualLength: 86_400)
        metrics.spansVersions = report["environment"]?["includesMultipleApplicationVersions"]?.isTrue ?? false
        // The shorter entries, and `stateEntries`, repeat parts of the longest one.
        let lengths: [(entry: JSONValue, seconds: Double)] = entries.items.map {
            ($0, measurement($0["duration"], .second, for: "an entry's duration") ?? 0)
        }
        if let values = lengths.max(by: { $0.seconds < $1.seconds })?.entry["values"] { read(values, into: &metrics) }
        metrics.context.release.isSimulated = metrics.looksSimulated
        metrics.states = states(in: report, of: metrics)
        return metrics
    }

    /// A state's domain is the label's key.
    static func label(ofState state: JSONValue) -> (key: String, value: String)? {
        guard let domain = state["domain"]?.string, let label = state["label"]?.string else { return nil }
        return (domain, label)
    }

    private mutating func states(in report: JSONValue, of day: Metrics) -> [Metrics.State] {
        guard let entries = report["stateEntries"]?.items else { return [] }
        let limit = 256
        if entries.count(where: { _ in true }) > limit {
            warn("has more than \(limit) states, and the others are left out")
        }
        return entries.prefix(limit).compactMap { entry in
            guard let state = entry["state"], let label = Self.label(ofState: state), let values = entry["values"]
            else { return nil }
            var part = Metrics(context: day.context, date: day.date)
            part.lastDate = day.lastDate
            part.spansVersions = day.spansVersions
            part.isState = true
            if let warning = part.context.add(labels: [label.key: label.value]) { warn(warning) }
            read(values, into: &part)
            // A state's rates are over the time that was spent in it.
            if part.values[.foregroundTime] == nil {
                part.values[.foregroundTime] = measurement(state["duration"], .second, for: "a state's duration")
            }
            return part.context.labels.first.map { Metrics.State(key: $0.key, metrics: part) }
        }
    }

    private mutating func read(_ values: JSONValue, into metrics: inout Metrics) {
        for (name, body) in values.items.flatMap(\.members) {
            if "signpostIntervalMetric" ~= name {
                metrics.signposts.append(signpost(body))
            } else if Self.field(name) != nil || name.hasSuffix("TerminationMetric") {
                read(body["histogram"] ?? body["value"] ?? body["ratio"] ?? body, under: name, into: &metrics)
            } else {
                for (key, value) in body.members { read(value, under: key, into: &metrics) }
            }
        }
    }

    private mutating func read(_ value: JSONValue, under key: JSONValue.Text, into metrics: inout Metrics) {
        switch key {
        case "foregroundExitData", "foregroundTerminationMetric":
            if value.isObject { metrics.exits[.foreground] = exits(value) }
        case "backgroundExitData", "backgroundTerminationMetric":
            if value.isObject { metrics.exits[.background] = exits(value) }
        default:
            guard let (metric, unit) = Self.field(key) else { return }
            if unit == .millisecond || metric == .cellularSignal {
                metrics.histograms[metric] = histogram(value, unit, for: metric.rawValue)
            } else {
                metrics.values[metric] = measurement(value, unit, for: metric.rawValue)
            }
        }
    }

    /// The metric behind a key of either format, and the old format's unit. Those in milliseconds are histograms.
    private static func field(_ key: JSONValue.Text) -> (Metric, UnitWord)? {
        switch key {
        case "histogrammedAppHangTime", "hangTimeMetric": (.hangDuration, .millisecond)
        case "scrollHitchTimeRatio", "scrollHitchTimeMetric": (.scrollHitchRate, .millisecondPerSecond)
        case "hitchTimeRatio", "hitchTimeMetric": (.hitchRate, .millisecondPerSecond)
        case "histogrammedTimeToFirstDrawKey", "histogrammedTimeToFirstDraw", "timeToFirstDrawMetric":
            (.launchTime, .millisecond)
        case "histogrammedOptimizedTimeToFirstDrawKey", "optimizedTimeToFirstDrawMetric":
            (.optimizedLaunchTime, .millisecond)
        case "histogrammedExtendedLaunch", "extendedLaunchMetric": (.extendedLaunchTime, .millisecond)
        case "histogrammedResumeTime", "applicationResumeTimeMetric": (.resumeTime, .millisecond)
        case "peakMemoryUsage", "peakMemoryMetric": (.peakMemory, .kilobyte)
        case "averageSuspendedMemory", "suspendedMemoryMetric": (.suspendedMemory, .kilobyte)
        case "cumulativeForegroundTime", "totalForegroundTimeMetric": (.foregroundTime, .second)
        case "cumulativeBackgroundTime", "totalBackgroundTimeMetric": (.backgroundTime, .second)
        case "cumulativeBackgroundAudioTime", "totalBackgroundAudioTimeMetric": (.backgroundAudioTime, .second)
        case "cumulativeBackgroundLocationTime", "totalBackgroundLocationTimeMetric": (.backgroundLocationTime, .second)
        case "cumulativeCPUTime", "cpuTimeMetric": (.cpuTime, .second)
        case "cumulativeCPUInstructions": (.cpuInstructions, .thousand)
        case "cpuInstructionsCountMetric": (.cpuInstructions, .one)
        case "cumulativeGPUTime", "gpuTimeMetric": (.gpuTime, .second)
        case "cumulativeLogicalWrites", "logicalDiskWritesMetric": (.diskWrites, .kilobyte)
        case "cumulativeWifiUpload", "totalWiFiUploadMetric": (.wifiUpload, .kilobyte)
        case "cumulativeWifiDownload", "totalWiFiDownloadMetric": (.wifiDownload, .kilobyte)
        case "cumulativeCellularUpload", "totalCellularUploadMetric": (.cellularUpload, .kilobyte)
        case "cumulativeCellularDownload", "totalCellularDownloadMetric": (.cellularDownload, .kilobyte)
        case "cellConditionTime", "cellularConditionTimeMetric": (.cellularSignal, .one)
        case "averagePixelLuminance", "pixelLuminanceMetric": (.pixelLuminance, .one)
        case "cumulativeBestAccuracyForNavigationTime", "bestAccuracyForNavigation": (.locationNavigationTime, .second)
        case "cumulativeBestAccuracyTime", "bestAccuracy": (.locationBestTime, .second)
        case "cumulativeNearestTenMetersAccuracyTime", "tenMeters": (.locationTenMetersTime, .second)
        case "cumulativeHundredMetersAccuracyTime", "oneHundredMeter": (.locationHundredMetersTime, .second)
        case "cumulativeKilometerAccuracyTime", "oneKilometer": (.locationKilometerTime, .second)
        case "cumulativeThreeKilometersAccuracyTime", "threeKilometers": (.locationThreeKilometersTime, .second)
        case "reducedAccuracy": (.locationReducedTime, .second)
        case "totalBinaryFileCount", "binaryFileCount": (.binaryFileCount, .one)
        case "totalDataFileCount", "dataFileCount": (.dataFileCount, .one)
        case "totalBinaryFileSize", "binaryFileSize": (.binaryFileSize, .kilobyte)
        case "totalDataFileSize", "dataFileSize": (.dataFileSize, .kilobyte)
        case "totalCacheFolderSize", "cacheFolderSize": (.cacheFolderSize, .kilobyte)
        case "totalCloneSize", "cloneSize": (.cloneSize, .kilobyte)
        case "totalDiskSpaceCapacity", "capacity": (.diskCapacity, .kilobyte)
        case "totalDiskSpaceUsedSize", "spaceUsed": (.diskUsed, .kilobyte)
        default: nil
        }
    }
}

extension Metrics {
    /// Xcode's test payload has fixed figures. A real day can last 700 s too, so that alone proves nothing.
    fileprivate var looksSimulated: Bool {
        signposts.contains { $0.name == "TestSignpostName1" }
            || values[.scrollHitchRate] == 1000 && values[.foregroundTime] ?? 700 == 700
            || values[.foregroundTime] == 700 && values[.peakMemory] == 200e6
            || values[.foregroundTime] == 700 && values[.backgroundTime] == 40 && values[.cpuTime] ?? 100 == 100
    }
}
