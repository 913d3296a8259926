import HangarAnalysis

/// One finding of a status, as every layout words it.
struct FindingCard {
    let finding: Finding
    let title: String
    let details: [String]
    let nextStep: String?
    /// Its figure by day, for a browser.
    var chart: DayCharts?

    /// A brief card has only its title.
    init(_ finding: Finding, namesApp: Bool, isBrief: Bool, for audience: Audience) {
        self.finding = finding
        title = finding.title + (namesApp ? " (\(finding.owner.appTitle))" : "")
        details = isBrief ? [] : [finding.evidence, finding.blame].compactMap(\.self)
        nextStep = isBrief ? nil : finding.nextStep(namesCommands: !audience.isOnCollector)
    }

    func entry(number: Int) -> Page.Entry {
        Page.Entry(
            lead: "\(number).", title: "\(finding.heading): \(title)",
            details: details + [nextStep.map { "Next: \($0)" }].compactMap(\.self), isStressed: true, isSentence: true)
    }
}

extension Finding {
    /// The pages that tell more, the most useful first.
    var links: [Page.Link] {
        var items: [String: [String]] = owner.app.map { ["app": [$0]] } ?? [:]
        if !owner.isFleet { items["channel"] = [owner.channel.rawValue] }
        if let slice = incident?.slice { items[slice.dimension.name] = [slice.value] }
        var links = suspects.map { Page.Link(title: $0.cause.label.title, view: .cause, id: $0.cause.id, items: items) }
        if let releases {
            let sides = ["base": [releases.base.name], "candidate": [releases.candidate.name]]
            links.append(
                Page.Link(title: "Compare the releases", view: .comparison, items: items.merging(sides) { $1 }))
        }
        return links + [Page.Link(title: "All figures by day", view: .trend, items: items)]
    }
}
