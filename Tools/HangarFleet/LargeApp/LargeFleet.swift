/// The large app's users over 90 days, on 40 models and 8 versions of the system, as they take up its releases.
package struct LargeFleet: Sendable {
    package static let days: Int = 90
    private static let screens: [String] = [
        "Home", "Search", "Product", "Cart", "Checkout", "Orders", "Account", "Settings",
    ]

    package let builds: [Build]
    private let app: LargeApp
    private var cohort = Cohort(deviceCount: .max, seed: 14)

    /// The releases come at even steps.
    package init(_ app: LargeApp, releases: Int) {
        self.app = app
        builds = (0..<releases).map {
            Build(
                version: "3.\($0).0", number: "\(300 + $0)", uuid: SystemLibrary.makeUUID(seed: UInt64($0)), sites: [:])
        }
        cohort.days = 1...28
        cohort.minorVersions = 4
        cohort.models = (0..<40).map {
            DeviceModel(
                identifier: "iPhone\(18 - $0 / 5),\(1 + $0 % 5)", slowness: 0.7 + Double($0) / 25,
                weight: 1 / Double($0 + 3))
        }
    }

    /// Writes one device's payloads, each in Hangar's envelope, and takes them off the numbers that are left to write.
    /// A device has a diagnostic on one day in ten, or on every day if no metric payloads are left.
    package func write(
        device: Int, to json: inout JSONWriter, left: inout (metrics: Int, diagnostics: Int), mayCrash: Bool
    ) {
        var random = SeededRandom(seed: 15, stream: device)
        var own = cohort
        own.firstDay = .start.advanced(by: random.integer(in: -27...Self.days - 1))
        let daysToUpdate = random.wholeLogNormal(median: 2, spread: 1)
        for day in own.days(ofDevice: device) {
            let number = day.day.sinceEpoch - Day.start.sinceEpoch
            guard (0..<Self.days).contains(number) else { continue }
            let place =
                (Double(max(0, number - daysToUpdate)) + (builds.count > Self.days ? random.fraction() : 0))
                / Double(Self.days)
            let build = builds[Int(place * Double(builds.count))]
            let labels = ["screen": random.element(of: Self.screens)]
            if left.metrics > 0 {
                json.envelope(
                    install: "generated-\(device)", labels: labels, around: MetricPayload(day, build: build).write)
                left.metrics -= 1
            }
            guard left.diagnostics > 0, left.metrics == 0 || random.chance(0.1) else { continue }
            let diagnostic = app.diagnostic(on: day, mayCrash: mayCrash, using: &random)
            json.envelope(
                install: "generated-\(device)", labels: labels,
                around: DiagnosticPayload(diagnostic, build: build).write)
            left.diagnostics -= 1
        }
    }
}
