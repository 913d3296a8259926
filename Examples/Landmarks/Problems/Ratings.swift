import Foundation
import HangarKit
import Observation

/// The rating of the place that was opened, which takes reading a large file.
@MainActor @Observable final class Ratings {
    private(set) var summary: String = ""
    private let file: URL
    private let isFixed: Bool
    @ObservationIgnored private lazy var work = LatestWork<String> { [weak self] result in
        self?.summary = (try? result.get()) ?? "no reviews"
    }

    init(file: URL, isFixed: Bool) {
        self.file = file
        self.isFixed = isFixed
    }

    func open(_ landmark: Landmark) {
        if isFixed {
            work.run { [file] in try Self.read(file, for: landmark) }
        } else {
            // Broken: the main thread reads and decodes it all.
            summary = (try? Self.read(file, for: landmark)) ?? "no reviews"
        }
    }

    private nonisolated static func read(_ file: URL, for landmark: Landmark) throws -> String {
        let reviews = try JSONDecoder().decode([Review].self, from: Data(contentsOf: file))
        let stars = reviews.filter { $0.place == landmark.id }.map(\.stars)
        return "\(landmark.name): \(stars.reduce(0, +) / max(stars.count, 1)) stars from \(stars.count) reviews"
    }
}
