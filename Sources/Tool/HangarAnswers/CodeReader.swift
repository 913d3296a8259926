import HangarAnalysis
import HangarModel
import HangarPipeline
import HangarRepository

/// Works out what to ask a repository about a cause. No filter applies, since it would hide the releases that had it before.
struct CodeReader {
    private static let mostChains: Int = 3

    let reader: MarkReader

    /// Nil for a cause that is in no named release.
    func question(about shown: CauseDetail) throws -> CodeQuery? {
        guard let history = try reader.fleet().history(of: shown), let detail = history.detail else { return nil }
        let title = detail.cause.label.title
        func function(in release: Release, of detail: CauseDetail) -> CodeQuery.Function {
            let own = detail.lines.first { $0.item.releases.contains(release) }?.item.line
            return CodeQuery.Function(title: title, file: own?.file ?? detail.cause.line?.file, line: own?.line)
        }
        let withLines = Set(shown.lines.flatMap(\.item.releases))
        let having = shown.cause.releases.filter { $0.events > 0 && $0.release.version != nil }.map(\.release)
        guard let newest = having.last(where: withLines.contains) ?? having.last else { return nil }

        let callers = detail.callers.prefix(Self.mostChains).map { chain in
            chain.item.map { CodeQuery.Function(title: $0, file: detail.callerFiles[$0]) }
        }
        let arrival = try history.arrival.map { releases in
            CodeQuery.Arrival(
                lastGood: try version(of: releases.base), firstBad: try version(of: releases.candidate),
                function: function(in: releases.candidate, of: detail), callers: callers)
        }
        var blamed = function(in: newest, of: shown)
        if let line = shown.cause.line,
            shown.lines.contains(where: { $0.item.line == line && $0.item.releases.contains(newest) })
        {
            blamed = CodeQuery.Function(title: title, file: line.file, line: line.line)
        }
        return CodeQuery(function: blamed, release: try version(of: newest), arrival: arrival)
    }

    private func version(of release: Release) throws -> CodeQuery.Version {
        let recorded = reader.source.annotations.commits
        var commit =
            recorded.last { $0.release == release.name }
            ?? recorded.last { $0.release != nil && $0.release == release.version }
        if commit == nil, !recorded.isEmpty {
            // A framework that was not rebuilt is in many releases, so the newest record with one of its builds is taken.
            let builds = try builds(in: release)
            commit = recorded.last {
                $0.builds.contains(where: builds.contains) && ($0.release == nil || $0.release == release.version)
            }
        }
        return CodeQuery.Version(version: release.version ?? "", build: release.build, commit: commit?.commit)
    }

    /// The UUIDs in a few of its reports.
    private func builds(in release: Release) throws -> Set<String> {
        var search = EventSearch()
        search.limit = 5
        var builds: Set<String> = []
        try reader.source.forEachEvent(matching: Filter().keepingOnly([release]), search, in: reader.fleet().fold) {
            event, _ in
            builds.formUnion(event.binaries.compactMap { $0.id?.description })
        }
        return builds
    }
}
