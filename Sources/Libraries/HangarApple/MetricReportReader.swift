// Untried: type-checked against our own declarations of the SDK, and never run.
#if (os(iOS) || os(macOS)) && (compiler(>=6.4) || HANGAR_CHECK_ALL)
    import Foundation
    import HangarMonitor
    import MetricKit

    /// MetricKit from OS 27.
    @available(iOS 27, macOS 27, *)
    @MainActor enum MetricReportReader {
        /// Reports come only while it lives.
        private static var current: MetricManager?

        static func start(_ manager: MetricManager, savingTo monitor: Monitor) {
            current = manager
            Task { for await report in manager.metricReports { await save(report, to: monitor) } }
            Task { for await report in manager.diagnosticReports { await save(report, to: monitor) } }
        }

        /// Not on the main actor, where encoding a large tree would be a hang.
        private nonisolated static func save(_ report: some Encodable & Sendable, to monitor: Monitor) async {
            do {
                try monitor.save(metricKitReport: report)
            } catch {
                NSLog("Hangar could not encode a MetricKit report: %@", String(describing: error))
            }
        }
    }
#endif
