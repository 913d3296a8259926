import HangarAnalysis
import HangarModel

/// One app's part of the report: its charts, causes, exits and releases.
struct AppSections {
    let owner: Release
    /// Those with metric payloads, oldest first.
    let releases: [ReleaseSummary]
    let causes: [Markup]

    /// For the only app on a page.
    var sections: [HTMLDocument.Section] {
        parts.map {
            HTMLDocument.Section(id: $0.title.lowercased(), title: $0.title, body: $0.body)
        }
    }

    /// For one app among several, or for simulated data.
    func section(id: String) -> HTMLDocument.Section {
        let bodies: [Markup] = parts.map { "\("<h3>\(text: $0.title)</h3>", if: $0.title != "Causes")\($0.body)" }
        return HTMLDocument.Section(
            id: id, title: owner.appTitle, body: "\(Markup.simulatedNotice(owner))\(bodies)",
            isSimulated: owner.isSimulated)
    }

    private var parts: [(title: String, body: Markup)] {
        let causes: [(title: String, body: Markup)] = self.causes.isEmpty ? [] : [("Causes", "\(self.causes)")]
        guard let newest = releases.representative.last else { return causes }
        let shown: [ReleaseSummary] = releases.suffix(PageLimits.releases)
        let cut: Markup = .note("\(Format.count(releases.count - shown.count, "older release")) not shown.")
        let older: Markup = "\(cut, if: releases.count > shown.count)"
        return [("Metrics", "\(Markup.charts(shown))\(older)")] + causes + [
            ("Exits", ExitTables(newest: newest, previous: releases.representative.dropLast().last).markup),
            ("Releases", "\(Self.tables(shown))\(older)"),
        ]
    }

    private static func tables(_ releases: [ReleaseSummary]) -> Markup {
        let overview: Markup = Page { $0.overview(releases, showsAll: true) }.markup
        let each: [Markup] = releases.reversed().map { entry in
            .disclosure(entry.heading, Page { $0.metrics(entry, showsAll: releases.count <= 10) }.markup)
        }
        return "<div class=\"prose\">\(overview)\(each)</div>"
    }
}
