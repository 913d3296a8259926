/// A small symmetric matrix with no negative eigenvalue, as the curvature of a likelihood is.
struct SymmetricMatrix {
    private let size: Int
    /// Only the lower triangle is used.
    private var values: [Double]

    init(size: Int) {
        self.size = size
        values = [Double](repeating: 0, count: size * size)
    }

    subscript(row: Int, column: Int) -> Double {
        get { values[max(row, column) * size + min(row, column)] }
        set { values[max(row, column) * size + min(row, column)] = newValue }
    }

    /// Adds the covariance of counts with these means and a fixed total. `places` are those at which a mean may not be zero.
    mutating func addMultinomial(_ means: [Double], total: Double, at places: [Int]) {
        for first in places.indices {
            let row = places[first]
            let share = means[row] / total
            self[row, row] += means[row]
            for second in 0...first { self[row, places[second]] -= share * means[places[second]] }
        }
    }

    /// Solves the equations from `start` on, by Cholesky's method. The unknowns before that are 0, and so is any that the
    /// ones before it already determine.
    func solve(_ right: [Double], from start: Int) -> [Double] {
        let negligible = ((0..<size).map { self[$0, $0] }.max() ?? 0) * 1e-10
        var factor = self
        var solution = [Double](repeating: 0, count: size)
        var kept: [Int] = []
        for row in start..<size {
            var pivot = self[row, row]
            var rest = right[row]
            for (place, column) in kept.enumerated() {
                let known = kept[..<place].reduce(0) { $0 + factor[row, $1] * factor[column, $1] }
                factor[row, column] = (self[row, column] - known) / factor[column, column]
                pivot -= factor[row, column] * factor[row, column]
                rest -= factor[row, column] * solution[column]
            }
            guard pivot > negligible else { continue }
            factor[row, row] = pivot.squareRoot()
            solution[row] = rest / factor[row, row]
            kept.append(row)
        }
        for (place, row) in kept.enumerated().reversed() {
            let known = kept[(place + 1)...].reduce(0) { $0 + factor[$1, row] * solution[$1] }
            solution[row] = (solution[row] - known) / factor[row, row]
        }
        return solution
    }
}
