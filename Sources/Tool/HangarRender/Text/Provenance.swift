import HangarAnalysis
import HangarModel

extension Source {
    /// What its shares are of, and so how far they can be trusted.
    fileprivate var provenance: String {
        switch self {
        case .metrickit:
            "MetricKit's shares are of its diagnostics, which Apple samples, and for hangs only from 1 s. What a thread was doing is inferred from its stack."
        case .system:
            "Shares of the system's reports are of the files that were given, and say nothing of how often. What a thread was doing is inferred from its stack, unless it is called measured."
        case .instruments: "Instruments' shares are of the samples in the recording."
        case .monitor:
            "The monitor's shares are of every hang from 250 ms. What a thread was doing is measured."
        }
    }
}

extension Group {
    /// One kind can come from several sources, which are never added up.
    var sourceNote: String {
        [.system: " (system reports)", .instruments: " (Instruments)", .monitor: " (monitor)"][source] ?? ""
    }
}

extension [GroupSummary] {
    /// A statement for each of their sources.
    var provenance: [String] {
        Source.allCases.filter { source in contains { $0.group.source == source } }.map(\.provenance)
    }
}
