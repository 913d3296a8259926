import HangarModel

/// One of the logs that Apple keeps as examples of a signature. Its numbers are strings, and its roots are outermost.
struct DiagnosticLog {
    private let log: JSONValue

    /// Logs have no ids, so repeats are found by their content.
    static func all(in response: JSONValue) -> [DiagnosticLog] {
        var seen: Set<Report.Fingerprint> = []
        let logs = response["productData"].list.flatMap { $0["diagnosticLogs"].list }
        return logs.filter { seen.insert($0.fingerprint).inserted }.map(DiagnosticLog.init)
    }

    /// For a log that came without its signature.
    func event() throws(ReadError) -> Event {
        let facts = log["diagnosticMetaData"]
        let word = facts?["event"]?.string?.lowercased() ?? ""
        let kind: Kind =
            if word.contains("write") || facts?["writesCaused"]?.string != nil {
                .diskWrite
            } else if word.contains("launch") { .launch } else { .hang }
        let release = Release(
            app: facts?["bundleId"]?.string, version: facts?["appVersion"]?.string,
            build: facts?["buildVersion"]?.string)
        let context = Context(
            source: .appStoreConnectLogs, release: release,
            device: facts?["deviceType"]?.string?.replacing("_", with: ","),
            os: facts?["osVersion"]?.string.map(OSVersion.init))
        var event = Event(kind: kind, context: context)
        event.bytesWritten = facts?["writesCaused"]?.text.flatMap { Line($0.bytes).bytes(base: 1000) }
        var thread = WrittenThread()
        try addStacks(to: &thread)
        thread.subtractCallees()
        event.setStacks([thread])
        event.blamedThread = 0
        return event
    }

    /// Adds its trees as further roots, with counts that include the callees'.
    func addStacks(to thread: inout WrittenThread) throws(ReadError) {
        let trees = log["callStackTree"].map { $0.isArray ? Array($0.items) : [$0] } ?? []
        let stacks = trees.flatMap { tree in
            tree["callStacks"].list.prefix(tree["callStackPerThread"]?.isTrue == true ? 1 : .max)
        }
        var pending = stacks.flatMap { $0["callStackRootFrames"].list }.reversed().map {
            (frame: $0, parent: -1, depth: 1)
        }
        while let (frame, parent, depth) = pending.popLast() {
            guard depth <= CallTree.depthLimit else { throw .tooDeep }
            let callees = frame["subFrames"].list
            let samples = frame["sampleCount"]?.unsigned.map { Double($0) } ?? (callees.isEmpty ? 1 : 0)
            thread.nodes.append(WrittenThread.Node(parent: parent, frame: Self.frame(frame), samples: samples))
            pending += callees.reversed().map { ($0, thread.nodes.count - 1, depth + 1) }
        }
    }

    private static func frame(_ written: JSONValue) -> WrittenFrame {
        var binary = Binary(
            name: written["binaryName"]?.string, id: written["binaryUUID"]?.text.flatMap { BuildID(stated: $0.bytes) })
        if written["address"]?.address.map(WrittenTree.isInSharedRegion) == true { binary.place = .system }
        var frame = WrittenFrame(binary: binary, offset: written["offsetIntoBinaryTextSegment"]?.address)
        // No arm64 instruction is at an odd address, so Apple has taken 1 from that one already.
        frame.isExact = (frame.offset ?? 0) % 2 == 1
        frame.name(
            written["symbolName"]?.string ?? "", distance: nil, file: written["fileName"]?.string,
            line: written["lineNumber"]?.nonNegativeInt)
        return frame
    }
}
