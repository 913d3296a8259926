import CHTTP

/// One part of a body of the type `multipart/form-data`.
struct FormPart {
    let name: String
    let fileName: String?
    var bytes: [UInt8] = []
}

extension HTTPRequest {
    private static let mostParts: Int = 1000

    var isMultipart: Bool { headers["content-type"]?.lowercased().hasPrefix("multipart/form-data") == true }

    /// The parts of its whole body, as libmicrohttpd finds them.
    func parts(of body: [UInt8]) throws(Refusal) -> [FormPart] {
        var parts: [FormPart] = []
        let collect: MHD_PostDataIterator = { context, _, name, fileName, _, _, bytes, offset, count in
            guard let parts = context?.assumingMemoryBound(to: [FormPart].self) else { return .NO }
            let part = FormPart(
                name: name.map { String(cString: $0) } ?? "", fileName: fileName.map { String(cString: $0) })
            // A part may be announced with no bytes before its first ones come.
            let goesOn = parts.pointee.last.map {
                offset > 0 || $0.bytes.isEmpty && ($0.name, $0.fileName) == (part.name, part.fileName)
            }
            if goesOn != true { parts.pointee.append(part) }
            parts.pointee[parts.pointee.count - 1].bytes += UnsafeRawBufferPointer(start: bytes, count: count)
            return parts.pointee.count <= HTTPRequest.mostParts ? .YES : .NO
        }
        let isWhole = withUnsafeMutablePointer(to: &parts) { parts in
            guard isMultipart, let processor = MHD_create_post_processor(connection, 1 << 16, collect, parts) else {
                return false
            }
            let outcome = body.withUnsafeBytes {
                MHD_post_process(processor, $0.baseAddress?.assumingMemoryBound(to: CChar.self), $0.count)
            }
            return MHD_destroy_post_processor(processor) == .YES && outcome == .YES
        }
        guard isWhole else {
            throw Refusal(400, "the body is not whole multipart/form-data, of \(Self.mostParts) parts at most")
        }
        return parts
    }
}
