import HangarAnalysis
import HangarModel

extension Page {
    /// One row a release, newest first.
    mutating func overview(_ releases: [ReleaseSummary], limit: Int) {
        guard releases.count > 1 else { return }
        let shown = releases.suffix(limit)
        table(
            ["Release"] + ReleaseSummary.overviewTitles + ["Kills/h"],
            shown.reversed().map { [$0.release.name] + $0.overview + [$0.killRate.map(Format.number) ?? "?"] })
        let older =
            releases.count > shown.count ? " \(Format.count(releases.count - shown.count)) older not shown." : ""
        note(ReleaseSummary.overviewNote + " Kills are those on screen." + older)
    }

    mutating func metrics(_ entry: ReleaseSummary, showsAll: Bool) {
        table(
            ["Metric", "Median", "90th", "Mean", "Apple's rating"],
            Metric.all(from: showsAll ? .full : .listed).compactMap { metric in
                guard let value = entry.metrics[metric] else {
                    return metric == .hangRate ? [metric.title, "unknown", "", "", ""] : nil
                }
                let ratings = [value.p50, value.p90].compactMap(metric.rating)
                let rating = Set(ratings).count == 2 ? "\(ratings[0]), 90th \(ratings[1])" : ratings.first ?? ""
                return [metric.title] + [value.p50, value.p90, value.mean].map { Format.amount($0, metric.unit) } + [
                    rating
                ]
            })
        exits(entry)
        let hasHitches = entry.signposts.contains { $0.hitchRate != nil }
        table(
            ["Signpost", "Count", "Median", "90th"] + (hasHitches ? ["Hitch rate"] : []),
            entry.signposts.prefix(showsAll ? .max : 10).map { signpost in
                ["\(signpost.category): \(signpost.name)", Format.count(signpost.count)]
                    + [signpost.duration?.p50, signpost.duration?.p90].map {
                        $0.map { Format.amount($0, .seconds) } ?? ""
                    }
                    + (hasHitches
                        ? [signpost.hitchRate.map { Format.amount($0.mean, .millisecondsPerSecond) } ?? ""] : [])
            })
        if !showsAll, entry.signposts.count > 10 {
            paragraph("And \(Format.count(entry.signposts.count - 10)) more signposts.")
        }
        for warning in entry.warnings { paragraph("Warning: \(warning)") }
        if entry.payloadsSpanningVersions > 0 {
            paragraph(
                "\(Format.count(entry.payloadsSpanningVersions)) of these payloads also cover time in an earlier version."
            )
        }
    }

    private mutating func exits(_ entry: ReleaseSummary) {
        guard !entry.exits.isEmpty else { return paragraph("Exits are unknown: these payloads do not count them.") }
        let rows: [[String]] = ExitReason.allCases.compactMap { reason in
            let found: [ReleaseSummary.Exit?] = Visibility.allCases.map {
                entry.exits[$0]?.first { $0.reason == reason }
            }
            guard found.contains(where: { $0 != nil }) else { return nil }
            return [reason.title.sentenceCased]
                + zip(Visibility.allCases, found).flatMap { side, exit in
                    [
                        entry.exits[side] == nil ? "?" : Format.count(exit?.count ?? 0),
                        exit?.perForegroundHour.map(Format.number) ?? "",
                    ]
                }
        }
        table(["Exit", "Foreground", "per hour", "Background", "per hour"], rows)
        if rows.isEmpty { paragraph("No exits were counted.") }
    }
}

extension ReleaseSummary {
    static let overviewTitles: [String] = ["Payloads", "Hangs s/h", "Scroll ms/s", "Launch", "Crashes/h"]
    static let overviewNote: String =
        "Plain means; /h is per hour of use."

    /// The system's kills of the app on screen, for each foreground hour.
    var killRate: Double? { exitRate { $0 == .foreground && Termination(statedReason: $1).kind != .crash } }

    /// One figure for each of `overviewTitles`.
    var overview: [String] {
        let mean: (Metric) -> String = { metrics[$0].map { Format.number($0.mean) } ?? "?" }
        let crashRate = rate(of: .exits(.crash))
        let launch = metrics[.launchTime].map { Format.amount($0.mean, .seconds) } ?? "?"
        return [
            Format.count(payloads), mean(.hangRate), mean(.scrollHitchRate), launch,
            crashRate.map(Format.number) ?? "?",
        ]
    }

    var eventCount: String { Format.count(events.values.reduce(0, +)) }

    var heading: String {
        let title = "\(release.title): \(Format.count(payloads, "payload"))"
        guard let hours = foregroundHours else { return title }
        let use = hours < 1 ? Format.amount(hours * 3600, .seconds) : "\(Format.number(hours)) h"
        return "\(title), \(use) of use"
    }
}
