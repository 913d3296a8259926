import HangarFleet
import HangarModel

/// The functions in which the generated app hangs. Each build has a UUID of its own, and an offset is a cause's number.
package struct GeneratedApp: SymbolSource {
    private static let oldCauses: Int = 30
    /// The number of the cause that a study adds, which follows those of the old ones.
    static let plantedCause: Int = oldCauses
    static let plantedFunction: String = "planted()"

    /// The nth cause is 1/n as common as the first.
    private static let weights: [Double] = (1...oldCauses).map { 1 / Double($0) }

    package init() {}

    static func oldCause(using random: inout SeededRandom) -> Int {
        random.index(weightedBy: weights)
    }

    package static func hang(in cause: Int, seconds: Double, context: Context, build: UInt64) -> Event {
        var event = Event(kind: .hang, context: context)
        event.duration = seconds
        event.binaries = [Binary(name: "UIKitCore", id: nil), Binary(name: "Shop", id: BuildID(high: build, low: 1))]
        event.threads = [
            CallTree(innermostFirst: [Frame(binary: 1, offset: UInt64(cause)), Frame(binary: 0, offset: 0)])
        ]
        return event
    }

    package static func crash(in cause: Int, at date: Timestamp?, context: Context, build: UInt64) -> Event {
        var event = hang(in: cause, seconds: 0, context: context, build: build)
        event.kind = .crash
        event.date = date
        event.termination = Termination(signal: 4)
        return event
    }

    package func binaryName(for id: BuildID) -> String? { "Shop" }

    package func symbols(in id: BuildID, at offsets: [UInt64]) -> [[Symbol]] {
        offsets.map {
            [Symbol(function: $0 == Self.plantedCause ? Self.plantedFunction : "old\($0)()", module: "Shop")]
        }
    }
}
