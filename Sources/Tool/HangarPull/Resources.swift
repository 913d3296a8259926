// The parts of App Store Connect's answers that a pull needs, as its OpenAPI specification names them.

/// One page of a list.
struct Page: Decodable {
    struct Links: Decodable { let next: String? }

    let data: [Resource]?
    let included: [Resource]?
    let links: Links?
}

/// An answer that holds one thing.
struct Single: Decodable { let data: Resource? }

/// An app, a build, a version, a signature, a tester's submission or its log.
struct Resource: Decodable {
    struct Attributes: Decodable {
        let bundleId: String?
        let version: String?
        let diagnosticType: String?
        let signature: String?
        let weight: Double?
        let logText: String?
    }

    struct Relationships: Decodable {
        struct Link: Decodable {
            struct Target: Decodable { let id: String }

            let data: Target?
        }

        let preReleaseVersion: Link?
    }

    let id: String
    let attributes: Attributes?
    let relationships: Relationships?
}

struct ErrorList: Decodable {
    struct Entry: Decodable {
        let title: String?
        let detail: String?
    }

    let errors: [Entry]
}
