/// One value for each side of a comparison.
package struct Pair<Value: Sendable>: Sendable {
    package var base: Value
    package var candidate: Value

    package init(_ base: Value, _ candidate: Value) {
        self.base = base
        self.candidate = candidate
    }

    package var both: [Value] { [base, candidate] }

    subscript(isCandidate isCandidate: Bool) -> Value {
        get { isCandidate ? candidate : base }
        _modify {
            if isCandidate { yield &candidate } else { yield &base }
        }
    }

    package func map<Other>(_ transform: (Value) -> Other) -> Pair<Other> {
        Pair<Other>(transform(base), transform(candidate))
    }

    func map<Second, Other>(with other: Pair<Second>, _ transform: (Value, Second) -> Other) -> Pair<Other> {
        Pair<Other>(transform(base, other.base), transform(candidate, other.candidate))
    }
}

extension Pair: Equatable where Value: Equatable {}

extension Pair<Double> {
    /// Mantel and Haenszel's weight for a group with these sizes. It follows the smaller side, so a group counts for as
    /// much as it can tell, and for nothing if a side is empty.
    var mantelHaenszelWeight: Double { base > 0 && candidate > 0 ? 1 / (1 / base + 1 / candidate) : 0 }
}
