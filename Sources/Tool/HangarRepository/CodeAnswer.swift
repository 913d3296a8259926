/// As much as a repository could tell. `notes` say why the rest is missing.
package struct CodeAnswer: Codable, Equatable, Sendable {
    package struct Source: Codable, Equatable, Sendable {
        /// In the repository.
        package let file: String
        package let line: Int
        /// The lines around it, and the number of the first.
        package let context: [String]
        package let firstLine: Int
        /// Whether the line is inside a function of the cause's name, as it must be if the build was of this commit.
        package let isInFunction: Bool
        package let commit: String
        package let url: String?

        package var text: String { context.dropFirst(max(0, line - firstLine)).first ?? "" }
    }

    package struct Commit: Codable, Equatable, Sendable {
        package let id: String
        package let subject: String
        package let author: String
        /// The author's, in ISO 8601.
        package let date: String
        /// Why it is suspected, as a sentence.
        package let reason: String
        package let url: String?
    }

    package let question: CodeQuery
    package internal(set) var source: Source?
    /// Nil where there is no `CODEOWNERS`, and empty where it gives the file none.
    package internal(set) var owners: [String]?
    /// Likeliest first. Nil where they could not be looked for.
    package internal(set) var commits: [Commit]?
    package internal(set) var notes: [String] = []
}
