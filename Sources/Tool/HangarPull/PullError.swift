/// Why a pull stopped. What it had saved by then stays.
package struct PullError: Error, CustomStringConvertible {
    package let description: String
    /// The answer's status, where the server refused.
    var status: Int?

    init(_ description: String, status: Int? = nil) {
        self.description = description
        self.status = status
    }
}
