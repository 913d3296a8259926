import HangarModel

/// Reads the values that all of MetricKit's shapes share. One that makes no sense becomes unknown, with a warning.
struct FieldReader {
    private(set) var warnings: [String] = []
    private var measurements = MeasurementText()

    mutating func warn(_ warning: String) {
        if warnings.count < 5, !warnings.contains(warning) { warnings.append(warning) }
    }

    mutating func takeWarnings() -> [String] {
        defer { warnings = [] }
        return warnings
    }

    /// Reads `metaData`, `diagnosticMetaData` or `environment`, and so learns how the payload spells its numbers.
    mutating func context(_ environment: JSONValue?) -> Context {
        var context = Context(source: .metrickit)
        measurements.region = environment?["regionFormat"]?.string
        guard let environment else { return context }
        ReportDimension.region.assign(&context, measurements.region?.uppercased())
        for (key, value) in environment.members {
            switch key {
            case "bundleIdentifier": context.release.app = value.string
            case "appVersion", "applicationVersion", "latestApplicationVersion": context.release.version = value.string
            case "appBuildVersion", "applicationBuildVersion": context.release.build = value.string
            case "deviceType": context.device = value.string
            case "isTestFlightApp": if value.isTrue { context.release.channel = .testFlight }
            case "osVersion":
                context.os =
                    value["number"]?.string.map { OSVersion(platform: value["platform"]?.string ?? "", number: $0) }
                    ?? value.string.map(OSVersion.init)
            default: break
            }
        }
        measurements.writesPlainEnglish = context.os.map { $0.platform == "macOS" || $0.major ?? 0 >= 16 } ?? false
        return context
    }

    /// When the payload's time range begins.
    mutating func date(of payload: JSONValue) -> Timestamp? {
        guard let value = payload["timeStampBegin"] ?? payload["timeRange"]?["begin"] else { return nil }
        let date: Timestamp? = Timestamps.read(value)
        if date == nil { warnUnreadable(value, as: "date") }
        return date
    }

    /// The last second of the payload's time range, where that is longer than a moment.
    func lastDate(of payload: JSONValue, from start: Timestamp?, usualLength: Timestamp = 0) -> Timestamp? {
        guard let start else { return nil }
        let end = (payload["timeStampEnd"] ?? payload["timeRange"]?["end"]).flatMap(Timestamps.read)
        let last = (end ?? start + usualLength) - 1
        return last > start ? last : nil
    }

    /// A measurement in either format, or an average of them, in seconds, bytes or the like.
    mutating func measurement(_ value: JSONValue?, _ usual: UnitWord, for name: @autoclosure () -> String) -> Double? {
        guard var value, !value.isNull else { return nil }
        var amount: Double?
        if let average = value["averageValue"] ?? value["average"] {
            // An average of no samples is written as 0.
            if (value["sampleCount"] ?? value["count"])?.number == 0 { return nil }
            value = average
        }
        if let text = value.text {
            amount = measurements.read(text.bytes, usual: usual)
        } else if let number = value.number {
            amount = usual.convert(number)
        } else if let number = value["value"]?.number, let word = (value["unit"]?["symbol"] ?? value["unit"])?.string,
            let unit = UnitWord(word), unit.dimension == usual.dimension
        {
            amount = unit.convert(number)
        }
        if let amount, (0...0x1p64).contains(amount) { return amount }
        warnUnreadable(value, as: name())
        return nil
    }

    mutating func count(_ value: JSONValue?, for name: @autoclosure () -> String) -> UInt64? {
        guard let value else { return nil }
        if value.unsigned == nil { warnUnreadable(value, as: name()) }
        return value.unsigned
    }

    /// A histogram in either format. One bad bucket makes it unknown, since the rest would understate it.
    mutating func histogram(_ value: JSONValue?, _ usual: UnitWord, for name: @autoclosure () -> String) -> [Bucket]? {
        guard let value, !value.isNull else { return nil }
        guard let list = value["histogramValue"] ?? value["buckets"], list.isObject || list.isArray else {
            if value["histogramNumBuckets"]?.number == 0 { return [] }
            if !value.isObject || value.members.contains(where: { _ in true }) { warnUnreadable(value, as: name()) }
            return nil
        }
        var buckets: [Bucket] = []
        for bucket in list.isArray ? Array(list.items) : list.members.map(\.value) {
            guard let start = measurement(bucket["bucketStart"] ?? bucket["lowerBound"], usual, for: name()),
                let end = measurement(bucket["bucketEnd"] ?? bucket["upperBound"], usual, for: name()),
                let count = (bucket["bucketCount"] ?? bucket["count"])?.unsigned
            else {
                warn("\(name()) has a bucket that cannot be read, so it counts as unknown")
                return nil
            }
            buckets.append(Bucket(start: start, end: end, count: count))
        }
        // The keys are only positions, and come in any order.
        buckets.sort { ($0.start, $0.end, $0.count) < ($1.start, $1.end, $1.count) }
        return buckets
    }

