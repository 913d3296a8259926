import HangarModel

/// Why some input gave no report. Each description is worded to follow a file's name.
package enum ReadError: Error, Equatable, CustomStringConvertible {
    case empty
    case notJSON
    case cutOff(atByte: Int)
    case malformed(String)
    case foreign
    case tooLarge(limit: Int)
    case tooDeep
    case tooMany(String, limit: Int)
    case badPayload(String)
    /// A sound file of the system's or of Instruments', which these commands have no use for.
    case otherReport(String)
    /// Something sound that comes along with reports, and is no fault even where it was named.
    case notKept(String)

    package var description: String {
        switch self {
        case .empty: "is empty"
        case .notJSON: "is neither JSON nor a report that Hangar knows"
        case .cutOff(let byte): "ends mid-document at byte \(byte)"
        case .malformed(let fault): "is not valid JSON: \(fault)"
        case .foreign: "is JSON, but holds no report that Hangar knows"
        case .tooLarge(let limit): "has a document larger than the limit of \(limit >> 20) MB"
        case .tooDeep: "is nested deeper than the limit of \(CallTree.depthLimit / 1000),000 frames"
        case .tooMany(let things, let limit): "has more \(things) than the limit of \(limit)"
        case .badPayload(let fault): fault
        case .otherReport(let name): "is \(name)"
        case .notKept(let name): "is \(name), which holds no report and is not kept"
        }
    }
}
