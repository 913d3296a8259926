import HangarFormats
import HangarModel
import TestSupport
import Testing

@Suite struct MetricTests {
    private func foreground(_ text: String, region: String = "US", os: String = "iPhone OS 14.0 (18A)") throws
        -> Double?
    {
        let section = #""applicationTimeMetrics":{"cumulativeForegroundTime":"\#(text)"}"#
        return try metrics(Payloads.metrics(section, metadata: Payloads.metadata(os: os, region: region))).values[
            .foregroundTime]
    }

    @Test(
        arguments: [
            ("5400 sec", "US", 5400), ("5,400 secs.", "CA", 5400), ("5.400 Sek.", "DE", 5400), ("5,400秒", "CN", 5400),
            ("5 400 с", "RU", 5400), ("5\u{a0}400 с", "RU", 5400), ("5\u{202f}400\u{a0}s", "FR", 5400),
            ("5’400 Sek.", "CH", 5400),
            ("٥٬٤٠٠ ث", "EG", 5400), ("५,४०० से॰", "IN", 5400), ("1,23,456 sec", "IN", 123_456), ("2.5 sec", "US", 2.5),
            ("2,5 Sek.", "DE", 2.5), ("1.250 sec", "US", 1.25), ("1,250 с", "RU", 1.25), ("1.250,5 Sek.", "DE", 1250.5),
            ("0.500 sec", "DE", 0.5), ("1 min, 30 sec", "US", 90), ("4 sec, 250 ms", "US", 4.25),
            ("1500 ms", "US", 1.5),
            ("90 วินาที", "TH", 90),
        ] as [(String, String, Double)])
    func measurementsReadInAnySpelling(text: String, region: String, seconds: Double) throws {
        #expect(try foreground(text, region: region) == seconds)
    }

    @Test func aPointIsDecimalWhereTheSystemNoLongerLocalises() throws {
        #expect(try foreground("1.250 sec", region: "DE", os: "iPhone OS 18.0 (22A)") == 1.25)
        #expect(try foreground("1.250 sec", region: "DE") == 1250)
    }

