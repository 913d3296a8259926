import HangarAnalysis
import HangarAnswers
import HangarModel

extension TrendAnswer: Presentable {
    /// A table for each release, newest first, with a row for each day.
    package func document(for audience: Audience) -> Document {
        var document = Document(kind: "Trend", title: "Each figure by day and release")
        let days = series.flatMap(\.days).map(\.day)
        if let first = days.min(), let last = days.max() {
            let releases = Format.count(series.count { !$0.days.isEmpty }, "release")
            document.lead.paragraph(
                "\(releases), from \(Format.date(first)) to \(Format.date(last)). A payload is on the day, in UTC, on which its period begins."
            )
        } else {
            document.lead.paragraph(
                series.isEmpty && inputs.filtered > 0 ? "No report matches the filters." : "No report has a date.")
        }
        document.lead.gaps(in: inputs)

        var omitted = 0
        let byOwner = Dictionary(grouping: series.filter { !$0.days.isEmpty }, by: \.release.owner)
        for (owner, own) in byOwner.sorted(by: { $0.key < $1.key }) {
            let shown = own.suffix(audience.limit(brief: 4, page: 60))
            omitted += own.count - shown.count
            let title = Set(series.map(\.release.owner)).count > 1 ? owner.appTitle : "By day"
            document.sections.append(
                Document.Section(title, id: "days-\(document.sections.count + 1)", isSimulated: owner.isSimulated) {
                    page in
                    if audience.extent == .page,
                        let charts = DayCharts(
                            Rollout(own, of: owner), measures: DayCharts.measures(from: .charted), findings: findings)
                    {
                        page.add(.figure(.days(charts)))
                    }
                    for trend in shown.reversed() {
                        page.add(.disclosure(trend.release.title, Page { $0.days(of: trend, for: audience) }))
                    }
                })
        }
        document.sections.append(
            .leftOut { page in
                page.heading("About this trend")
                var sentences =
                    days.isEmpty
                    ? [] : [ReleaseSummary.overviewNote, "Use is the release's share of the day's foreground time."]
                let undated = series.reduce(0) { $0 + $1.undated }
                if undated > 0 {
                    sentences.append(
                        "Left out for having no date: \(Format.count(undated)) of the metric payloads and diagnostics.")
                }
                if omitted > 0 { sentences.append("\(Format.count(omitted, "older release")) not shown.") }
                if !sentences.isEmpty { page.paragraph(sentences.joined(separator: " ")) }
                page.inputs(inputs, for: audience)
                if audience.extent == .brief {
                    page.paragraph("--all shows every release and day, and --format json more figures.")
                }
            })
        return document
    }

    package var json: JSON {
        let entries = series.concurrentMap { trend in
            let days = trend.days.map { point in
                JSON(["date": Format.date(point.day), "useShare": point.useShare]).adding(
                    membersOf: point.figures.figures(of: metrics))
            }
            return trend.release.json.adding(["undated": trend.undated, "days": days])
        }
        return JSON(["schema": JSON.schema, "inputs": inputs, "series": entries])
    }
}

extension Page {
    fileprivate mutating func days(of trend: ReleaseTrend, for audience: Audience) {
        let shown = trend.days.suffix(audience.limit(brief: 14, page: 100))

        table(
            ["Day", "Use"] + ReleaseSummary.overviewTitles + ["Reports"],
            shown.map {
                [Format.date($0.day), $0.useShare.map(Format.percent) ?? "?"] + $0.figures.overview + [
                    $0.figures.eventCount
                ]
            })
        if trend.days.count > shown.count {
            note("\(Format.count(trend.days.count - shown.count, "earlier day")) not shown.")
        }
    }
}
