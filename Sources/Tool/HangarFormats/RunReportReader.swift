import HangarModel

/// Reads the JSON that `RunReport` writes.
final class RunReportReader: FormatReader {
    private static let damage: ReadError = .badPayload("is a run's report that is damaged")

    func read(object: JSONValue) -> ObjectFindings? {
        guard let version = object["hangarRun"] else { return nil }
        let finding = ReadResult { _ throws(ReadError) in
            guard version.unsigned == RunReport.version else {
                throw .badPayload("is from a newer Hangar than this one")
            }
            var context = Context(
                source: object["source"]?.string == Source.profiler.rawValue ? .profiler : .instruments)
            context.device = object["device"]?.string
            context.os = object["os"]?.string.map { OSVersion($0) }
            let events = try object["events"].list.map { event throws(ReadError) in try Self.event(event, in: context) }
            return Report(fingerprint: object.fingerprint, events: events)
        }
        return ObjectFindings(findings: [finding])
    }

    private static func event(_ value: JSONValue, in context: Context) throws(ReadError) -> Event {
        var event = Event(kind: value["kind"]?.string == Kind.hang.rawValue ? .hang : .profile, context: context)
        event.context.release.app = value["app"]?.string
        event.duration = value["duration"]?.number.flatMap { (0...Span.limit.seconds).contains($0) ? $0 : nil }
        event.binaries = try value["binaries"].list.map(binary)
        var frames: [Frame] = []
        for written in value["frames"].list {
            guard let binary = written["binary"]?.unsigned, binary < event.binaries.count else { throw damage }
            var frame = Frame(binary: Int32(binary), offset: written["offset"]?.unsigned)
            let symbol = written["function"]?.string.map {
                Symbol(
                    function: $0, file: written["file"]?.string,
                    line: written["line"]?.nonNegativeInt)
            }
            if symbol != nil || written["distance"] != nil {
                frame.name = Int32(event.names.count)
                event.names.append(
                    CarriedName(symbols: symbol.map { [$0] } ?? [], distance: written["distance"]?.unsigned))
            }
            frames.append(frame)
        }
        var tree = CallTree()
        var depths: [Int] = []
        for written in value["nodes"].list {
            var row = Cells(items: written.items)
            let (parent, frame) = (try row.index(below: tree.nodes.count), try row.index(below: frames.count))
            guard frame >= 0, let samples = row.items.next()?.number, (0...0x1p64).contains(samples) else {
                throw damage
            }
            depths.append(parent < 0 ? 1 : depths[Int(parent)] + 1)
            guard depths[depths.count - 1] <= CallTree.depthLimit else { throw .tooDeep }
            var node = CallTree.Node(parent: parent, frame: frames[Int(frame)], samples: samples)
            node.state = row.items.next()?.string.flatMap(ThreadState.init)
            tree.nodes.append(node)
        }
        event.threads = [tree]
        return event
    }

    private static func binary(_ value: JSONValue) throws(ReadError) -> Binary {
        let parts = Array(value.items)
        guard parts.count == 3, let place = parts[2].unsigned, place < Binary.Place.stored.count else { throw damage }
        return Binary(
            name: parts[0].string.flatMap { $0.isEmpty ? nil : $0 },
            id: parts[1].string.flatMap { BuildID(hex: $0.utf8) },
            place: Binary.Place.stored[Int(place)])
    }
}
