import HangarModel

/// What a team has said of a cause. Stores keep marks as JSON under these names, so the names never change.
package struct Mark: Codable, Equatable, Sendable {
    package enum Intent: String, Codable, CaseIterable, Sendable { case fixed, ignored, open }

    /// A cause with no name: an address, and those of its callers, innermost first.
    package struct Addresses: Codable, Equatable, Sendable {
        let binary: String
        let build: String
        let offsets: [UInt64]
    }

    /// Where its reports were, for when none is left.
    package struct Place: Codable, Equatable, Sendable {
        let app: String?
        let channel: String
        let source: String
        let binary: String
    }

    /// The cause's id and function when it was marked.
    package let id: String
    package let function: String
    package let intent: Intent
    /// For a fix: a version, which stands for all its builds, or one build such as `2.1.1+211`.
    package let release: String?
    package let note: String?
    package let time: Timestamp
    package var addresses: Addresses?
    package var place: Place?
    /// The newest day and release that there were reports of.
    package var lastDay: Day?
    package var latestRelease: String?
    /// How common the cause was, for when those reports have been pruned.
    package var baseline: Baseline?

    package init(id: String, function: String, intent: Intent, release: String?, note: String?, time: Timestamp) {
        self.id = id
        self.function = function
        self.intent = intent
        self.release = release
        self.note = note
        self.time = time
    }
}

package enum CauseState: String, Sendable {
    case open, fixed, confirmed, returned, ignored
}

extension Mark.Addresses {
    /// Nil for a cause that has a name.
    package init?(of detail: CauseDetail) {
        let label = detail.cause.label
        guard let build = label.unnamedIn else { return nil }
        let lead = "\(label.binary)+0x"
        let titles = ([label.title] + (detail.callers.first?.item ?? [])).prefix { $0.hasPrefix(lead) }
        self.init(
            binary: label.binary, build: build.description,
            offsets: titles.compactMap { UInt64($0.dropFirst(lead.count), radix: 16) })
    }
}

extension SiteTable {
    /// The marks that count, by their causes' present ids. Of several for one cause, the last in the list counts.
    package func current(_ marks: [Mark]) -> [String: Mark] {
        Dictionary(marks.map { (label(at: $0.addresses)?.causeID ?? $0.id, $0) }) { _, later in later }
    }

    /// With symbols, an address in a package or in generated code leaves the blame to its caller.
    private func label(at addresses: Mark.Addresses?) -> Label? {
        guard let addresses, let build = BuildID(hex: addresses.build.utf8) else { return nil }
        let images = images(for: [Binary(name: addresses.binary, id: build)])
        guard images[0].hasSymbols else { return nil }
        let frames = addresses.offsets.map { Frame(binary: 0, offset: $0) }
        let innermostFirst = sites(for: frames, in: images, names: []).flatMap { labels(at: $0).reversed() }
        return innermostFirst.first { $0.role == .app } ?? innermostFirst.first { $0.role.canBeCause }
    }
}
