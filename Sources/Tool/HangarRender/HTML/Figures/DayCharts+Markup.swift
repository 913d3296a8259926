import HangarAnalysis
import HangarModel

extension DayCharts {
    private static let releasesInLegend: Int = 6
    private static let daysInTable: Int = 14

    private var axis: DayAxis { DayAxis(days: days) }

    var markup: Markup {
        let named: [Markup] = lines.reversed().prefix(Self.releasesInLegend).map {
            "<span><i class=\"c\(text: String($0.colour))\"></i>\(text: $0.release.name)</span> "
        }
        let older = lines.count - named.count
        let rest: Markup = "<span>and \(text: Format.count(older)) older, in the same colours again</span> "
        let method: Markup =
            "<span>Plain daily means, not adjusted for devices as findings are. A release's days with very few payloads are not drawn.</span>"
        return """
            <div class="days\(" several", if: measures.count > 1)"><p class="note legend">\(named)\(rest, if: older > 0)\(method, if: measures.count > 1)</p>
            \(measures.map(chart))</div>
            """
    }

    private func chart(of measure: CohortTotals.Measure) -> Markup {
        let values = lines.map { line in days.map { value(of: measure, in: line, on: $0) } }
        let most = values.joined().compactMap(\.self).max() ?? 0
        // Long times are written in minutes, so those are what must be round.
        let unit: Double = measure.metric?.unit == .seconds && most > 90 ? 60 : 1
        let top = MetricChart.axisTop(most / unit) * unit
        let paths: [Markup] = zip(lines, values).map { line, values in
            "<path class=\"c\(text: String(line.colour))\" d=\"\(text: path(through: values, top: top))\"/>"
        }
        let columns: [Markup] = days.enumerated().map { place, day in
            let figures = zip(lines, values).reversed().compactMap { line, values in
                values[place].map { "\(line.release.name): \(measure.amount($0))" }
            }
            return "<div title=\"\(text: ([Format.date(day)] + figures).joined(separator: " · "))\"></div>"
        }
        return """
            <figure class="by-day"><figcaption><b>\(text: measure.title.sentenceCased)</b> <small>\(text: measure.unitTitle)</small></figcaption>
            <div class="frame" aria-hidden="true">\(DayAxis.scale(to: top, label: measure.amount))\
            <div class="area">\(findings(about: measure).map(mark))\
            <svg viewBox="0 0 1000 1000" preserveAspectRatio="none">\(paths)</svg><div class="columns">\(columns)</div></div>\
            <div class="scale use"><span>Share of use</span></div><div class="rollout">\(days.map(rollout))</div>\(axis.markup)</div>
            \(Markup.disclosure("Figures", table(of: measure, values: values)))</figure>
            """
    }

    /// A day with no value breaks the line. A point with no neighbour is a line of no length, whose round cap shows.
    private func path(through values: [Double?], top: Double) -> String {
        zip(days, values.indices).compactMap { day, place in
            guard let value = values[place] else { return nil }
            let point = "\(Int(axis.middle(of: day) * 1000)) \(1000 - Int(value / top * 1000))"
            return place > 0 && values[place - 1] != nil ? "L\(point)" : "M\(point)h0"
        }.joined()
    }

    private func mark(_ finding: Finding) -> Markup {
        guard let since = finding.since, since <= days.upperBound else { return "" }
        let start = axis.start(of: since)
        let label = finding.incident?.slice.map { "\(finding.heading) \($0.place)" } ?? finding.heading
        let side: Markup = "\(" late", if: start > 0.7)"
        guard let incident = finding.incident else {
            let tone: Markup = finding.shape.isGoodNews ? "good" : "bad"
            return
                "<div class=\"flag \(tone)\(side)\" style=\"left:\(percent: start)\"><span>\(text: label)</span></div>"
        }
        let end = incident.isOngoing ? 1 : axis.start(of: incident.days.upperBound + 1)
        return
            "<div class=\"span\(side)\" style=\"left:\(percent: start);right:\(percent: 1 - end)\"><span>\(text: label)</span></div>"
    }

    private func rollout(on day: Day) -> Markup {
        let shares = lines.reversed().compactMap { line in line.points[day]?.useShare.map { (line: line, share: $0) } }
            .filter { $0.share >= 0.005 }
        let title = ([Format.date(day)] + shares.map { "\($0.line.release.name): \(Format.percent($0.share))" }).joined(
            separator: " · ")
        let bars: [Markup] = shares.map {
            "<i class=\"c\(text: String($0.line.colour))\" style=\"height:\(percent: $0.share)\"></i>"
        }
        return "<div title=\"\(text: title)\">\(bars)</div>"
    }

    private func table(of measure: CohortTotals.Measure, values: [[Double?]]) -> Markup {
        let newest = Array(zip(lines, values).reversed().prefix(3))
        let rows = days.enumerated().reversed().prefix(Self.daysInTable).map { place, day in
            [Format.date(day)] + newest.map { $1[place].map(measure.amount) ?? "" }
        }
        return .table(["Day"] + newest.map(\.0.release.name), rows)
    }
}

extension CohortTotals.Measure {
    /// What an axis of it counts in.
    fileprivate var unitTitle: String {
        switch metric?.unit {
        case nil: "exits per hour of use"
        case .secondsPerHour: "seconds hung per hour of use"
        case .millisecondsPerSecond: "milliseconds late per second"
        default: metric == .cpuTime || metric == .diskWrites ? "mean per payload" : "mean"
        }
    }
}

extension CauseDetail {
    /// Its reports on each day, as bars.
    var historyMarkup: Markup {
        var counts: [Day: Spread] = [:]
        for spread in spreads[.day] ?? [] { if case .day(let day) = spread.value { counts[day] = spread } }
        guard let last = LastDay.among(counts.mapValues(\.events)),
            let first = counts.keys.filter({ $0 > last - 100 }).min()
        else { return "" }
        // A week before its first report shows that it began.
        let axis = DayAxis(days: first - (last - first < 90 ? 7 : 0)...last)
        let most = axis.days.compactMap { counts[$0]?.events }.max() ?? 0
        let top = 2 * (MetricChart.axisTop(Double(most)) / 2).rounded(.up)
        let bars: [Markup] = axis.days.map { day in
            let share = counts[day].map { ", \(Format.percent($0.share)) of \(cause.group.whole)" } ?? ""
            let events = counts[day]?.events ?? 0
            return
                "<div title=\"\(text: "\(Format.date(day)): \(cause.group.reports(events))\(share)")\"><i class=\"c0\" style=\"height:\(percent: Double(events) / top)\"></i></div>"
        }
        let rows = counts.sorted { $0.key > $1.key }.prefix(14).map {
            [Format.date($0), Format.count($1.events), Format.percent($1.share)]
        }
        return """
            <div class="days"><figure class="by-day"><figcaption><b>History</b> <small>reports a day, which follow use too</small></figcaption>
            <div class="frame" aria-hidden="true">\(DayAxis.scale(to: top) { Format.count(Int($0)) })\
            <div class="area"><div class="columns bars">\(bars)</div></div>\(axis.markup)</div>
            \(Markup.disclosure("Figures", .table(["Day", cause.group.reportsTitle, "Share that day"], rows)))</figure></div>
            """
    }
}
