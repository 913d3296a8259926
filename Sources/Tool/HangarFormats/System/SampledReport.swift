import HangarModel

// These reports are text for people: some fields, and then a tree for each thread, drawn by indenting. A spindump has
// such a block for every process. This file finds the blocks that are about an app, and makes an event of each.

/// The text reports that hold call trees: resource reports, hang reports, spindump and `sample`.
struct SampledReport {
    /// One process's part. `sample` has only one.
    private struct Block {
        var title: Line = []
        var lines: ArraySlice<Line> = []

        /// The `Key: value` lines above the process's first thread.
        var fields: Fields { Fields(lines.prefix { SampledLine($0) == nil }) }

        var statedSamples: Double? {
            let fields = Fields(lines.prefix(40))
            return (fields["num samples"] ?? fields["microstackshots"])?.quantity?.value
        }

        /// From `Note: Unresponsive for 40 seconds before sampling`.
        var unresponsiveSeconds: Double? {
            lines.prefix(60).lazy.compactMap { $0.cut(at: "Unresponsive for ")?.after.quantity?.value }.first
        }

        var isSystemProcess: Bool {
            let folders = [
                "/System/", "/usr/libexec/", "/usr/sbin/", "/usr/bin/", "/sbin/", "/bin/", "/Library/Apple/",
            ]
            guard let path = fields["path"] else { return title.has(prefix: "kernel_task") }
            return folders.contains(where: path.has(prefix:)) && !path.has(prefix: "/System/Volumes/Data/")
        }
    }

    private var identity: Identity
    private let fields: Fields
    private let heaviest: [SampledLine]
    private var blocks: [Block] = []

    init(lines: ArraySlice<Line>, header: Identity) {
        let graph: Int? = lines.firstIndex { $0.trimmed.has(prefix: "Call graph:") }
        let starts: [Int] =
            graph.map { [$0] }
            ?? lines.indices.filter { index in
                ["Powerstats for:", "Process:"].contains(where: lines[index].trimmed.has(prefix:))
            }
        for (start, end) in zip(starts, starts.dropFirst() + [lines.endIndex]) {
            blocks.append(Block(title: lines[start].field?.value ?? [], lines: lines[start..<end]))
        }
        let top: ArraySlice<Line> = lines[..<(starts.first ?? lines.endIndex)]
        fields = Fields(top)
        heaviest = top.drop { !$0.trimmed.has(prefix: "Heaviest stack") }.dropFirst()
            .prefix { !$0.trimmed.has(prefix: "Heaviest stack") }.compactMap(SampledLine.init)
        identity = header
        identity.add(fields, mayPutBuildFirst: false)
    }

    /// A spindump that names no target has every process of the machine, and each app among them becomes an event.
    func report(warnings: inout [String]) throws(ReadError) -> Report {
        var places = [target ?? 0]
        if target == nil, blocks.count > 1 {
            let apps = blocks.indices.filter { !blocks[$0].isSystemProcess || blocks[$0].unresponsiveSeconds != nil }
            let namesTarget = identity.process != nil
            if !namesTarget { places = apps.isEmpty ? Array(blocks.indices) : apps }
            if namesTarget {
                warnings.append("has \(blocks.count) processes and none is its target, so the first was read")
            } else if places.count < blocks.count {
                let others = blocks.count - places.count
                warnings.append("lists every process: its apps were read, and the system's own (\(others)) left out")
            }
        }
        var events: [Event] = []
        for place in places { events.append(try event(ofProcessAt: place, warnings: &warnings)) }
        return identity(ofProcessAt: places[0]).report(events)
    }

    private func identity(ofProcessAt place: Int) -> Identity {
        guard place < blocks.count else { return identity }
        let own = blocks[place].fields
        var identity = identity
        if identity.process == nil { identity.add(own, mayPutBuildFirst: false) }
        identity.executableID = identity.executableID ?? own["uuid"].flatMap(BuildID.init(stated:))
        identity.bundleID = identity.bundleID ?? own["identifier"]?.string
        return identity
    }

