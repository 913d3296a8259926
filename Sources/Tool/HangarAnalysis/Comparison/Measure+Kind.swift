import HangarModel

extension Kind {
    /// The kinds whose diagnostics are a sample of something that metric payloads give a rate of. Launch, CPU and disk
    /// reports cover only what passed a threshold, so their shares divide up no metric.
    static let withRates: [Kind] = [.hang] + countedExits
}

extension CohortTotals.Measure {
    /// The hang rate and the crash rate.
    static let headlines: [CohortTotals.Measure] = [.metric(.hangRate), .exits(.crash)]

    /// The hang rate for hangs, and otherwise the rate of the exits that this kind describes.
    package static func rate(of kind: Kind) -> Self { kind == .hang ? .metric(.hangRate) : .exits(kind) }

    /// Whether its amount is a number of exits, and not a time or a size.
    var isCount: Bool { metric == nil }
}
