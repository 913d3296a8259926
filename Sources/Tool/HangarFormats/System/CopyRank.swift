import CJSON
import HangarModel

extension Report.Rank {
    /// How much one copy of a system report tells. Source lines in the blamed stack count most, then names in it, and then
    /// all else that a copy may have lost: other threads, UUIDs and messages.
    init(ofSystemEvents events: [Event]) {
        var withSource = 0
        var withName = 0
        var rest = 0
        for event in events {
            for node in event.treeToBlame.nodes where node.frame.name >= 0 {
                withName += 1
                if event.names[Int(node.frame.name)].symbols.contains(where: { $0.file != nil }) { withSource += 1 }
            }
            rest += event.threads.count + event.names.count + event.binaries.count { $0.id != nil }
            rest += event.particulars?.messages.count ?? 0
        }
        let richness = min(withSource, 0xff) << 20 | min(withName, 0xff) << 12 | min(rest, 0xfff)
        self.init(richness: UInt64(richness), content: Report.Fingerprint(hashing: events.flatMap(\.telling)))
    }
}

extension Report.Fingerprint {
    init(hashing facts: [String?]) {
        let text = Array(facts.map { $0 ?? "" }.joined(separator: "\0").utf8)
        let hash = hangar_text_hash(text, text.count)
        self.init(high: hash.high, low: hash.low)
    }
}

extension Event {
    /// What can differ between two copies of a report that are equally rich.
    fileprivate var telling: [String?] {
        var facts: [String?] = [context.device, context.os?.description, context.release.channel.rawValue, message]
        facts += binaries.flatMap { [$0.name, $0.id?.description, $0.isInSystemPlace.description] }
        facts += names.flatMap(\.symbols).flatMap { [$0.function, $0.file, $0.line?.description] }
        facts += threads.map(\.nodes.count.description)
        facts += particulars?.threadNames ?? []
        facts += particulars?.messages ?? []
        facts += [particulars?.processState, termination?.memoryRegion, termination?.code?.description]
        return facts
    }
}
