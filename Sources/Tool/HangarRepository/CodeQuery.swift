/// What the reports know of a cause's place in the code. A repository answers it.
package struct CodeQuery: Codable, Equatable, Sendable {
    /// A release, by which a commit is found.
    package struct Version: Codable, Equatable, Sendable {
        package let version: String
        package let build: String?
        /// The commit that was given with its symbols.
        package let commit: String?

        package init(version: String, build: String? = nil, commit: String? = nil) {
            self.version = version
            self.build = build
            self.commit = commit
        }

        package var name: String { version + (build.map { "+\($0)" } ?? "") }
    }

    package struct Function: Codable, Equatable, Sendable {
        /// As a report has it: `Cart.total(of:)`.
        package let title: String
        /// As the build machine had it.
        package let file: String?
        package let line: Int?

        package init(title: String, file: String?, line: Int? = nil) {
            self.title = title
            self.file = file
            self.line = line
        }
    }

    /// The releases between which the cause came or grew.
    package struct Arrival: Codable, Equatable, Sendable {
        package let lastGood: Version
        package let firstBad: Version
        /// With its line in the first bad release.
        package let function: Function
        /// Each chain is innermost first, and the commonest chain comes first.
        package let callers: [[Function]]

        package init(lastGood: Version, firstBad: Version, function: Function, callers: [[Function]]) {
            self.lastGood = lastGood
            self.firstBad = firstBad
            self.function = function
            self.callers = callers
        }
    }

    /// With its line in `release`, the newest that shows one.
    package let function: Function
    package let release: Version
    /// Nil where no earlier release is known to be better.
    package let arrival: Arrival?

    package init(function: Function, release: Version, arrival: Arrival?) {
        self.function = function
        self.release = release
        self.arrival = arrival
    }
}
