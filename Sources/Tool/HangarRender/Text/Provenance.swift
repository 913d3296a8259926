import HangarAnalysis
import HangarAnswers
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
        case .profiler: "A profiler's shares are of the samples in its file."
        case .monitor:
            "The monitor's shares are of every hang from 250 ms. What a thread was doing is measured."
        case .sentry:
            "Sentry's shares are of the events that its SDK sent. A hang has one stack, taken at one moment, and a length that is estimated or only the least."
        case .sentryMetricKit:
            "MetricKit's shares by way of Sentry are of the diagnostics that Apple samples. Where the SDK sent only the commonest stack, that has all of an event's weight."
        case .kscrash: "KSCrash's shares are of the reports that were given. A hang has one stack, taken at one moment."
        case .crashlytics:
            "Shares of Crashlytics' exports are of the files that were given, and say nothing of how often."
        case .appStoreConnect:
            "App Store Connect's shares are Apple's weights of its signatures, spread over their logs, and every build counts alike. Its crashes are those that testers sent."
        case .appStoreConnectLogs:
            "App Store Connect's logs are a capped sample of each signature, so without the signatures their shares do not say what matters most. hangar pull saves both."
        }
    }

    var title: String {
        switch self {
        case .metrickit: "MetricKit"
        case .system: "system reports"
        case .instruments: "Instruments"
        case .monitor: "monitor"
        case .profiler: "profiler"
        case .sentry: "Sentry"
        case .sentryMetricKit: "MetricKit by way of Sentry"
        case .kscrash: "KSCrash"
        case .crashlytics: "Crashlytics"
        case .appStoreConnect: "App Store Connect"
        case .appStoreConnectLogs: "App Store Connect's logs"
        }
    }

    /// What tells it in JSON from the other source of its name.
    var part: String? { [.sentryMetricKit: "metrickit", .appStoreConnectLogs: "logs"][self] }
}

extension Group {
    /// One kind can come from several sources, which are never added up.
    var sourceNote: String { source == .metrickit ? "" : " (\(source.title))" }

    /// Whether its weight is an amount that says more than the number of its events.
    var hasAmounts: Bool { unit != .events && unit != .share }

    /// What its source calls one of its events.
    private var reportNoun: String {
        guard !isCounted else { return "report" }
        return unit == .share ? "signature" : "log"
    }

    /// Heads a column that counts its events.
    var reportsTitle: String { reportNoun.sentenceCased + "s" }

    /// `3 reports`, or `3 signatures`.
    func reports(_ count: Int) -> String { Format.count(count, reportNoun) }

    /// `3 hangs`, or `3 signatures of hangs`.
    func counted(_ count: Int) -> String { isCounted ? kind.counted(count) : "\(reports(count)) of \(kind.plural)" }

    /// What a share of it is a share of.
    var whole: String { kind.whole(in: unit) }
}

extension [GroupSummary] {
    /// A statement for each of their sources.
    var provenance: [String] {
        Source.allCases.filter { source in contains { $0.group.source == source } }.map(\.provenance)
    }
}

extension ReportAnswer {
    private var sources: [Source] {
        Source.allCases.filter { summary.sources.contains($0) || $0 == .appStoreConnect && !published.isEmpty }
    }

    var sourceNames: [String] { sources.map(\.name).reduce(into: []) { if !$0.contains($1) { $0.append($1) } } }

    /// Which sources it used. MetricKit alone goes without saying.
    var sourcesSentence: String? {
        guard !sources.isEmpty, sources != [.metrickit] else { return nil }
        let names = Format.list(sources.map(\.title), limit: Source.allCases.count)
        guard sources.count > 1 else { return "Source: \(names)." }
        return "Sources: \(names). One event can be in several, so they are never added up."
    }
}
