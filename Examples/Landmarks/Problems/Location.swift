import HangarKit
import Observation

/// Where the walker is, which changes with every frame. A row shows only whether its place is the nearest.
@MainActor protocol Location {
    /// Whether rows must be asked, at each change, if it concerns them.
    var isShared: Bool { get }
    func isNearest(_ landmark: Landmark) -> Bool
    func move(to position: Double)
}

private func nearest(to position: Double) -> Int? {
    Landmark.all.min { abs($0.position - position) < abs($1.position - position) }?.id
}

/// Broken: the position itself is shared, so every row checks it in every frame.
@Observable final class SharedPosition: Location {
    let isShared: Bool = true
    private var position: Double = 0

    func isNearest(_ landmark: Landmark) -> Bool { nearest(to: position) == landmark.id }

    func move(to position: Double) { self.position = position }
}

/// Fixed: the coarse fact is worked out once, and only the rows whose answer changes hear of it.
struct NearestOnly: Location {
    private struct Mark: Identifiable, Equatable {
        let id: Int
    }

    let isShared: Bool = false
    private let marks = ObservableCollection<Mark>()

    func isNearest(_ landmark: Landmark) -> Bool { marks[landmark.id] != nil }

    func move(to position: Double) { marks.replaceAll(with: nearest(to: position).map { [Mark(id: $0)] } ?? []) }
}
