import Foundation
import HangarModel

/// A run's hangs and profiles as one report, which a store can keep. A bundle itself is too large for that, and has its
/// author's device and processes in it.
///
/// It is a JSON object: `hangarRun` (the version, 1), `source`, `device`, `os` and `events`. An event has `kind`,
/// `app`, `duration`, `binaries` (name, id and place), `frames` (`binary`, `offset`, `function`, `distance`, `file`,
/// `line`) and `nodes` (parent, frame, samples and state).
package enum RunReport {
    static let version: UInt64 = 1

    package static func text(of events: [Event]) throws -> [UInt8] {
        let context = events.first?.context
        let report: [String: Any?] = [
            "hangarRun": version, "source": context?.source.rawValue, "device": context?.device,
            "os": context?.os?.description, "events": events.map(members),
        ]
        return Array(try JSONSerialization.data(withJSONObject: report.compactMapValues(\.self), options: .sortedKeys))
    }

    /// An event as a JSON object, with only the binaries and names that its frames use.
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
