import HangarAnalysis
import HangarModel
import HangarStore

/// Holds back the events that have addresses not met before, and names those a release at a time.
///
/// The symbolizer can hold only a few builds' symbols. Reports of many releases come mixed, and naming each as it came
/// would have it read a build's debug information again for nearly every one.
final class NamingQueue {
    /// The queue starts short, so that a small app's few addresses are soon all known. These are bytes, as events are packed.
    private static let limits: ClosedRange<Int> = (1 << 18)...(64 << 20)

    private let table: SiteTable
    private let consume: (Event) -> Void
    private var waiting: [Release: [[UInt8]]] = [:]
    private var size: Int = 0
    private var limit: Int = NamingQueue.limits.lowerBound

    /// `consume` gets the events in any order.
    init(table: SiteTable, consume: @escaping (Event) -> Void) {
        self.table = table
        self.consume = consume
    }

    func add(_ event: Event) throws {
        guard !table.knowsAddresses(of: event) else { return consume(event) }
        let packed = Packer.pack { $0.event(event) }
        waiting[event.context.release, default: []].append(packed)
        size += packed.count
        guard size >= limit else { return }
        // With few releases, the symbolizer has them all at hand, and a longer queue would only take memory.
        limit = waiting.count > 2 ? min(limit * 8, Self.limits.upperBound) : limit
        try finish()
    }

    func finish() throws {
        while let (_, packed) = waiting.popFirst() {
            for start in stride(from: 0, to: packed.count, by: 500) {
                let events = try packed[start...].prefix(500).map(Event.init(packed:))
                table.lookUpAddresses(of: events)
                events.forEach(consume)
            }
        }
        size = 0
    }
}

extension Event {
    init(packed: [UInt8]) throws {
        self = try packed.withUnsafeBytes { bytes in try Unpacker.unpack(bytes) { $0.event() } }
    }
}
