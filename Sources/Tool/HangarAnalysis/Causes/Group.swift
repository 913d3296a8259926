import HangarModel

/// Events that can be added up: a share is always of one kind, within one app, channel and source.
package struct Group: Hashable, Comparable, Sendable {
    package let kind: Kind
    package let owner: Release
    package let source: Source

    /// A comparison joins the channels, so that it can hold a test build against the fleet.
    package init(_ kind: Kind, in context: Context, joiningChannels: Bool = false) {
        var owner = context.release.owner
        if joiningChannels { owner.channel = .appStore }
        self.owner = owner
        self.kind = kind
        source = context.source
    }

    package var app: String? { owner.app }
    package var unit: Unit { source.unit(of: kind) }
    /// Whether the number of its events says how often they happened.
    package var isCounted: Bool { source.counts(kind) }
    package var isSimulated: Bool { owner.isSimulated }

    package static func < (left: Group, right: Group) -> Bool {
        (left.kind, left.owner, left.source.rawValue) < (right.kind, right.owner, right.source.rawValue)
    }
}
