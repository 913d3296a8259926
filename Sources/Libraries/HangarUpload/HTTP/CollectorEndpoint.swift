import Foundation

#if canImport(FoundationNetworking)
    import FoundationNetworking
#endif

/// Where reports go, and how a request to there is made up.
struct CollectorEndpoint {
    private let address: URL
    private let token: String

    init(address: URL, token: String) {
        self.address = address
        // A token that was read from a file tends to end in a newline.
        self.token = token.trimmingCharacters(in: .whitespacesAndNewlines)
    }

    /// Why no request can be made. It quotes neither value, since an address can hold a password too.
    var fault: String? {
        guard ["http", "https"].contains(address.scheme?.lowercased()), address.host?.isEmpty == false else {
            return "the collector's address is not an http or https URL"
        }
        return token.utf8.allSatisfy { (0x20...0x7e).contains($0) } ? nil : "the token is not printable ASCII"
    }

    func request(body: Data, installID: UUID?) -> URLRequest {
        var request = URLRequest(url: address.appendingPathComponent("v1/reports"))
        request.httpMethod = "POST"
        request.httpBody = body
        request.setValue("application/json", forHTTPHeaderField: "Content-Type")
        if !token.isEmpty { request.setValue("Bearer \(token)", forHTTPHeaderField: "Authorization") }
        if let installID { request.setValue(installID.uuidString, forHTTPHeaderField: "Hangar-Install") }
        return request
    }
}