    /// Exit counters in either format. The old one leaves out those that are zero.
    mutating func exits(_ counters: JSONValue) -> [ExitReason: UInt64] {
        var exits: [ExitReason: UInt64] = [:]
        for (key, value) in counters.members where key.hasSuffix("Count") {
            guard let count = count(value, for: key.string), count > 0 else { continue }
            let reason: ExitReason? = Self.exitReason(key)
            if reason == nil {
                warn("the exit counter \(key.string.prefix(80)) is new to Hangar, and counts as unknown")
            }
            exits[reason ?? .unknown, default: 0].add(saturating: count)
        }
        return exits
    }

    static func exitReason(_ counter: JSONValue.Text) -> ExitReason? {
        switch counter {
        case "cumulativeNormalAppExitCount", "normalTerminationCount": .normal
        case "cumulativeAbnormalExitCount", "abnormalTerminationCount", "abnormal": .abnormal
        case "cumulativeBadAccessExitCount", "badAccessTerminationCount", "badAccess": .badAccess
        case "cumulativeIllegalInstructionExitCount", "illegalInstructionTerminationCount", "illegalInstruction":
            .illegalInstruction
        case "cumulativeAppWatchdogExitCount", "watchdogTerminationCount", "watchdog": .watchdog
        case "cumulativeMemoryResourceLimitExitCount", "memoryLimitTerminationCount", "memoryLimit": .memoryLimit
        case "cumulativeCPUResourceLimitExitCount", "highCPUTerminationCount": .cpuLimit
        case "cumulativeMemoryPressureExitCount", "systemPressureTerminationCount": .memoryPressure
        case "cumulativeSuspendedWithLockedFileExitCount", "fileLockTerminationCount", "fileLock": .fileLock
        case "cumulativeBackgroundTaskAssertionTimeoutExitCount", "taskTimeoutTerminationCount", "taskTimeout":
            .taskTimeout
        case "cumulativeBackgroundFetchCompletionTimeoutExitCount": .fetchTimeout
        case "cumulativeBackgroundURLSessionCompletionTimeoutExitCount": .urlSessionTimeout
        default: nil
        }
    }

    /// A signpost's totals in either format.
    mutating func signpost(_ value: JSONValue) -> Signpost {
        var signpost = Signpost(
            category: value["signpostCategory"]?.string ?? "", name: value["signpostName"]?.string ?? "",
            count: count(value["totalSignpostCount"] ?? value["totalCount"], for: "a signpost's count") ?? 0)
        let name: String = "a signpost's figure"
        for (key, figure) in (value["signpostIntervalData"] ?? value).members {
            switch key {
            case "histogrammedSignpostDurations", "signpostDuration":
                signpost.durations = histogram(figure, .millisecond, for: name)
            case "signpostCumulativeCPUTime", "cpuTime":
                signpost.cpuTime = measurement(figure, .millisecond, for: name)
            case "signpostCumulativeLogicalWrites", "logicalWrites":
                signpost.diskWrites = measurement(figure, .kilobyte, for: name)
            case "signpostAverageMemory", "averageMemory":
                signpost.averageMemory = measurement(figure, .kilobyte, for: name)
            case "signpostCumulativeHitchTimeRatio", "hitchTimeRatio":
                signpost.hitchRate = measurement(figure, .millisecondPerSecond, for: name)
            default: break
            }
        }
        return signpost
    }

    private mutating func warnUnreadable(_ value: JSONValue, as name: String) {
        let shown: String? = value.text.map { "\"\($0.string.prefix(40))\"" } ?? value.number.map { "\($0)" }
        warn("\(name.prefix(80))\(shown.map { " \($0)" } ?? "") cannot be read, so it counts as unknown")
    }
}
