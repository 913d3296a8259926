import HangarModel

/// A stackshot: one look at every thread of every process. Its frames are offsets into images that have no names.
enum Stackshot {
    static func isBody(_ value: JSONValue) -> Bool { value["processByPid"] != nil && value["binaryImages"] != nil }

    /// An event for the process that it was taken for or, failing that, for each that was in front.
    static func report(body: JSONValue, header: Identity) throws(ReadError) -> Report {
        guard header.bugType != "210", body["panicString"] == nil else { throw .otherReport("a kernel panic") }
        var identity = header
        identity.add(body: body)
        let process: (JSONValue) -> JSONValue? = { $0.string.flatMap { body["processByPid"]?.member(named: $0) } }
        let targets =
            body["pid"].flatMap(process).map { [$0] } ?? body["frontmostPids"].list.prefix(16).compactMap(process)
        guard !targets.isEmpty else { throw .otherReport("a stackshot that singles out no process") }
        let images = body["binaryImages"].list.map(binary)
        var events: [Event] = []
        for target in targets {
            var own = identity
            own.process = target["procname"]?.string
            own.bundleID = target["bundleID"]?.string ?? (own.process == identity.process ? identity.bundleID : nil)
            var event = try event(of: target, identity: own, images: images)
            event.particulars?.messages = [body["reason"]?.string].compactMap { $0.map { String($0.prefix(600)) } }
            events.append(event)
        }
        return identity.report(events)
    }

    private static func event(of process: JSONValue, identity: Identity, images: [Binary]) throws(ReadError) -> Event {
        let threads = (process["threadById"]?.members.map(\.value) ?? []).sorted {
            $0["id"]?.unsigned ?? .max < $1["id"]?.unsigned ?? .max
        }
        try Crash.check(threadCount: threads.count)
        guard !threads.isEmpty else { throw .badPayload("is a stackshot whose process has no threads") }
        // The main thread is the oldest, and ids only rise.
        let main = threads.firstIndex { $0["dispatch_queue_label"]?.string == "com.apple.main-thread" } ?? 0
        let stacks = threads.map { frames(of: $0, imageCount: images.count) }
        let names = names(ofImagesIn: stacks[main].map(\.image), among: images, process: identity.process)

        var written: [WrittenThread] = []
        for (thread, stack) in zip(threads, stacks) {
            let frames = stack.map { image, offset in
                guard let image else { return WrittenFrame() }
                var binary = images[image]
                binary.name = names[image] ?? binary.name
                return WrittenFrame(binary: binary, offset: offset)
            }
            let name = (thread["name"] ?? thread["dispatch_queue_label"])?.string
            var own = try WrittenThread(name: name, innermostFirst: frames)
            // TH_RUN covers a thread that only waits for a CPU, so that state says less.
            if thread["state"].list.contains(where: { $0.string == "TH_WAIT" }) { own.measure(.blocked) }
            written.append(own)
        }
        var event = identity.event(.profile)
        event.setStacks(written)
        event.blamedThread = main
        return event
    }

    /// Innermost first.
    private static func frames(of thread: JSONValue, imageCount: Int) -> [(image: Int?, offset: UInt64?)] {
        thread["userFrames"].list.map { pair in
            let numbers = pair.items.prefix(2).map(\.unsigned)
            guard numbers.count == 2, let image = numbers[0], image < imageCount else { return (nil, nil) }
            return (Int(image), numbers[1])
        }
    }

    /// `[uuid, base, kind]`. The kinds `S` and `C` are the shared cache, which holds all the system's libraries.
    private static func binary(_ image: JSONValue) -> Binary {
        let fields = Array(image.items.prefix(3))
        guard fields.count == 3 else { return Binary(name: nil, id: nil) }
        guard fields[2].string == "P" else { return Binary(name: "the system's libraries", id: nil, place: .system) }
        return Binary(name: nil, id: fields[0].text.flatMap { BuildID(stated: $0.bytes) })
    }

    /// The main thread starts in the loader, which calls the executable. The loader may be in the shared cache.
    private static func names(ofImagesIn mainThread: [Int?], among images: [Binary], process: String?) -> [Int: String]
    {
        let outermost = mainThread.reversed().prefix(2).compactMap(\.self).filter { !images[$0].isInSystemPlace }
        guard let first = outermost.first, let last = outermost.last, let process else { return [:] }
        return first == last ? [first: process] : [first: "dyld", last: process]
    }
}
