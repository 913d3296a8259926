import HangarAnalysis
import HangarModel

extension Summary {
    /// The processes that are known only from jetsam reports, where they are too many for a section each.
    /// One such report can list sixty.
    var jetsamVictims: Set<Release> {
        let described =
            releases.filter { $0.release != $0.release.owner || $0.hasMetrics }.map(\.release.owner)
            + groups.filter { $0.group.source != .system || ![.memory, .kill].contains($0.group.kind) }
            .map(\.group.owner)
        let victims = Set(groups.map(\.group.owner)).subtracting(described)
        return victims.count > 3 ? victims : []
    }

    /// Their groups. A process that passed its own limit comes first, since only it is known to be at fault.
    func groups(ofVictims victims: Set<Release>) -> [GroupSummary] {
        let key: (GroupSummary) -> (Int, Int, Group) = { ($0.passedOwnLimit ? 0 : 1, -$0.events, $0.group) }
        return groups.filter { victims.contains($0.group.owner) }.sorted { key($0) < key($1) }
    }
}

extension GroupSummary {
    fileprivate var passedOwnLimit: Bool { exitReasons.contains(.memoryLimit) }
}

extension [GroupSummary] {
    /// What a report leads with where these victims are all that it has.
    var victimsAnswer: String {
        let count = Format.count(Set(map(\.group.owner)).count)
        let atFault = filter(\.passedOwnLimit).map(\.group.owner.appTitle)
        let names = atFault.isEmpty ? "none" : Format.list(atFault, limit: 3)
        return "Jetsam killed \(count) processes. For passing a memory limit of its own, it killed \(names)."
    }
}

extension Page {
    mutating func victims(_ groups: [GroupSummary], showsAll: Bool) {
        guard !groups.isEmpty else { return }
        heading("Processes that jetsam killed")
        let shown = groups.prefix(showsAll ? .max : 20)
        entries(
            shown.map {
                Entry(
                    lead: Format.count($0.events),
                    title: "\($0.group.owner.appTitle): \(Format.list($0.unattributedParts.map(\.item)))",
                    isSentence: true)
            })
        if groups.count > shown.count { paragraph("And \(Format.count(groups.count - shown.count)) more.") }
    }
}
