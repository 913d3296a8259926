import HangarKit
import Observation

/// What is near a place. One search is five requests.
@MainActor @Observable final class NearbySearch {
    private nonisolated static let categories: [String] = ["cafe", "camp", "fuel", "shelter", "viewpoint"]

    private(set) var summary: String = ""
    let service = PlacesService()
    private let isFixed: Bool
    /// A second longer than the service's window, which starts when a request arrives.
    private let quota = RequestQuota(limit: PlacesService.limit, per: .seconds(61))
    private let results = Cache<Int, Int>(countLimit: 100, lifetime: .seconds(300))
    @ObservationIgnored private lazy var latest = LatestWork<Int> { [weak self] in self?.show($0) }
    @ObservationIgnored private lazy var taps = Debouncer<Int>(
        for: .milliseconds(150), maximumWait: .seconds(1)
    ) {
        [weak self] in self?.searchWithinQuota(near: $0)
    }

    init(isFixed: Bool) {
        self.isFixed = isFixed
    }

    func tap(on id: Int) {
        guard !isFixed else { return taps.send(id) }
        // Broken: every tap searches, and whichever search ends last is shown.
        Task { [service] in
            do { show(.success(try await Self.search(service, near: id))) } catch { show(.failure(error)) }
        }
    }

    private func searchWithinQuota(near id: Int) {
        latest.run { [service, quota, results] in
            try await results.value(for: id) {
                try await quota.acquire(Self.categories.count)
                return try await Self.search(service, near: id)
            }
        }
    }

    private func show(_ result: Result<Int, any Error>) {
        summary = (try? result.get()).map { "\($0) places nearby" } ?? "the search was refused"
    }

    private nonisolated static func search(_ service: PlacesService, near id: Int) async throws -> Int {
        try await withThrowingTaskGroup(of: Int.self) { group in
            for category in categories { group.addTask { try await service.count(of: category, near: id) } }
            return try await group.reduce(0, +)
        }
    }
}
