import Foundation
import HangarModel

/// A run's hangs and profiles as one report, which a store can keep. A bundle itself is too large for that, and has its
/// author's device and processes in it. docs/trace.md describes the format.
package enum RunReport {
    fileprivate static let version: UInt64 = 1

    package static func text(of events: [Event]) throws -> [UInt8] {
        let context = events.first?.context
        let report: [String: Any?] = [
            "hangarRun": version, "source": context?.source.rawValue, "device": context?.device,
            "os": context?.os?.description, "events": events.map(members),
        ]
        return Array(try JSONSerialization.data(withJSONObject: report.compactMapValues(\.self), options: .sortedKeys))
    }

    /// With only the binaries and names that its own frames have.
    private static func members(of event: Event) -> [String: Any] {
        var binaries = Interner<Binary>()
        var frames = Interner<Frame>()
        let nodes: [[Any]] = event.tree.nodes.map { node in
            [Int(node.parent), Int(frames.number(for: node.frame)), node.samples, node.state?.rawValue ?? ""]
        }
        let written: [[String: Any]] = frames.values.map { frame in
            let name = frame.name < 0 ? nil : event.names[Int(frame.name)]
            let members: [String: Any?] = [
                "binary": Int(binaries.number(for: event.binaries[Int(frame.binary)])), "offset": frame.offset,
                "distance": name?.distance, "function": name?.symbols.first?.function,
                "file": name?.symbols.first?.file,
                "line": name?.symbols.first?.line,
            ]
            return members.compactMapValues(\.self)
        }
        let members: [String: Any?] = [
            "kind": event.kind.rawValue, "app": event.context.release.app, "duration": event.duration, "nodes": nodes,
            "frames": written,
            "binaries": binaries.values.map { [$0.name ?? "", $0.id?.description ?? "", $0.place.code] as [Any] },
        ]
        return members.compactMapValues(\.self)
    }
}

final class RunReportReader: FormatReader {
    private static let damage: ReadError = .badPayload("is a run's report that is damaged")

    func read(object: JSONValue) -> ObjectFindings? {
        guard let version = object["hangarRun"] else { return nil }
        let finding = Finding { _ throws(ReadError) in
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
                    line: written["line"]?.unsigned.flatMap(Int.init(exactly:)))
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
