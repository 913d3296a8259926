/// What wrote a report. One hang or exit can arrive from two sources, so their figures are never added.
///
/// Where several have a figure, the first in this order gives it.
package enum Source: String, CaseIterable, Sendable {
    case metrickit, system, instruments, monitor
    /// MetricKit's diagnostics, as Sentry's SDK passes them on. The SDK may have seen the same hang or crash itself.
    case sentryMetricKit
    case sentry, kscrash, crashlytics, appStoreConnect
    /// App Store Connect's logs, saved without the signatures that say how much each matters.
    case appStoreConnectLogs
    /// `hangar record`, or another profiler.
    case profiler

    /// The way by which its reports came, as users know it. Two sources share a name where one way brings two kinds of weight.
    package var name: String {
        switch self {
        case .sentryMetricKit: Source.sentry.rawValue
        case .appStoreConnectLogs: Source.appStoreConnect.rawValue
        default: rawValue
        }
    }

    /// Whether its trees are MetricKit's, which Apple samples.
    package var hasMetricKitTrees: Bool { self == .metrickit || self == .sentryMetricKit }

    /// What its events of a kind weigh in.
    package func unit(of kind: Kind) -> Unit {
        switch (self, kind) {
        case (.appStoreConnect, .hang), (.appStoreConnect, .launch), (.appStoreConnect, .diskWrite): .share
        case (.appStoreConnectLogs, .hang), (.appStoreConnectLogs, .launch): .samples
        default: kind.unit
        }
    }

    /// Whether the number of its events of a kind says how often that happened. Apple's signatures and their logs do not.
    package func counts(_ kind: Kind) -> Bool { self != .appStoreConnectLogs && unit(of: kind) != .share }
}
