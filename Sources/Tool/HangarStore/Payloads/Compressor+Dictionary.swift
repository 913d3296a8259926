extension Compressor {
    /// MetricKit's keys, which are most of a payload. With them given beforehand, a payload compresses to a third of the
    /// size. Stored originals cannot be expanded without these very bytes, so they never change.
    static let dictionary = [UInt8](
        #"""
        {"crashDiagnostics":"exceptionType":1,"exceptionCode":0,"signal":11,
        "terminationReason":"hangDiagnostics":[{"version":"1.0.0","callStackTree":{"callStackPerThread":true,
        "callStacks":[{"threadAttributed":true,"callStackRootFrames":[{"binaryUUID":"",
        "offsetIntoBinaryTextSegment":0,"sampleCount":1,"subFrames":[{"binaryName":"libsystem_kernel.dylib",
        "address":0}]}]}]},"diagnosticMetaData":{"hangDuration":"1 sec"}}],
        "locationActivityMetrics":{"cumulativeBestAccuracyForNavigationTime":"0 sec",
        "cumulativeBestAccuracyTime":"0 sec","cumulativeHundredMetersAccuracyTime":"0 sec",
        "cumulativeNearestTenMetersAccuracyTime":"0 sec","cumulativeKilometerAccuracyTime":"0 sec",
        "cumulativeThreeKilometersAccuracyTime":"0 sec"},"cellularConditionMetrics":{"cellConditionTime":"1 bars"},
        "displayMetrics":{"averagePixelLuminance":{"averageValue":"0 apl"}},{"appVersion":"1.0",
        "timeStampBegin":"2026-01-01 00:00:00","timeStampEnd":"2026-01-01 23:59:00",
        "metaData":{"appBuildVersion":"1","bundleIdentifier":"com.","platformArchitecture":"arm64e",
        "isTestFlightApp":false,"lowPowerModeEnabled":false,"osVersion":"iPhone OS 26.0","deviceType":"iPhone",
        "regionFormat":"US","pid":0},
        "applicationResponsivenessMetrics":{"histogrammedAppHangTime":{"histogramNumBuckets":2,
        "histogramValue":{"1":{"bucketCount":1,"bucketStart":"10 ms","bucketEnd":"19 ms"},"0":{"bucketCount":1,
        "bucketStart":"0 ms","bucketEnd":"9 ms"}}}},
        "applicationLaunchMetrics":{"histogrammedTimeToFirstDrawKey":"histogrammedOptimizedTimeToFirstDrawKey":"histogrammedExtendedLaunch":"histogrammedResumeTime":},
        "animationMetrics":{"scrollHitchTimeRatio":"0 ms per s","hitchTimeRatio":"0 ms per s"},
        "applicationTimeMetrics":{"cumulativeForegroundTime":"0 sec","cumulativeBackgroundTime":"0 sec",
        "cumulativeBackgroundAudioTime":"0 sec","cumulativeBackgroundLocationTime":"0 sec"},
        "cpuMetrics":{"cumulativeCPUTime":"0 sec","cumulativeCPUInstructions":"0 kiloinstructions"},
        "gpuMetrics":{"cumulativeGPUTime":"0 sec"},"diskIOMetrics":{"cumulativeLogicalWrites":"0 kB"},
        "networkTransferMetrics":{"cumulativeWifiDownload":"0 kB","cumulativeWifiUpload":"0 kB",
        "cumulativeCellularDownload":"0 kB","cumulativeCellularUpload":"0 kB"},
        "memoryMetrics":{"peakMemoryUsage":"0 kB","averageSuspendedMemory":{"averageValue":"0 kB",
        "standardDeviation":0,"sampleCount":0}},
        "applicationExitMetrics":{"foregroundExitData":{"cumulativeNormalAppExitCount":1},
        "backgroundExitData":{"cumulativeMemoryPressureExitCount":1}},"signpostMetrics":[{"signpostCategory":"",
        "signpostName":"","totalSignpostCount":0,
        "signpostIntervalData":{"histogrammedSignpostDurations":"signpostCumulativeCPUTime":"0 ms",
        "signpostAverageMemory":"0 kB","signpostCumulativeLogicalWrites":"0 kB"}}]}
        """#.utf8.filter { $0 != UInt8(ascii: "\n") })
}
