/// How a build reached the device.
package enum Channel: String, CaseIterable, Sendable {
    /// The fleet: every build that its report does not mark as a test build, whatever store or server it runs from.
    case appStore
    case testFlight
    /// Run from Xcode, or in the Simulator.
    case development

    /// What marks a test build wherever it is named. The fleet goes without saying.
    package var note: String {
        switch self {
        case .appStore: ""
        case .testFlight: " (TestFlight)"
        case .development: " (development)"
        }
    }
}

/// One build of one app, in one channel.
package struct Release: Hashable, Sendable {
    /// The bundle id, which MetricKit left out before iOS 15.
    package var app: String?
    package var version: String?
    package var build: String?
    /// Xcode's test data, which counts as a release of its own so that it never mixes with real data.
    package var isSimulated: Bool
    package var channel: Channel

    package init(
        app: String? = nil, version: String? = nil, build: String? = nil, isSimulated: Bool = false,
        channel: Channel = .appStore
    ) {
        self.app = app
        self.version = version
        self.build = build
        self.isSimulated = isSimulated
        self.channel = channel
    }

    /// As `--release` takes it: `2.1.0+210`.
    package var name: String { (version ?? "unknown") + (build.map { "+\($0)" } ?? "") }

    /// The app in this channel, with no version. Figures are added up within one owner, and never across owners.
    package var owner: Release { Release(app: app, isSimulated: isSimulated, channel: channel) }

    /// Whether its reports come from the people who use the app, and not from testers, developers or Xcode.
    package var isFleet: Bool { !isSimulated && channel == .appStore }
}

extension Release: Comparable {
    /// A fixed order for listing: real before simulated, by app, the fleet before test builds, then by name.
    /// It does not say which release is newer. `ReleaseOrder` does.
    package static func < (left: Release, right: Release) -> Bool {
        if left.isSimulated != right.isSimulated { return right.isSimulated }
        if left.app != right.app {
            guard let leftApp = left.app else { return false }
            return right.app.map { leftApp < $0 } ?? true
        }
        if left.channel != right.channel {
            return Channel.allCases.first { $0 == left.channel || $0 == right.channel } == left.channel
        }
        if left.version != right.version { return isName(left.version, before: right.version) }
        return isName(left.build, before: right.build)
    }

    /// Compares the numbers in two names, so that 2.9 comes before 2.10. A missing name comes first.
    static func isName(_ left: String?, before right: String?) -> Bool {
        guard let left, let right else { return right != nil }
        let leftNumbers = numbers(in: left)
        let rightNumbers = numbers(in: right)
        return leftNumbers == rightNumbers ? left < right : leftNumbers.lexicographicallyPrecedes(rightNumbers)
    }

    private static func numbers(in name: String) -> [UInt64] {
        name.split { !$0.isNumber }.map { UInt64($0) ?? .max }
    }
}
