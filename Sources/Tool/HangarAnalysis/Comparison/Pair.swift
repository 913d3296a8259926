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