    private func event(ofProcessAt place: Int, warnings: inout [String]) throws(ReadError) -> Event {
        let block = blocks.isEmpty ? Block() : blocks[place]
        let own = block.fields
        let identity = identity(ofProcessAt: place)
        var event = event(of: identity)
        if event.kind == .profile, event.particulars?.limit == nil, let before = block.unresponsiveSeconds {
            event.kind = .hang
            event.duration = before + (event.sampledDuration ?? 0)
        }
        event.particulars?.footprint = (fields["physical footprint"] ?? own["footprint"]).flatMap {
            ($0.cut(at: "->")?.after ?? $0).bytes(base: 1024)
        }
        event.particulars?.reachedThreadLimit = Self.threadLimit(in: block)
        let images = ImageList(lines: block.lines, of: identity)
        if images.isEmpty, !warnings.contains(Crash.lacksImages) { warnings.append(Crash.lacksImages) }
        let listings = ThreadListing.all(in: block.lines, samples: block.statedSamples)
        var threads: [WrittenThread?] = []
        var states: [SampledStates] = []
        for listing in listings {
            var own = SampledStates(
                isMeasured: event.particulars?.limit == nil && listing.id != nil, pid: identity.pid,
                cpuTime: listing.cpuTime, sampledTime: event.sampledDuration)
            threads.append(
                try WrittenThread(
                    name: listing.name, tree: listing.lines, total: listing.total, in: images, states: &own))
            states.append(own)
        }
        let main = listings.firstIndex(where: \.isMain) ?? 0
        let isWhole = !threads.isEmpty && threads[main] != nil
        if threads.contains(where: { $0 == nil }) {
            let rest = isWhole ? "some threads" : heaviest.isEmpty ? "its stacks" : "all but its heaviest stack"
            warnings.append("has lost the indentation of its call tree, so \(rest) cannot be read")
        }
        if !isWhole {
            if threads.isEmpty { threads = [nil] }
            threads[main] = try WrittenThread(heaviest: heaviest, of: identity.process, in: images)
        }
        event.setStacks(threads.map { $0 ?? WrittenThread() })
        event.blamedThread = main
        if isWhole { Self.add(states[main], of: listings, to: &event) }
        let stated = listings.isEmpty ? fields["steps"]?.quantity?.value ?? 0 : listings[main].total ?? 0
        let unlisted = isWhole ? 0 : max(stated - event.tree.samples, 0)
        // A resource report's other processes have their share of its steps. A spindump's are only bystanders.
        let others = event.particulars?.limit == nil ? [] : blocks.indices.filter { $0 != place }
        event.particulars?.unplacedSamples = others.reduce(unlisted) { $0 + (blocks[$1].statedSamples ?? 0) }
        return event
    }

    private static func add(_ states: SampledStates, of listings: [ThreadListing], to event: inout Event) {
        event.measurements = states.measurements
        guard let blocker = states.blocker, let holder = listings.firstIndex(where: { $0.id == blocker }) else {
            return
        }
        event.measurements = event.measurements ?? Measurements()
        event.measurements?.lockHolder = event.threads[holder]
    }

    /// From `Dispatch Thread Soft Limit Reached: 64`, or the older `Dispatch Thread Soft Limit: 64 reached in …`.
    private static func threadLimit(in block: Block) -> Int? {
        let line = block.lines.prefix(60).last { $0.trimmed.has(prefix: "Dispatch Thread ") && $0.has(" Limit") }
        return line?.cut(at: ":")?.after.firstWord.number.flatMap(Int.init(exactly:))
    }

    private var target: Int? {
        identity.pid.flatMap { pid in blocks.firstIndex { $0.title.has("[\(pid)]") } }
            ?? identity.process.flatMap { name in
                blocks.firstIndex {
                    $0.title.string == name || [" [", " ("].map { name + $0 }.contains(where: $0.title.has(prefix:))
                }
            }
    }

    private func event(of identity: Identity) -> Event {
        let word: String = fields["event"]?.string.lowercased() ?? ""
        guard let limit = limit(for: word) else {
            // A reason goes on to name the app, which may be called anything.
            let words: String = word + (fields["reason"]?.string.lowercased().prefix(14) ?? "")
            let isHang: Bool =
                ["hang", "spin", "runloop", "slow response", "unresponsive"].contains { words.contains($0) }
                || ["228", "328"].contains(identity.bugType)
            var event: Event = identity.event(isHang ? .hang : .profile)
            // Up to macOS 10.12 or so, the duration is only that of the sampling.
            let before: Double = fields["duration"]?.cut(at: "unresponsive for ")?.after.quantity?.value ?? 0
            if isHang { event.duration = fields["duration"]?.quantity.map { $0.value + before } }
            event.sampledDuration = (fields["duration sampled"] ?? fields["duration"])?.quantity?.value
            return event
        }
        let action: String? = fields["action taken"]?.string.lowercased()
        let isFatal: Bool = action?.contains("kill") ?? (identity.bugType == "206")
        let kinds: [Particulars.Limit.Resource: Kind] = [.cpu: .cpu, .writes: .diskWrite]
        var event: Event = identity.event(kinds[limit.resource] ?? (isFatal ? .kill : .profile))
        if limit.resource == .cpu {
            event.duration = limit.used
            event.sampledDuration = limit.over
        }
        if limit.resource == .writes { event.bytesWritten = limit.used }
        if isFatal {
            event.termination = Termination(statedReason: limit.resource == .cpu ? .cpuLimit : .resourceLimit)
        }
        event.particulars?.limit = limit
        event.particulars?.isSurvived = action == "none"
        return event
    }

    /// Old reports have only the sentence: `90 seconds cpu time over 120 seconds (…), exceeding limit of …`.
    private func limit(for word: String) -> Particulars.Limit? {
        let resources: [Particulars.Limit.Resource] = [.cpu, .writes, .wakeups]
        guard let resource = resources.first(where: { word.contains($0.rawValue) }) else { return nil }
        let key: String = resource.rawValue
        let amount: (Line?) -> Double? = { resource == .writes ? $0?.bytes(base: 1000) : $0?.quantity?.value }
        let span: Line? = fields[key]?.cut(at: " over ")?.after.drop { !$0.isDigit }
        var limit = Particulars.Limit(resource)
        limit.used = amount(fields["\(key) used"] ?? fields["\(key) caused"] ?? fields[key])
        limit.over = (fields["\(key) duration"] ?? span ?? fields["duration"])?.quantity?.value
        limit.allowed = amount(fields["\(key) limit"])
        limit.period = fields["limit duration"]?.quantity?.value
        return limit
    }
}
