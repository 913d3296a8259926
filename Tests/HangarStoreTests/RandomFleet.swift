import Foundation
import HangarFleet
import TestSupport

/// Makes up the reports of a small and untidy fleet, and questions about them.
struct RandomFleet {
    private static let devices = ["iPhone15,2", "iPhone12,1", "iPad13,4"]
    private static let systems = ["17.7", "18.5", "18.6", "27.0"]
    private static let screens = ["Cart", "Search", "Home", "a=b"]
    private static let domain = "com.example.shop.screen"

    var random: SeededRandom

    init(seed: UInt64) {
        random = SeededRandom(seed: seed)
    }

    /// Some are copies of others: the same again, or in another envelope.
    mutating func lines(_ count: Int) throws -> [String] {
        var bare = try namedDiagnostics(count / 4)
        while bare.count < count { bare.append(chance(0.6) ? metrics() : diagnostic()) }
        let copies = (0..<count / 10).map { _ in pick(bare) }
        return (bare + copies).shuffled(using: &random).map { wrapped($0) }
    }

    /// A metric payload with few figures, for a fleet of very many.
    mutating func smallDay() -> String {
        let figures = """
            "cpuMetrics":{"cumulativeCPUTime":"\(Double.random(in: 0...900, using: &random)) sec"},\
            "applicationTimeMetrics":{"cumulativeForegroundTime":"\(number(1...9000)) sec"}
            """
        return wrapped(chance(0.03) ? metrics() : #"{\#(period())"metaData":{\#(metadata())},\#(figures)}"#)
    }

    /// Query items for up to two filters.
    mutating func filters() -> [String] {
        let all = [
            "app=com.example.\(pick(["shop", "other", "*"]))", "channel=\(pick(["appStore", "testFlight"]))",
            "device=\(pick(Self.devices + ["iPhone*", "none"]))", "os=\(pick(Self.systems + ["18", "iOS"]))",
            "region=\(pick(["US", "de"]))",
            "kind=\(pick(["hang", "crash"]))", "source=\(pick(["metrickit", "system"]))",
            "label=screen=\(pick(Self.screens + ["*"]))",
            "label=\(Self.domain)=\(pick(Self.screens))", "label=plan=free", "since=\(day())", "since=\(day())T14:00",
            "until=\(day())",
            "until=\(day())T09:30",
        ]
        return Array(all.shuffled(using: &random).prefix(number(0...2)))
    }

    mutating func release() -> String { pick(["2.0.0", "2.1.0", "2.1.0+7", "2.2.0", "latest", "previous"]) }

    mutating func slicing() -> String {
        "by="
            + pick([
                "day", "release", "device", "os", "channel", "region", "label:screen", "label:\(Self.domain)",
                "label:user",
            ])
    }

    mutating func install() -> String { "install-\(number(1...30))" }

    mutating func chance(_ probability: Double) -> Bool { Double.random(in: 0..<1, using: &random) < probability }

    mutating func pick<Item>(_ items: [Item]) -> Item { items[number(0...items.count - 1)] }

    private mutating func number(_ range: ClosedRange<Int>) -> Int { Int.random(in: range, using: &random) }

    private mutating func day() -> String { "2025-10-\(number(10...17))" }

    /// The label `user` has more values than a grouping keeps apart.
    private mutating func wrapped(_ payload: String) -> String {
        guard payload.hasPrefix("{"), chance(0.8) else { return payload }
        let labels = [#""screen":"\#(pick(Self.screens))""#, #""plan":"free""#, #""user":\#(number(1...2000))"#].filter
        { _ in chance(0.8) }
        let install = chance(0.8) ? #""install":"\#(install())","# : ""
        return #"{\#(install)"labels":{\#(labels.joined(separator: ","))},"payload":\#(payload)}"#
    }

    private mutating func metadata() -> String {
        let text = Payloads.metadata(
            version: pick(["2.0.0", "2.1.0", "2.2.0"]), os: "iPhone OS \(pick(Self.systems)) (X)",
            region: pick(["US", "DE"]))
        let app = chance(0.9) ? "com.example.shop" : "com.example.other"
        return text.replacingOccurrences(of: "iPhone15,2", with: pick(Self.devices)).replacingOccurrences(
            of: "com.example.shop", with: app)
            + #","isTestFlightApp":\#(chance(0.1))"#
    }

    /// Most periods run over midnight, and a few payloads have none.
    private mutating func period() -> String {
        guard chance(0.95) else { return "" }
        let start = number(10...16)
        let hour = number(10...23)
        return
            #""timeStampBegin":"2025-10-\#(start) \#(hour):00:00","timeStampEnd":"2025-10-\#(start + number(0...1)) \#(hour):30:00","#
    }

    private mutating func metrics() -> String {
        guard chance(0.85) else { return metricsWithStates() }
        let hang = number(250...70_000)
        let count = chance(0.01) ? UInt64.max : UInt64(number(0...4))
        let signpost = Payloads.histogram([(number(1...99), 100, 2)])
        let sections = [
            #""applicationTimeMetrics":{"cumulativeForegroundTime":"\#(number(0...9000)) sec"}"#,
            #""applicationResponsivenessMetrics":{"histogrammedAppHangTime":\#(Payloads.histogram([(hang, hang + 9, count)]))}"#,
            #""applicationLaunchMetrics":{"histogrammedTimeToFirstDrawKey":\#(Payloads.histogram([(number(200...900), 909, 3)]))}"#,
            #""memoryMetrics":{"peakMemoryUsage":"\#(Double.random(in: 1...2, using: &random) * pow(2, Double(number(-30...50)))) kB"}"#,
            #""applicationExitMetrics":{"foregroundExitData":{"cumulativeAppWatchdogExitCount":\#(number(0...2))}}"#,
            #""signpostMetrics":[{"signpostCategory":"c","signpostName":"n\#(number(1...2))","totalSignpostCount":2,"#
                + #""signpostIntervalData":{"histogrammedSignpostDurations":\#(signpost)}}]"#,
        ].filter { _ in chance(0.9) }
        let members =
            [#""metaData":{\#(metadata())}"#, #""cpuMetrics":{"cumulativeCPUTime":"\#(number(1...99_999)) sec"}"#]
            + sections
        return "{\(period())\(members.joined(separator: ","))}"
    }

    private mutating func metricsWithStates() -> String {
        let states = Self.screens.filter { _ in chance(0.5) }.map { screen in
            #"{"state":{"domain":"\#(Self.domain)","label":"\#(screen)","duration":{"value":\#(number(1...900)),"unit":"s"}},"values":[\#(hangs())]}"#
        }
        let start = 781_747_200 + number(0...600_000)
        return """
            {"version":"2.0.0","environment":{"bundleIdentifier":"com.example.shop","deviceType":"\(pick(Self.devices))",\
            "osVersion":{"platform":"iPhone OS","number":"27.0"},"applicationBuildVersion":"7","latestApplicationVersion":"2.1.0",\
            "includesMultipleApplicationVersions":\(chance(0.2))},"timeRange":{"begin":\(start),"end":\(start + 86_400)},\
            "intervalEntries":[{"duration":{"value":86400,"unit":"s"},"values":[\(hangs()),\
            {"totalForegroundTimeMetric":{"value":{"value":3600,"unit":"s"}}}]}],"stateEntries":[\(states.joined(separator: ","))]}
            """
    }

    private mutating func hangs() -> String {
        let bounds = #""lowerBound":{"value":\#(number(250...990)),"unit":"ms"},"upperBound":{"value":999,"unit":"ms"}"#
        return #"{"hangTimeMetric":{"histogram":{"buckets":[{\#(bounds),"count":\#(number(1...3))}]}}}"#
    }

    /// In a build that has no symbols. Few differ, so one diagnostic often comes alone and in a payload too.
    private mutating func diagnostic() -> String {
        let stack = Payloads.chain(
            [("dyld", 3), ("UIKitCore", 11), (pick(["Shop", "Foundation"]), UInt64(number(1...4) * 16))], count: "5")
        let isHang = chance(0.7)
        let facts = isHang ? #""hangDuration":"\#(number(1...3)) sec""# : #""signal":11"#
        let diagnostic = Payloads.diagnostic(
            Payloads.tree([[stack]]), facts, metadata: chance(0.3) ? Payloads.metadata() : metadata())
        guard chance(0.9) else { return diagnostic }
        return #"{\#(period())"\#(isHang ? "hang" : "crash")Diagnostics":[\#(diagnostic)]}"#
    }

    /// In the sample's builds, which its dSYMs name.
    private mutating func namedDiagnostics(_ count: Int) throws -> [String] {
        try ["2.0.0", "2.1.0"].flatMap { version in
            let build = try Build(version: version, sitesFile: "\(repository)/Tests/Fixtures/TwoReleases/sites.json")
            var generator = try DiagnosticGenerator(
                build: build, mix: Cause.baseMix, variety: .low, seed: random.next())
            var cohort = Cohort(deviceCount: .max, seed: random.next())
            cohort.firstDay = .start.advanced(by: 4)
            cohort.days = 1...7
            var diagnostics: [Diagnostic] = []
            for device in 0... where diagnostics.count < count / 2 {
                diagnostics += cohort.days(ofDevice: device).flatMap { generator.diagnostics(on: $0) }
                if diagnostics.count >= count / 2 { break }
            }
            return diagnostics.prefix(count / 2).map { diagnostic in
                var json = JSONWriter(.minified)
                DiagnosticPayload(diagnostic, build: build).write(to: &json)
                return String(decoding: json.bytes.dropLast(), as: UTF8.self)
            }
        }
    }
}
