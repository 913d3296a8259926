import Foundation
import HangarAnalysis
import HangarRepository
import HangarStore

/// What a team has added to its reports.
package struct Annotations {
    package typealias CodeLookUp = (CodeQuery) -> CodeAnswer?

    /// Oldest first.
    package var marks: [Mark] = []
    package var commits: [BuildCommit] = []
    /// Nil where no repository was given.
    package var code: CodeLookUp?

    package init() {}

    init(in store: (any Store)?, code: CodeLookUp?) throws {
        marks = try store?.records(named: .mark) ?? []
        commits = code == nil ? [] : try store?.records(named: .commit) ?? []
        self.code = code
    }
}

/// The commit that some builds were made from. Stores keep it as JSON under these names.
package struct BuildCommit: Codable, Equatable, Sendable {
    package let commit: String
    /// The builds' UUIDs.
    package let builds: [String]
    /// Their release, where it was named. Otherwise the reports that have those builds tell it.
    package let release: String?

    /// Nil unless the text is a commit's id, whole or by its first 7 digits or more.
    package init?(_ text: String, builds: [String], release: String?) {
        guard text.wholeMatch(of: /[0-9a-fA-F]{7,64}/) != nil else { return nil }
        commit = text.lowercased()
        self.builds = builds
        self.release = release
    }
}

extension Store {
    package func keep(_ mark: Mark) throws { try add(mark, named: .mark) }

    package func keep(_ commit: BuildCommit) throws { try add(commit, named: .commit) }

    func records<Record: Decodable>(named name: SettingName) throws -> [Record] {
        try settings(named: name).map { try JSONDecoder().decode(Record.self, from: Data($0.value)) }
    }

    /// It ranks after all others, whatever this machine's clock says. The lowest digits are random, so that two writers' differ.
    private func add(_ record: some Encodable, named name: SettingName) throws {
        let now = Int64(Date().timeIntervalSince1970 * 1e3) * 1_000_000
        let rank = max(now, try settings(named: name, fromRank: now).last?.rank ?? 0) + .random(in: 1..<1_000_000)
        try keep(Setting(rank: rank, value: Array(try JSONEncoder().encode(record))), named: name)
    }
}
