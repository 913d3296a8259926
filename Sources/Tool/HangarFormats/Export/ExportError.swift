import HangarModel

/// Why a profile could not be written.
package enum ExportError: Error, Equatable, CustomStringConvertible {
    case tooHeavy(Kind)
    case tooManyFrames(count: Int, limit: Int)
    case compressionFailed(status: Int32)

    package var description: String {
        switch self {
        case .tooHeavy(let kind):
            "the \(kind.rawValue) events add up to more \(kind.unit.whole.name) than 64 bits hold, so a report is "
                + "probably wrong. Filter it out, or use --format speedscope."
        case .tooManyFrames(let count, let limit):
            "these stacks have \(count) frames in all, and a pprof file is limited to \(limit). Narrow them with "
                + "--kind, --release or --since."
        case .compressionFailed(let status): "zlib could not compress the profile (status \(status))."
        }
    }
}
