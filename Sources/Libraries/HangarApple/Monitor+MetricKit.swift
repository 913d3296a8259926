// Untried: type-checked against our own declarations of the SDK, and never run.
#if os(iOS) || os(macOS)
    import Foundation
    import HangarMonitor
    import MetricKit

    extension Monitor {
        @MainActor private static var collectsMetricKit: Bool = false

        /// Saves MetricKit's payloads in this monitor's folder from now on. Only a process's first call counts.
        ///
        /// On OS 27, an app that iterates a `MetricManager` of its own would share the reports with this one, each
        /// getting some. It can pass its manager to `collectMetricKit(from:)`, or each report to `save(metricKitReport:)`.
        @MainActor public func collectMetricKit() {
            guard !Self.collectsMetricKit else { return }
            Self.collectsMetricKit = true
            // Swift 6.4 comes with the first SDK that has `MetricManager`. The flag has older compilers check this too.
            #if compiler(>=6.4) || HANGAR_CHECK_ALL
                if #available(iOS 27, macOS 27, *) {
                    MetricReportReader.start(MetricManager(), savingTo: self)
                    return
                }
            #endif
            MetricPayloadSubscriber.start(savingTo: self)
        }

        #if compiler(>=6.4) || HANGAR_CHECK_ALL
            /// Takes the reports of the app's own manager, such as one that was made with state-reporting domains.
            @available(iOS 27, macOS 27, *)
            @MainActor public func collectMetricKit(from manager: MetricManager) {
                guard !Self.collectsMetricKit else { return }
                Self.collectsMetricKit = true
                MetricReportReader.start(manager, savingTo: self)
            }
        #endif

        /// Saves a `MetricReport` or `DiagnosticReport` that the app has taken from its manager itself.
        public func save(metricKitReport report: some Encodable) throws {
            saveFromMetricKit(try JSONEncoder().encode(report))
        }

        func saveFromMetricKit(_ json: Data) { save(json, prefix: "metrickit") }
    }
#endif
