import HangarModel

extension Timeline {
    /// Hangs and hitches, then each thread's lanes, main threads first.
    package init(_ recording: Recording, table: SiteTable) {
        self.init()
        let names = StackNames(recording.stacks, table: table)
        let early: (Slice, Slice) -> Bool = { ($0.span.start, $1.span.duration) < ($1.span.start, $0.span.duration) }
        let hangs: [Slice] = recording.hangs.map { slice(recording[$0.type] ?? "Hang", $0.span) }
        addLane("Hangs", in: "Responsiveness", hangs.sorted(by: early))
        let hitches: [Slice] = recording.hitches.map { slice(recording[$0.note] ?? "Hitch", $0.span) }
        addLane("Hitches", in: "Responsiveness", hitches.sorted(by: early))
        let threads: [Int32] = Array(0..<Int32(recording.threads.count))
        let isMain: (Int32) -> Bool = { recording.threads[Int($0)].isMain }
        for thread in threads.filter(isMain) + threads.filter({ !isMain($0) }) + [-1] {
            let group: String = recording.title(of: thread)
            func add<Item: Timed>(_ lane: String, _ items: [Item], _ name: (Item) -> String?) {
                addLane(lane, in: group, items.all(on: thread).map { slice(name($0) ?? "unnamed", $0.span) })
            }
            add("State", recording.states) { $0.state.rawValue }
            addLane("Samples", in: group, flameChart(of: thread, in: recording, names: names))
            add("System calls", recording.calls) { recording[$0.name] }
            add("Signposts", recording.signposts) { recording[$0.name] }
            add("Update groups", recording.updateGroups) { recording[$0.label] }
            add("Updates", recording.updates) { update in
                recording[update.view].map { $0 + (update.kind == .body ? ".body" : "") }
            }
        }
    }

    /// A function's slice lasts while it is on the stack of sample after sample. A gap in the samples ends them all.
    private mutating func flameChart(of thread: Int32, in recording: Recording, names: StackNames) -> [Slice] {
        var slices: [Slice] = []
        // From the outermost in: a node of the trie, whose numbers rise with depth, and its slice.
        var open: [(node: Int32, slice: Int)] = []
        var reached: Nanoseconds = 0
        var allowance: Nanoseconds = 0
        func close(past node: Int32, at time: Nanoseconds) {
            while let last = open.last, last.node > node {
                slices[last.slice].span = Span(from: slices[last.slice].span.start, to: time)
                open.removeLast()
            }
        }
        for index in recording.samples.all(on: thread).indices {
            let sample: Recording.Sample = recording.samples[index]
            if sample.time > reached + allowance { close(past: -1, at: reached) }
            var node: Int32 = names.attribution(of: sample.stack).leaf
            var fresh: [Int32] = []
            while true {
                close(past: node, at: sample.time)
                if node == open.last?.node ?? -1 { break }
                fresh.append(node)
                node = names.trie.parent(of: node)
            }
            for node in fresh.reversed() {
                open.append((node, slices.count))
                slices.append(slice(names.table.labels[names.trie.label(of: node)].title, sample.span))
            }
            allowance = recording.length(ofSampleAt: index)
            reached = sample.time + allowance
        }
        close(past: -1, at: reached)
        return slices
    }
}

extension Recording {
    fileprivate func title(of number: Int32) -> String {
        guard number >= 0 else { return "Unknown thread" }
        let thread: Thread = threads[Int(number)]
        return thread.title + (name(ofProcess: thread.process).map { " of \($0)" } ?? "")
    }
}
