import Foundation

/// Why a file, or an entry of an archive, gave no more bytes.
package enum FileError: Error, Equatable, CustomStringConvertible {
    case system(code: Int32)
    case cutOff(format: String)
    case damaged(format: String, detail: String)
    case nestedTooDeep(limit: Int)
    case unpacksTooLarge(limit: Int)
    case notCopied(code: Int32)

    package var description: String {
        switch self {
        case .system(let code): "cannot be read: \(String(cString: strerror(code)))"
        case .notCopied(let code):
            "has to be read twice, and could not be copied to the temporary folder: \(String(cString: strerror(code)))"
        case .cutOff(let format): "is a \(format) file that ends early"
        case .damaged(let format, let detail): "is a damaged \(format) file: \(detail)"
        case .nestedTooDeep(let limit): "has archives nested more than \(limit) deep"
        case .unpacksTooLarge(let limit): "unpacks to more than the limit of \(limit >> 20) MB"
        }
    }
}
