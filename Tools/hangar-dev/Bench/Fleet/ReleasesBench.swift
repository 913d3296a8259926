import Foundation

/// Measures a report on the hangs of very many releases, without their symbols and with them.
struct ReleasesBench {
    private static let releases: Int = 300

    let hangar: String
    let folder: String
    let hangs: Int

    func outcomes(for build: LargeAppBuild) throws -> [Outcome] {
        let one = try FleetFolder(metrics: 0, diagnostics: hangs, releases: 1, of: build, to: "\(folder)/one")
        let many = try FleetFolder(
            metrics: 0, diagnostics: hangs, releases: Self.releases, of: build, to: "\(folder)/many")
        var inOne: [Subprocess] = []
        var inMany: [Subprocess] = []
        for _ in 0..<3 {
            inOne.append(try Subprocess([hangar, "report", one.reports]))
            inMany.append(try Subprocess([hangar, "report", many.reports]))
        }
        let named = try Subprocess([hangar, "report", many.reports, "--symbols", many.symbols], countsChildren: true)
        guard named.lines.contains(where: { $0.contains(".swift:") }), !named.lines.contains("Missing symbols") else {
            throw ToolError("the report does not name every build")
        }
        try one.remove()
        try many.remove()
        let title = "\(hangs) hangs in \(Self.releases) releases"
        return [
            Outcome(
                title: "\(title), against one", value: inMany.bestSeconds / inOne.bestSeconds, unit: "x",
                target: .atMost(3),
                evidence: "with no symbols: \(inMany.bestSeconds.fixed(2)) s, and \(inOne.bestSeconds.fixed(2)) s"),
            Outcome(
                title: "\(title), memory", value: inMany.worstMegabytes, unit: " MB", target: .under(300),
                evidence: "with no symbols"),
            Outcome(
                title: "\(title), memory with their symbols", value: [named].worstMegabytes, unit: " MB",
                target: .under(500),
                evidence: "hangar and llvm-symbolizer together, in \(named.seconds.fixed(1)) s"),
        ]
    }
}
