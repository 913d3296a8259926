import HangarImages
import HangarMonitor
import Observation

struct RowContent: Equatable {
    var name: String = ""
    var details: String = ""
    var isFavorite: Bool = false
    var isNearest: Bool = false
    var thumbnail: DecodedImage?
}

/// Shows one row, and runs its body again when something that it read has changed, as a SwiftUI view does.
@MainActor final class Cell {
    private(set) var content = RowContent()
    var isStale: Bool = true
    private var needsCheck: Bool = false
    /// The answer of the last check, which the body takes without depending on the shared value.
    private var isNearest: Bool = false
    /// Tells a change to what the last run read from one to what an earlier run did, perhaps for another row.
    private var runs: (body: Int, check: Int) = (0, 0)

    func reset() {
        isStale = true
        needsCheck = true
    }

    func refresh(_ landmark: Landmark, from model: Model) {
        if needsCheck, let location = model.location, location.isShared { check(landmark, against: location) }
        guard isStale else { return }
        isStale = false
        runs.body = runs.body + 1
        content = withObservationTracking {
            traceUpdate("LandmarkRow", id: landmark.id) { body(landmark, model) }
        } onChange: { [weak self, run = runs.body] in
            MainActor.assumeIsolated { if self?.runs.body == run { self?.isStale = true } }
        }
    }

    private func body(_ landmark: Landmark, _ model: Model) -> RowContent {
        RowContent(
            name: landmark.name, details: model.details?.text(for: landmark) ?? "",
            isFavorite: model.favorites?.contains(landmark.id) ?? false,
            isNearest: model.location.map { $0.isShared ? isNearest : $0.isNearest(landmark) } ?? false,
            thumbnail: model.thumbnails?.image(of: landmark.id))
    }

    private func check(_ landmark: Landmark, against location: any Location) {
        needsCheck = false
        runs.check = runs.check + 1
        let before = isNearest
        let hasChanged = withObservationTracking {
            traceCheck("LandmarkRow", id: landmark.id) {
                isNearest = location.isNearest(landmark)
                return isNearest != before
            }
        } onChange: { [weak self, run = runs.check] in
            MainActor.assumeIsolated { if self?.runs.check == run { self?.needsCheck = true } }
        }
        if hasChanged { isStale = true }
    }
}
