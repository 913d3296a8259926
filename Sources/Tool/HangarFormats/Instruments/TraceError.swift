/// Why an export was not read to its end. Each description is worded to follow a file's name.
package enum TraceError: Error, Equatable, CustomStringConvertible {
    case notAnExport
    case cutOff(atByte: Int)
    case malformed(String, atByte: Int)
    case hasDocumentType
    /// Names what there is too much of, and the limit.
    case pastLimit(String)

    package var description: String {
        switch self {
        case .notAnExport: "is not XML from xctrace export"
        case .cutOff(let byte): "ends mid-document at byte \(byte)"
        case .malformed(let fault, let byte): "is not valid XML at byte \(byte): \(fault)"
        case .hasDocumentType: "has a DOCTYPE, which xctrace never writes; Hangar expands no entities"
        case .pastLimit(let what): "is past a limit: it has \(what)"
        }
    }
}
