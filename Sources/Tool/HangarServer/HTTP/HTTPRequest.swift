import CHTTP

/// A request's line and headers.
struct HTTPRequest {
    /// libmicrohttpd's, which lasts until the request is answered.
    let connection: OpaquePointer?
    let method: String
    let path: String
    /// The query's items, decoded. A form sends its blank fields too, so an empty value counts as none.
    var items: [String: [String]] = [:]
    /// The headers, by their names in lower case.
    var headers: [String: String] = [:]
    var cookies: [String: String] = [:]

    var declaredLength: Int? { headers["content-length"].map { Int($0) ?? .max } }

    init(_ connection: OpaquePointer?, method: String, path: String) {
        self.connection = connection
        self.method = method
        self.path = path
        for (name, value) in Self.values(.GET_ARGUMENT_KIND, of: connection) where !value.isEmpty {
            items[name, default: []].append(value)
        }
        for (name, value) in Self.values(.HEADER_KIND, of: connection) { headers[name.lowercased()] = value }
        for (name, value) in Self.values(.COOKIE_KIND, of: connection) { cookies[name] = value }
    }

    private static func values(_ kind: MHD_ValueKind, of connection: OpaquePointer?) -> [(String, String)] {
        var pairs: [(String, String)] = []
        let collect: MHD_KeyValueIterator = { list, _, name, value in
            list?.assumingMemoryBound(to: [(String, String)].self).pointee.append(
                (name.map { String(cString: $0) } ?? "", value.map { String(cString: $0).trimmed } ?? ""))
            return .YES
        }
        _ = withUnsafeMutablePointer(to: &pairs) { MHD_get_connection_values(connection, kind, collect, $0) }
        return pairs
    }
}

extension StringProtocol {
    var trimmed: String {
        let rest = drop(while: \.isWhitespace)
        return rest.lastIndex { !$0.isWhitespace }.map { String(rest[...$0]) } ?? ""
    }
}
