import Foundation
import HangarSymbols

/// Tells the files that cannot be made again from those that a command may write over.
package enum Irreplaceables {
    private struct Found: Error {}

    /// Whether a file holds a report, a recording or symbols. `countsDamage` takes in a file that is rejected, as a
    /// report that was cut short is, unless it is a JSON document of Hangar's own.
    package static func includeFile(at path: String, countsDamage: Bool) -> Bool {
        if TraceIntake.holdsExport([path]) || !SymbolIndex(paths: [path]).files.isEmpty { return true }
        do {
            let notes = try Intake(found: path).read { _ in throw Found() }
            return countsDamage && !notes.rejected.isEmpty && !isOwnJSON(path)
        } catch {
            return true
        }
    }

    /// Those start with their schema: Hangar's, or speedscope's.
    private static func isOwnJSON(_ path: String) -> Bool {
        let start = (try? FileHandle(forReadingAtPath: path)?.read(upToCount: 16)) ?? Data()
        return String(decoding: start, as: UTF8.self).contains("schema\"")
    }
}
