import HangarRender

/// The commands that are one of `View.all`, and so need only their help.
extension Command {
    private init(_ name: String, _ view: View, summary: String, details: String, examples: [String]) {
        self.init(
            name: name, operands: (view.operands.map { $0.uppercased() } + ["[PATH...]"]).joined(separator: " "),
            summary: summary, details: details,
            options: Option.reading(view.parameters, format: .formatWithPages) + (view == .cause ? [.repo] : []),
            examples: examples,
            run: { try Reading.run(view, $0) })
    }

    static let status = Command(
        "status", .status, summary: "What changed, worst first.",
        details:
            "It holds the latest release against the one before, and looks through the last six weeks for incidents. "
            + "It speaks as of --until, or else of the newest reports. It exits with 1 on a regression in the latest release. "
            + "With no path, it reads the store.",
        examples: [
            "hangar status payloads/ --symbols dSYMs/", "hangar status --until 2026-10-05 --format json",
            "hangar status --format html -o status.html",
        ])

    static let report = Command(
        "report", .report, summary: "Rates, exits and ranked causes.",
        details:
            "A path is a report from MetricKit or the monitor, JSON Lines, a gzip, zip or tar file, a folder of those, or - for "
            + "standard input. With none, it reads the store. Filters repeat, and take * and ? in names. "
            + "A budget is held against the newest release that the filters leave. It exits with 1 if one is broken, "
            + "and with 3 if one cannot be checked.",
        examples: [
            "hangar report payloads/ --symbols dSYMs/",
            "hangar report payloads.zip --release 2.1.0 --kind hang --format json",
            "hangar report payloads/ --symbols Shop.xcarchive --not-mine 'Firebase*'",
            "hangar report --since 7d --by label:screen",
            "hangar report --since 30d --format html -o report.html",
        ])

    static let cause = Command(
        "cause", .cause, summary: "One cause: callers, lines, releases, devices and advice.",
        details: "The id is in hangar report's output; its first 6 digits or more will do. Give the same --symbols, "
            + "--mine and --not-mine as there, since they decide the names from which ids are made.",
        examples: [
            "hangar cause c41f09aa7be05d13 payloads/ --symbols dSYMs/", "hangar cause c41f09 --by day",
            "hangar cause c41f09 --repo . --format markdown",
        ])

    static let marks = Command(
        "marks", .marks, summary: "The marked causes, and whether each fix worked.",
        details:
            "A fix that is not confirmed yet says how much more use it needs. Marks are kept in the store, so beside paths give --store.",
        examples: ["hangar marks", "hangar marks --format json"])

    static let compare = Command(
        "compare", .comparison, summary: "Is the candidate release worse, and why.",
        details:
            "A release is 2.1.0 (all its builds), 2.1.0+210, latest or previous. Rates are compared for the same mix "
            + "of devices and systems. It exits with 1 if the verdict is worse or a budget is broken, and with 3 if "
            + "either could not be checked. With no path, it reads the store.",
        examples: [
            "hangar compare 2.0.0 2.1.0 payloads/ --symbols dSYMs/",
            "hangar compare previous latest --budget hangRate.p90=20 --format markdown",
            "hangar compare 2.0.0 2.1.0 --tolerance 5% --format html -o comparison.html",
        ])

    static let trend = Command(
        "trend", .trend, summary: "Each figure by day and release.",
        details: "A payload is on the day, in UTC, on which its period begins. Use is a release's share of that day's "
            + "foreground time, and so shows its rollout. It needs no symbols. With no path, it reads the store.",
        examples: ["hangar trend --since 30d", "hangar trend payloads/ --device 'iPad*' --format json"])
}
