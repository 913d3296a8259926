package enum SettingName: String, Sendable {
    /// The keys for install ids. The first is used for new payloads, and the others came with migrations.
    case installKey
    /// Whose code is whose, for the causes that the store works out ahead of time. The last one counts.
    case ownership
    /// The naming under which all events were last given their causes. The last one counts.
    case naming
    /// How far an upgrade has come. The last one counts.
    case upgrade
    /// A finding that a webhook has been told of.
    case sentAlert
    /// A collector's word that it is about to call a webhook, or has finished. Its rank is the time in nanoseconds.
    case alertTurn

    /// Apple's figures for an app, as one payload gave them.
    case published

    /// What the team has said of a cause. The last for each cause counts.
    case mark
    /// The commit that a build or a release was made from.
    case commit

    /// Those that users made or that cannot be made again, and so go with the reports wherever those are copied.
    package static let lasting: [SettingName] = [.sentAlert, .mark, .commit]

    /// Whether all of them count, and not only the last.
    var isList: Bool { (Self.lasting + [.installKey, .alertTurn, .published]).contains(self) }

    /// How far below a new one's rank an old one may be removed. Nil where they all stay.
    /// A turn lapses within a minute, so a store in a folder keeps it for only a day. ClickHouse keeps it for good.
    var ranksKept: Int64? { self == .alertTurn ? 86_400 * 1_000_000_000 : nil }
}

/// Settings are added and never changed, so that writers need not agree. Of several with one name, the rank decides.
package struct Setting: Equatable, Sendable {
    package let rank: Int64
    package let value: [UInt8]

    package init(rank: Int64, value: [UInt8]) {
        self.rank = rank
        self.value = value
    }
}
