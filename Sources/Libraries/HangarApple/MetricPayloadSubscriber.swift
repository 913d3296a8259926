// Untried: type-checked against our own declarations of the SDK, and never run.
#if os(iOS) || os(macOS)
    import Foundation
    import HangarMonitor
    import MetricKit

    /// MetricKit before OS 27. It calls from a queue of its own, so this is not on the main actor.
    final class MetricPayloadSubscriber: NSObject, MXMetricManagerSubscriber {
        /// The manager does not promise to keep its subscribers.
        @MainActor private static var current: MetricPayloadSubscriber?

        private let monitor: Monitor

        private init(monitor: Monitor) {
            self.monitor = monitor
        }

        @MainActor static func start(savingTo monitor: Monitor) {
            let subscriber = MetricPayloadSubscriber(monitor: monitor)
            current = subscriber
            MXMetricManager.shared.add(subscriber)
        }

        // Before the SDK of macOS 26, which comes with Swift 6.2, a Mac has only diagnostics.
        #if os(iOS) || compiler(>=6.2)
            func didReceive(_ payloads: [MXMetricPayload]) {
                for payload in payloads { monitor.saveFromMetricKit(payload.jsonRepresentation()) }
            }
        #endif

        func didReceive(_ payloads: [MXDiagnosticPayload]) {
            for payload in payloads { monitor.saveFromMetricKit(payload.jsonRepresentation()) }
        }
    }
#endif
