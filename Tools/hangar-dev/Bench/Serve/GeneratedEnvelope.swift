import Foundation

/// Rewrites a generated hang payload as Sentry's SDK passes its diagnostic on: an event with the tree as a flat list.
struct GeneratedEnvelope {
    private typealias Object = [String: Any]

    private var frames: [Object] = []
    private var images: [String: Object] = [:]

    /// `number` becomes the event's id.
    static func data(of payload: Data, number: Int) throws -> Data {
        let hangs = (try JSONSerialization.jsonObject(with: payload) as? Object)?["hangDiagnostics"] as? [Object]
        guard let hang = hangs?.first, hangs?.count == 1, let facts = hang["diagnosticMetaData"] as? Object,
            let stack = ((hang["callStackTree"] as? Object)?["callStacks"] as? [Object])?.first
        else { throw ToolError("a generated payload does not hold one hang") }
        var tree = GeneratedEnvelope()
        tree.add(stack["callStackRootFrames"], under: -1)

        let id = String(format: "%032x", number)
        let text: (String) -> String = { facts[$0] as? String ?? "" }
        let exception: Object = [
            "type": "MXHangDiagnostic", "value": "MXHangDiagnostic hangDuration:\(text("hangDuration"))",
            "mechanism": ["type": "mx_hang_diagnostic", "handled": true] as Object, "thread_id": 0,
            "stacktrace": ["frames": tree.frames],
        ]
        // The SDK writes the stack twice: in the exception, and in its thread.
        let thread: Object = ["id": 0, "stacktrace": ["frames": tree.frames]]
        let event: Object = [
            "event_id": id, "timestamp": 1_791_201_600 + number, "platform": "cocoa", "environment": "production",
            "release": "\(text("bundleIdentifier"))@\(text("appVersion"))+\(text("appBuildVersion"))",
            "user": ["id": "install-\(number % 5000)"], "tags": ["screen": "Cart"],
            "contexts": ["device": ["model": text("deviceType")], "os": ["name": "iOS", "version": "18.5"]],
            "debug_meta": ["images": Array(tree.images.values)], "exception": ["values": [exception]],
            "threads": ["values": [thread]],
        ]
        let body = try JSONSerialization.data(withJSONObject: event)
        return Data("{\"event_id\":\"\(id)\"}\n{\"type\":\"event\",\"length\":\(body.count)}\n".utf8) + body
    }

    private mutating func add(_ list: Any?, under parent: Int) {
        for frame in list as? [Object] ?? [] {
            let address = frame["address"] as? Int ?? 0
            let start = String(format: "0x%016lx", address - (frame["offsetIntoBinaryTextSegment"] as? Int ?? 0))
            let (id, name) = (frame["binaryUUID"] as? String ?? "", frame["binaryName"] as? String ?? "")
            images[id] = images[id] ?? ["type": "macho", "debug_id": id, "code_file": name, "image_addr": start]
            frames.append([
                "package": name, "instruction_addr": String(format: "0x%016lx", address), "image_addr": start,
                "parent_index": parent, "sample_count": frame["sampleCount"] as? Int ?? 1, "in_app": false,
            ])
            add(frame["subFrames"], under: frames.count - 1)
        }
    }
}
