import Foundation
import HangarFiles

/// A temporary folder that only this user can enter, and that lasts as long as this object.
final class Workspace {
    let path: String

    init(in parent: String) throws(SymbolizerFault) {
        path = try TemporaryPaths.shared.add { () throws(SymbolizerFault) in
            var template = Array("\(realPath(of: parent) ?? parent)/hangar-symbols-XXXXXX".utf8CString)
            guard mkdtemp(&template) != nil else { throw .noFolder(parent: parent, code: errno) }
            return String(decoding: template.dropLast().map { UInt8(truncatingIfNeeded: $0) }, as: UTF8.self)
        }
    }

    deinit { TemporaryPaths.shared.remove(path) }
}
