import HangarModel

/// One of the recurring patterns into which Apple sorts a build's hangs, launches or disk writes.
struct Signature {
    let kind: Kind
    /// Apple's share for it, of its kind in its build.
    let weight: Double
    var logs: [DiagnosticLog] = []
    /// `Shop: Cart.total() + 24`.
    private let text: Line

    private static let kinds: [String?: Kind] = ["HANGS": .hang, "LAUNCHES": .launch, "DISK_WRITES": .diskWrite]

    init(type: JSONValue?, text: JSONValue?, weight: Double?) throws(ReadError) {
        guard let kind = Self.kinds[type?.string] else {
            throw .badPayload("has a signature of a type that is new to Hangar")
        }
        guard let weight, (0...100).contains(weight) else {
            throw .badPayload("has a signature whose weight is no share")
        }
        self.kind = kind
        self.weight = weight
        self.text = text?.text.map { Line($0.bytes) } ?? []
    }

    /// `listedWeight` is that of all the build's signatures of this kind. Each event carries its part of what is left, so
    /// that a build's events add up to 1, and a cause's share is Apple's.
    func event(of release: Release, listedWeight: Double) throws(ReadError) -> Event {
        var thread = WrittenThread()
        for log in logs { try log.addStacks(to: &thread) }
        thread.subtractCallees()
        if !thread.nodes.contains(where: { $0.samples > 0 }) { thread = try WrittenThread(innermostFirst: ownFrames) }

        var event = Event(kind: kind, context: Context(source: .appStoreConnect, release: release))
        event.particulars = Particulars()
        event.setStacks([thread])
        event.blamedThread = 0
        // Apple's weights are fractions. Some tools save them as percentages.
        let whole: Double = listedWeight > 1.5 ? 100 : 1
        let listed = max(listedWeight, weight)
        event.statedWeight = weight > 0 ? weight / listed : 0
        let unlisted = listed > 1e-9 && listed < whole - 1e-9 ? event.tree.samples * (whole - listed) / listed : 0
        event.particulars?.unplacedSamples = unlisted
        return event
    }

    /// With no logs, the signature's own function is all that is known.
    private var ownFrames: [WrittenFrame] {
        guard let (binary, function) = text.cut(at: ": ") else { return [] }
        var frame = WrittenFrame(binary: Binary(name: binary.trimmed.string, id: nil))
        frame.name(function.sum?.name ?? function, distance: nil, place: nil)
        return [frame]
    }
}
