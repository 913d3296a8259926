/// Which reports to look at. A report must match one pattern of each dimension that has any.
package struct Filter: Equatable, Sendable {
    package private(set) var patterns: [ReportDimension: [String]] = [:]
    /// Releases that pass whatever the patterns: those of `keepingOnly`, or those that `latest` and `previous` stand for.
    private var chosenReleases: Set<Release> = []
    /// A payload passes if its period overlaps the time from `since` to `until`. With either set, what has no date fails.
    package var since: Timestamp?
    /// The first moment left out.
    package var until: Timestamp?

    package init(_ patterns: [ReportDimension: [String]] = [:]) {
        self.patterns = patterns.filter { !$0.value.isEmpty }
    }

    package subscript(dimension: ReportDimension) -> [String] {
        get { patterns[dimension] ?? [] }
        set { patterns[dimension] = newValue.isEmpty ? nil : newValue }
    }

    /// The dimensions of the scope `attribute` that it has patterns for, by name.
    package var attributes: [ReportDimension] {
        patterns.keys.filter { $0.scope == .attribute }.sorted { $0.name < $1.name }
    }

    /// The copies of a diagnostic can differ in their labels, and one copy must count whichever labels are asked for.
    /// So copies are chosen among the events that pass this.
    package var withoutLabels: Filter {
        var filter = self
        filter.patterns = patterns.filter { $0.key.labelKey == nil }
        return filter
    }

    package var hasDates: Bool { since != nil || until != nil }

    /// Whether it asks for `latest` or `previous`, which only the history of all releases gives a meaning.
    package var hasAliases: Bool { self[.release].contains { ReleaseAlias(named: $0) != nil } }

    package mutating func resolveAliases(in history: ReleaseHistory) {
        let aliases = self[.release].compactMap(ReleaseAlias.init(named:))
        chosenReleases = Set(aliases.flatMap { history.releases(called: $0, within: self) })
    }

    /// The same filter for exactly these releases, in place of any that it named.
    package func keepingOnly(_ releases: some Sequence<Release>) -> Filter {
        var filter = self
        filter.patterns[.release] = []
        filter.chosenReleases = Set(releases)
        return filter
    }

    package func admits(_ context: Context, by dimension: ReportDimension) -> Bool {
        guard let patterns = patterns[dimension] else { return true }
        if dimension == .release, chosenReleases.contains(context.release) { return true }
        return patterns.contains { dimension.admits(context, pattern: $0) }
    }

    package func admits(_ context: Context) -> Bool {
        admits(account: context) && attributes.allSatisfy { admits(context, by: $0) }
    }

    /// Goes by the source and the release alone.
    package func admits(account: Context) -> Bool {
        patterns.keys.allSatisfy { $0.scope != .account || admits(account, by: $0) }
    }

    /// Whether it takes this release from any source.
    package func admits(_ release: Release) -> Bool {
        Source.allCases.contains { admits(account: Context(source: $0, release: release)) }
    }

    /// `lastDate` is the period's last second, where it has more than one.
    package func admits(date: Timestamp?, lastDate: Timestamp? = nil) -> Bool {
        guard let date else { return !hasDates }
        return (lastDate ?? date) >= (since ?? .min) && date < (until ?? .max)
    }

    package func admits(_ kind: Kind) -> Bool { patterns[.kind]?.contains(kind.rawValue) ?? true }
}
