/// One day as an `MXMetricPayload`.
package struct MetricPayload {
    private let day: DeviceDay
    private let build: Build

    package init(_ day: DeviceDay, build: Build) {
        self.day = day
        self.build = build
    }

    package func write(to json: inout JSONWriter) {
        var random = SeededRandom(seed: day.detailSeed)
        json.document { (json: inout JSONWriter) in
            json.field("appVersion", build.version)
            json.field("timeStampBegin", day.day.timestamp(minute: 0))
            json.field("timeStampEnd", day.day.timestamp(minute: 24 * 60 - 1))
            json.object("metaData") {
                $0.metaData(build: build, device: day.device, processID: random.integer(in: 400...60_000))
            }
            writeResponsiveness(to: &json)
            writeResources(to: &json, using: &random)
            json.object("applicationExitMetrics", writeExits)
            json.array("signpostMetrics") { writeSignposts(to: &$0, using: &random) }
        }
    }

    private func writeResponsiveness(to json: inout JSONWriter) {
        json.object("applicationResponsivenessMetrics") {
            Histogram(milliseconds: day.hangMilliseconds).write(as: "histogrammedAppHangTime", to: &$0)
        }
        json.object("applicationLaunchMetrics") {
            Histogram(milliseconds: day.launchMilliseconds).write(as: "histogrammedTimeToFirstDrawKey", to: &$0)
            Histogram(milliseconds: day.resumeMilliseconds).write(as: "histogrammedResumeTime", to: &$0)
        }
        json.object("animationMetrics") {
            $0.field("scrollHitchTimeRatio", day.scrollHitchRatio, "ms per s")
            if let ratio = day.hitchRatio { $0.field("hitchTimeRatio", ratio, "ms per s") }
        }
    }

    private func writeResources(to json: inout JSONWriter, using random: inout SeededRandom) {
        func total(perSecond rate: Double) -> Int {
            random.wholeLogNormal(median: rate * Double(day.foregroundSeconds), spread: 0.3)
        }
        json.object("applicationTimeMetrics") {
            $0.field("cumulativeForegroundTime", day.foregroundSeconds, "sec")
            $0.field("cumulativeBackgroundTime", total(perSecond: 0.08), "sec")
            $0.field("cumulativeBackgroundAudioTime", 0, "sec")
            $0.field("cumulativeBackgroundLocationTime", 0, "sec")
        }
        json.object("cpuMetrics") {
            $0.field("cumulativeCPUTime", total(perSecond: 0.16 * day.device.model.slowness), "sec")
            $0.field("cumulativeCPUInstructions", total(perSecond: 420_000), "kiloinstructions")
        }
        json.object("gpuMetrics") { $0.field("cumulativeGPUTime", total(perSecond: 0.04), "sec") }
        json.object("diskIOMetrics") { $0.field("cumulativeLogicalWrites", total(perSecond: 45), "kB") }
        let isOnWiFi = random.chance(0.7)
        json.object("networkTransferMetrics") {
            $0.field("cumulativeWifiDownload", isOnWiFi ? total(perSecond: 24) : 0, "kB")
            $0.field("cumulativeWifiUpload", isOnWiFi ? total(perSecond: 0.9) : 0, "kB")
            $0.field("cumulativeCellularDownload", isOnWiFi ? 0 : total(perSecond: 16), "kB")
            $0.field("cumulativeCellularUpload", isOnWiFi ? 0 : total(perSecond: 0.7), "kB")
        }
        json.object("memoryMetrics") { (json: inout JSONWriter) in
            json.field("peakMemoryUsage", day.peakMemoryKilobytes, "kB")
            json.object("averageSuspendedMemory") {
                let count = day.resumeMilliseconds.count + 1
                let median = 0.3 * Double(day.peakMemoryKilobytes)
                $0.field("averageValue", random.wholeLogNormal(median: median, spread: 0.15), "kB")
                $0.field("standardDeviation", count > 1 ? random.wholeLogNormal(median: 4000, spread: 0.4) : 0)
                $0.field("sampleCount", count)
            }
        }
    }

    private func writeExits(to json: inout JSONWriter) {
        json.object("foregroundExitData") {
            $0.counter("cumulativeNormalAppExitCount", day.exits.foregroundNormal)
            $0.counter("cumulativeIllegalInstructionExitCount", day.exits.foregroundTraps)
            $0.counter("cumulativeAppWatchdogExitCount", day.exits.foregroundWatchdog)
            $0.counter("cumulativeMemoryResourceLimitExitCount", day.exits.foregroundMemoryLimit)
        }
        json.object("backgroundExitData") {
            $0.counter("cumulativeNormalAppExitCount", day.exits.backgroundNormal)
            $0.counter("cumulativeMemoryPressureExitCount", day.exits.backgroundMemoryPressure)
            $0.counter("cumulativeBackgroundTaskAssertionTimeoutExitCount", day.exits.backgroundTaskTimeout)
        }
    }

    private func writeSignposts(to json: inout JSONWriter, using random: inout SeededRandom) {
        // Each background task that timed out entered its expiration handler and never left it.
        let exited = random.poisson(mean: 0.8 * day.foregroundHours)
        let entered = exited + day.exits.backgroundTaskTimeout
        for (name, count) in [("Entered", entered), ("Exited", exited)] where count > 0 {
            json.element { $0.signpost(name, category: "SyncExpirationHandler", count: count) }
        }
        let loads = day.launchMilliseconds.map { _ in random.wholeLogNormal(median: 240, spread: 0.4) }
        json.element { (json: inout JSONWriter) in
            json.signpost("Refresh", category: "Catalog", count: loads.count)
            json.object("signpostIntervalData") {
                Histogram(milliseconds: loads).write(as: "histogrammedSignpostDurations", to: &$0)
                $0.field("signpostCumulativeCPUTime", loads.reduce(0, +) / 2, "ms")
                $0.field("signpostAverageMemory", day.peakMemoryKilobytes / 2, "kB")
                $0.field("signpostCumulativeLogicalWrites", 640 * loads.count, "kB")
            }
        }
    }
}

extension JSONWriter {
    /// MetricKit leaves out a counter that is zero.
    fileprivate mutating func counter(_ key: StaticString, _ count: Int) {
        if count > 0 { field(key, count) }
    }

    fileprivate mutating func signpost(_ name: String, category: String, count: Int) {
        field("signpostCategory", category)
        field("signpostName", name)
        field("totalSignpostCount", count)
    }
}
