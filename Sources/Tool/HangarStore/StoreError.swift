import HangarModel

package struct StoreError: Error, CustomStringConvertible {
    package enum Cause: Sendable { case damage, fullDisk, other }

    /// How the reason begins where the cause is damage.
    package static let damageOpening: String = "is damaged: "

    package let location: String
    /// Worded to follow "the store at …".
    package let reason: String
    package var cause: Cause = .other

    package var description: String {
        "the store at \(location) \(reason)\(cause == .damage ? ". Run hangar check --repair" : "")"
    }

    static func absent(at location: String) -> StoreError {
        StoreError(location: location, reason: "has not been made yet: hangar ingest makes it")
    }

    static func damaged(_ detail: String, at location: String) -> StoreError {
        StoreError(location: location, reason: damageOpening + detail, cause: .damage)
    }

    static func damagedRow(at location: String) -> StoreError { damaged("a row cannot be read", at: location) }

    static func damagedSymbols(_ file: StoredSymbols, at location: String) -> StoreError {
        damaged("its copy of the symbols for \(file.name), \(file.id), is missing or has changed", at: location)
    }

    static func newer(format: Int, than known: Int, at location: String) -> StoreError {
        StoreError(
            location: location,
            reason:
                "is from a newer Hangar: its format is \(format), and this one reads up to \(known). It was not changed"
        )
    }
}
