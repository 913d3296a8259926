import Foundation

// As much of MetricKit as the manual's `PayloadSaver` uses.

nonisolated protocol MXMetricManagerSubscriber {}

nonisolated class MXMetricPayload {
    func jsonRepresentation() -> Data { Data() }
}

nonisolated class MXDiagnosticPayload {
    func jsonRepresentation() -> Data { Data() }
}

nonisolated final class MXMetricManager: Sendable {
    static let shared = MXMetricManager()

    func add(_ subscriber: any MXMetricManagerSubscriber) {}
}

/// This compiles only if the saver can be called from any thread.
nonisolated func deliver(to saver: PayloadSaver) {
    saver.didReceive([MXMetricPayload()])
    saver.didReceive([MXDiagnosticPayload()])
}
