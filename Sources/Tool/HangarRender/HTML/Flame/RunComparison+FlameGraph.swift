import HangarAnalysis
import HangarModel

extension RunComparison {
    private static let frameLimit: Int = 4000

    var flameGraph: Markup {
        let samples = stacks.sorted { $0.key < $1.key }.map {
            FlameGraph.Sample(node: $0.key, weight: $0.value.candidate, base: $0.value.base)
        }
        let weightUnit: Unit =
            switch unit {
            case .nanoseconds: .seconds
            case .cycles: .count
            default: .samples
            }
        return FlameGraph(nodes: times.nodes, functions: times.functions, samples: samples, limit: Self.frameLimit)
            .markup(
                title: "Flame graph of the change in time",
                caption:
                    "Widths are the mean of a side's runs. A frame's change is not tested, so a narrow one may be noise.",
                scale: FlameGraph.Scale(
                    unit: weightUnit,
                    sides: ("the base", "the candidate", tolerance)))
    }
}
