import HangarAnalysis
import HangarAnswers
import HangarModel

extension Page {
    /// A table of one app's slices, and the top cause in each.
    mutating func slices(_ all: [ReportSlice], by slicing: Slicing, of owner: Release?, for audience: Audience) {
        guard !all.isEmpty else { return }
        let dimension = slicing.dimension
        let shown = all.shown(by: dimension, limit: audience.limit(brief: 20, page: 100), value: \.value)
        heading(
            "By \(dimension.labelKey.map { "the label \($0)" } ?? dimension.name)\(owner.map { " of \($0.appTitle)" } ?? "")"
        )
        table(
            [dimension.title] + ReleaseSummary.overviewTitles + ["Reports"],
            shown.map { [$0.value.title(in: dimension)] + $0.figures.overview + [$0.figures.eventCount] })

        var notes = [ReleaseSummary.overviewNote]
        if dimension != .release {
            notes.append("A slice has all releases together, so its mix of them differs from the others'.")
        }
        let hasStates = shown.flatMap(\.figures.caveats).contains { if case .states = $0 { true } else { false } }
        if hasStates { notes.append("For a state of an OS 27 report, the hours are those spent in the state.") }
        if all.count > shown.count { notes.append("\(Format.count(all.count - shown.count)) more not shown.") }
        note((notes + [slicing.foldingNote].compactMap(\.self)).joined(separator: " "))

        let tops = shown.compactMap { slice -> Entry? in
            guard let group = slice.groups.first(where: { !$0.causes.isEmpty && $0.weight > 0 }),
                let top = group.causes.first
            else { return nil }
            let facts =
                "Of \(group.group.whole), in \(Format.count(top.events)) of \(group.group.reports(group.events)), id \(top.id)"
            return Entry(
                lead: Format.percent(top.share), title: "\(slice.value.title(in: dimension)): \(top.label.title)",
                details: [facts])
        }
        if !tops.isEmpty { add(.cards([("The top cause in each", .entries(tops))])) }
    }
}

extension Array {
    /// Days and releases come oldest first, and are shown newest first. Other values come largest first.
    /// What is folded or unknown can be the largest of all, and so is never cut.
    func shown(by dimension: ReportDimension, limit: Int, value: (Element) -> SliceValue) -> [Element] {
        let remainders = [SliceValue.unknown, .text(Grouping.otherValues)]
        let named = filter { !remainders.contains(value($0)) }
        let ordered = dimension == .day || dimension == .release ? named.reversed() : named
        return ordered.prefix(limit) + filter { remainders.contains(value($0)) }
    }
}

extension Slicing {
    var foldingNote: String? {
        guard foldedValues > 0 else { return nil }
        return
            "Only the \(Grouping.valueLimit) commonest values are kept apart. The other \(Format.count(foldedValues)) are added together as \(Grouping.otherValues)."
    }
}

extension SliceValue {
    /// Nil for the reports that lack the dimension.
    var name: String? {
        switch self {
        case .day(let day): Format.date(day)
        case .release(let release): release.name
        case .text(let text): text
        case .unknown: nil
        }
    }

    func title(in dimension: ReportDimension) -> String {
        let lack = dimension.labelKey == nil ? "unknown" : "(none)"
        if dimension == .device, let name { return DeviceName.title(of: name) }
        return name == lack ? "\"\(lack)\"" : name ?? lack
    }
}
