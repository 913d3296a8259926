import HangarModel

/// A JetsamEvent: a list of all processes, in which those that were killed have a reason. It has no stacks,
/// bundle ids or versions.
enum Jetsam {
    static func isBody(_ value: JSONValue) -> Bool { value["memoryStatus"] != nil && value["processes"] != nil }

    static func report(body: JSONValue, header: Identity) throws(ReadError) -> Report {
        var identity: Identity = header
        identity.add(body: body)
        let pageSize: Double? = body["memoryStatus"]?["pageSize"]?.unsigned.map { Double($0) }
        let largest: String? = body["largestProcess"]?.string
        let events: [Event] = (body["processes"].map { Array($0.items) } ?? []).compactMap { process in
            guard let word = process["reason"]?.string else { return nil }
            var ending = Termination(statedReason: reason(for: word))
            ending.jetsamReason = word
            var event: Event = identity.event(ending.kind)
            event.context.release = Release(app: process["name"]?.string)
            event.termination = ending
            event.particulars?.footprint = process["rpages"]?.unsigned.flatMap { pages in
                pageSize.map { $0 * Double(pages) }
            }
            let states: [String] = process["states"]?.items.compactMap(\.string) ?? []
            event.particulars?.processState = states.isEmpty ? nil : states.joined(separator: ", ")
            event.particulars?.largestProcess = largest
            return event
        }
        guard !events.isEmpty else { throw .otherReport("a jetsam report in which no process was killed") }
        return identity.report(events)
    }

    /// The words are those of XNU's `memorystatus_kill_cause_name`.
    private static func reason(for word: String) -> ExitReason? {
        switch word {
        case "per-process-limit", "highwater": .memoryLimit
        case "vm-pageshortage", "vm-thrashing", "proc-thrashing", "fc-thrashing", "zone-map-exhaustion",
            "vm-compressor-thrashing", "vm-compressor-space-shortage", "low-swap", "sustained-memory-pressure",
            "vm-pageout-starvation":
            .memoryPressure
        case "vnode-limit": .vnodeLimit
        case "idle-exit", "long-idle-exit": .idleExit
        default: nil
        }
    }
}