    @Test(arguments: ["soon", "", "-5 sec", "12 kB", "1 foo 2 bar", "1e400 sec"])
    func nonsenseIsUnknownAndWarnedOf(text: String) throws {
        let reading = try Reading(Payloads.metrics(#""cpuMetrics":{"cumulativeCPUTime":"\#(text)"}"#).utf8)
        #expect(reading.reports[0].metrics?.values == [:])
        try #require(reading.warnings.count == 1)
        #expect(reading.warnings[0].hasPrefix("cpuTime"))
    }

    @Test func aKilobyteIsAThousandBytesInAnyLanguage() throws {
        for text in ["79,041 kB", "79 041 кБ", "79,041千字节", "79.041 kB", "79041 킬로바이트"] {
            #expect(
                try metrics(Payloads.metrics(#""memoryMetrics":{"peakMemoryUsage":"\#(text)"}"#)).values[.peakMemory]
                    == 79_041_000)
        }
    }

    @Test func anAverageOfNoSamplesIsUnknown() throws {
        let average = #"{"averageValue":"0 kB","standardDeviation":-1,"sampleCount":0}"#
        #expect(try metrics(Payloads.metrics(#""memoryMetrics":{"averageSuspendedMemory":\#(average)}"#)).values == [:])
    }

    @Test func hangTimeCountsMidpointsFrom250Milliseconds() throws {
        let day = try metrics(Payloads.day(foreground: 60, hangs: [(1000, 1009, 2), (240, 249, 9), (100, 400, 4)]))
        #expect(day.histograms[.hangDuration]?.map(\.count) == [4, 9, 2])
        #expect(abs(try #require(day.hangTime) - 3.009) < 1e-9)
    }

    @Test func anEmptyHistogramIsZeroAndAMissingOneUnknown() throws {
        #expect(try metrics(Payloads.day(foreground: 60, hangs: [])).hangTime == 0)
        #expect(try metrics(Payloads.metrics(#""applicationResponsivenessMetrics":{}"#)).hangTime == nil)
    }

    @Test func exitsMayBeEmptyAndMayHaveNewCounters() throws {
        let exits =
            #"{"foregroundExitData":{},"backgroundExitData":{"cumulativeFutureExitCount":2,"cumulativeMemoryPressureExitCount":3}}"#
        let reading = try Reading(Payloads.metrics(#""applicationExitMetrics":\#(exits)"#).utf8)
        #expect(
            reading.reports[0].metrics?.exits == [.foreground: [:], .background: [.unknown: 2, .memoryPressure: 3]])
        #expect(reading.warnings.count == 1)
    }

    @Test func signpostCPUTimeIsInMillisecondsWhenTheWordIsUnknown() throws {
        let signpost =
            #"{"signpostName":"Load","signpostCategory":"Feed","totalSignpostCount":3,"signpostIntervalData":{"signpostCumulativeCPUTime":"500 มิลลิ"}}"#
        #expect(try metrics(Payloads.metrics(#""signpostMetrics":[\#(signpost)]"#)).signposts.map(\.cpuTime) == [0.5])
    }

    @Test func onlyTheLongestEntryOfAnOS27ReportCounts() throws {
        let entry = { (seconds: Int, foreground: Int) in
            #"{"duration":{"unit":"s","value":\#(seconds)},"values":[{"totalForegroundTimeMetric":{"value":{"unit":"s","value":\#(foreground)}}},"#
                + #"{"hitchTimeMetric":{"ratio":{"unit":"ms per s","value":4.5},"totalHitchTime":{"unit":"s","value":9}}},{"futureMetric":{}}]}"#
        }
        let report = try metrics(
            #"{"version":"2.0.0","intervalEntries":[\#(entry(3600, 10)),\#(entry(86340, 50)),\#(entry(7200, 40))],"#
                + #""stateEntries":[\#(entry(90000, 7))],"timeRange":{"begin":812844000},"environment":{"latestApplicationVersion":"3","#
                + #""includesMultipleApplicationVersions":true,"osVersion":{"platform":"iPhone OS","number":"27.0"}}}"#)
        #expect(report.values == [.foregroundTime: 50, .hitchRate: 4.5])
        #expect(report.spansVersions)
        #expect(report.context.release.version == "3")
        #expect(report.context.os?.description == "iOS 27.0")
        #expect(report.date == Timestamps.parse("2026-10-04 22:00:00 +0000".utf8))
    }

    @Test func sevenHundredSecondsAloneIsNotSimulated() throws {
        #expect(try !metrics(Payloads.day(foreground: 700, hangs: [])).context.release.isSimulated)
        let sections =
            #""applicationTimeMetrics":{"cumulativeForegroundTime":"700 sec"},"memoryMetrics":{"peakMemoryUsage":"200,000 kB"}"#
        #expect(try metrics(Payloads.metrics(sections)).context.release.isSimulated)
    }

    @Test(arguments: [
        "2020-10-10 04:00:00 +0000", "2020-10-10 04:00:00", "2020-10-10T04:00:00.250Z", "2020-10-10T06:00:00+02:00",
        "2020-10-09 11:00:00 PM -0500", "2020/10/10 4:00",
    ])
    func datesReadInAnySpelling(text: String) {
        #expect(Timestamps.parse(text.utf8) == 1_602_302_400)
    }

    @Test(arguments: [
        "2563-10-10 04:00:00", "0002-10-10", "10/11/2020", "2020-02-30", "2020-13-01", "2020", "2020-10-10 25:00",
    ])
    func impossibleOrAmbiguousDatesAreRefused(text: String) {
        #expect(Timestamps.parse(text.utf8) == nil)
    }

    @Test(arguments: ["812844000", "1791151200", "1791151200000", #""2026-10-04T22:00:00Z""#])
    func anyOfJSONEncodersDatesWillDo(begin: String) throws {
        #expect(try metrics(#"{"intervalEntries":[],"timeRange":{"begin":\#(begin)}}"#).date == 1_791_151_200)
    }
}
