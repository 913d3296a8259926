import Foundation

/// One release of the sample app, and where its marked lines ended up in the program.
package struct Build: Codable, Sendable {
    /// A source line with a `site:` comment. Offsets count from the start of the image.
    package struct Site: Codable, Sendable {
        package let file: String
        package let line: Int
        package var calls: [Int] = []
        package var traps: [Int] = []
        package var otherInstructions: [Int] = []

        package init(file: String, line: Int) {
            self.file = file
            self.line = line
        }
    }

    static let binaryName: String = "Shop"
    static let bundleIdentifier: String = "com.example.shop"

    package let version: String
    package let number: String
    package let uuid: String
    package let sites: [String: Site]

    package init(version: String, number: String, uuid: String, sites: [String: Site]) {
        self.version = version
        self.number = number
        self.uuid = uuid
        self.sites = sites
    }

    /// Reads one release from a file such as `Sample/sites.json`.
    package init(version: String, sitesFile: String) throws {
        let builds = try JSONDecoder().decode([Build].self, from: Data(contentsOf: URL(filePath: sitesFile)))
        guard let build = builds.first(where: { $0.version == version }) else {
            throw FleetError.unknownRelease(version, sitesFile: sitesFile)
        }
        self = build
    }
}
