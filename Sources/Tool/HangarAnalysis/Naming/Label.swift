import HangarModel

/// A function or, where a library has no symbols, the whole library. Stacks are told apart by their labels.
package struct Label: Hashable, Sendable {
    package enum Role: String, Sendable {
        /// The team's own code, which can be a cause.
        case app
        /// A package's code. It is a cause only in a stack that has none of the team's.
        case dependency
        /// The system's code, or a binary that `--not-mine` names.
        case library
        /// In the app's binary, but not the team's to change.
        case passedOver
        /// No function, but a crash that has only the system's frames, named by its signal and those frames.
        case systemCrash

        var canBeCause: Bool { self == .app || self == .dependency || self == .systemCrash }
    }

    package let role: Role
    package let binary: String
    package let function: String?
    /// For an app address that has no name, the build in which its offset means something.
    package var unnamedIn: BuildID?

    package init(role: Role, binary: String, function: String?, unnamedIn: BuildID? = nil) {
        self.role = role
        self.binary = binary
        self.function = function
        self.unnamedIn = unnamedIn
    }

    package var title: String { function ?? binary }

    /// FNV-1a over the binary's name, a zero byte and the function's. Users keep these ids, so this never changes.
    package var causeID: String {
        let parts: [String] =
            unnamedIn.map { [$0.description, String(title.split(separator: "+").last ?? "")] } ?? [binary, title]
        return parts.joined(separator: "\0").stableHash.paddedHex
    }
}
