import HangarModel

/// What a run has of a cause from the field. Its function counts wherever it is on a stack, as a cause takes in its thin callees.
package struct SoughtCause: Sendable {
    package let id: String
    /// Nil where no stack has it.
    package private(set) var label: Label?
    /// Of all the time that has stacks. A wait outside a hang is no part of that, unless `hangar record` saw it.
    package private(set) var share: Double = 0
    /// The hangs that it is in, and for how long in all.
    package private(set) var hangs: Int = 0
    package private(set) var secondsInHangs: Double = 0
    /// The time in the system calls that it made, in hangs or not.
    package private(set) var secondsInCalls: Double = 0

    /// `id` may be the start of one.
    package init(id: String, in recording: Recording, table: SiteTable) {
        self.id = id
        let names = StackNames(recording.stacks, table: table)
        var sought: [Int32: Bool] = [:]
        var found: Label?
        // By the trie's nodes, each of which comes after its caller.
        var isInside: [Bool] = []
        func holds(_ stack: Int32) -> Bool {
            let leaf = Int(names.attribution(of: stack).leaf)
            while isInside.count <= leaf {
                let (number, parent) = (
                    names.trie.label(of: Int32(isInside.count)), names.trie.parent(of: Int32(isInside.count))
                )
                let isSought: Bool = sought[number] ?? table.labels[number].causeID.hasPrefix(id)
                sought[number] = isSought
                if isSought { found = table.labels[number] }
                isInside.append(isSought || parent >= 0 && isInside[Int(parent)])
            }
            return leaf >= 0 && isInside[leaf]
        }

        let weights: [Int32: Double] = recording.timeByStack(names: names)
        let own: Double = weights.reduce(0) { $0 + (holds($1.key) ? $1.value : 0) }
        if own > 0 { share = own / weights.values.reduce(0, +) }
        for hang in recording.hangs {
            let pieces = recording.pieces(in: hang.span, on: hang.thread)
            let seconds: Double = pieces.filter { holds($0.stack) }.seconds
            hangs += seconds > 0 ? 1 : 0
            secondsInHangs += seconds
        }
        let calls: [Recording.Call] = recording.calls.filter { $0.stack >= 0 && holds($0.stack) }
        secondsInCalls = calls.reduce(0) { $0 + $1.span.duration.seconds }
        if share > 0 || hangs > 0 || !calls.isEmpty { label = found }
    }
}
