import Foundation

/// A generated place.
struct Landmark: Identifiable, Sendable {
    let id: Int
    let name: String
    /// Kilometres along a trail.
    let position: Double
    let visitors: Int
    let opened: Date

    static let all: [Landmark] = (0..<400).map { id in
        let first = ["Amber", "Birch", "Copper", "Dune", "Elder", "Fern", "Granite", "Heron", "Iris"]
        let second = ["Falls", "Lake", "Ridge", "Cove", "Meadow", "Pass", "Springs"]
        return Landmark(
            id: id, name: "\(first[id % first.count]) \(second[id % second.count])", position: Double(id) * 1.7,
            visitors: 1000 + id * 7919 % 900_000, opened: Date(timeIntervalSince1970: Double(id) * 3_000_000))
    }
}
