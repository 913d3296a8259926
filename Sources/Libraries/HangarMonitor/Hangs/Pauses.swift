/// The stretches in which the whole process was stopped, which are part of no stall.
struct Pauses {
    private var stretches: [Range<Double>] = []

    mutating func add(_ stretch: Range<Double>) { stretches.append(stretch) }

    mutating func forget(before moment: Double) { stretches.removeAll { $0.upperBound <= moment } }

    /// What is left of a span without them.
    func length(of span: Range<Double>) -> Double { stretches.reduce(span.length) { $0 - $1.clamped(to: span).length } }
}
