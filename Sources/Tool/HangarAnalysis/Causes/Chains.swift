import HangarModel

/// The chains of a profile's nodes, end to end and outermost first. Each label stands as its place in `labels`, so that
/// anything about labels can be kept in a short array.
struct Chains {
    let places: [Int32]
    let labels: [Int32]
    /// Every function that is on any of them.
    let functions: [Int32]
    private let ends: [Int]

    init(_ profile: Profile) {
        let table = profile.table
        let paths = table.paths
        var functions = RowInterner<SIMD2<Int32>>()
        var labels = RowInterner<SIMD2<Int32>>()
        var placesOfFunctions: [Int32] = []
        var places: [Int32] = []
        var ends = [0]
        for node in profile.nodes {
            for function in paths[node.path] {
                let number = Int(functions.number(for: SIMD2(function, 0)))
                if number == placesOfFunctions.count {
                    placesOfFunctions.append(labels.number(for: SIMD2(table.label(ofFunction: function), 0)))
                }
                places.append(placesOfFunctions[number])
            }
            ends.append(places.count)
        }
        self.places = places
        self.labels = labels.rows.map(\.x)
        self.functions = functions.rows.map(\.x)
        self.ends = ends
    }

    var count: Int { ends.count - 1 }

    func range(of node: Int) -> Range<Int> { ends[node]..<ends[node + 1] }
}
