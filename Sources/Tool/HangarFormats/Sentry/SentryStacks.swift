import HangarModel

/// The stacks in one of Sentry's events. Their frames are outermost first.
struct SentryStacks {
    private let listed: [JSONValue]
    private let exception: JSONValue?
    private let images: LoadedImages

    /// A list stands alone, or under `values`.
    static func values(of list: JSONValue?) -> [JSONValue] { (list?["values"] ?? list).list }

    init(event: JSONValue, exception: JSONValue?) {
        listed = Self.values(of: event["threads"])
        self.exception = exception
        images = LoadedImages(sentry: event["debug_meta"])
    }

    /// The executable in the app's bundle, for an event that names no app.
    var appName: String? { images.listed.first { $0.place == .app }?.name }

    /// The exception's own stack stands for its thread's, which the SDK may leave empty.
    func threads() throws(ReadError) -> (all: [WrittenThread], marked: Int?) {
        try Crash.check(threadCount: listed.count)
        var stacks = listed.map { (name: $0["name"]?.string, frames: $0["stacktrace"]?["frames"].list ?? []) }
        let id = exception?["thread_id"]?.scalarText
        var marked =
            listed.firstIndex { id != nil && $0["id"]?.scalarText == id }
            ?? listed.firstIndex { $0["crashed"]?.isTrue == true }
        if let own = exception?["stacktrace"]?["frames"].list, !own.isEmpty {
            if marked == nil { stacks.append((nil, [])) }
            marked = marked ?? stacks.count - 1
            stacks[marked ?? 0].frames = own
        }
        let all = try stacks.map { stack throws(ReadError) in
            try WrittenThread(name: stack.name, innermostFirst: frames(stack.frames))
        }
        return (all, marked)
    }

    /// MetricKit's tree, with each frame's `parent_index` and `sample_count`. Older SDKs send one stack, with neither.
    func flatTree() throws(ReadError) -> WrittenTree {
        let own = [exception?["stacktrace"]?["frames"].list ?? []].filter { !$0.isEmpty }
        let frames = own.first ?? listed.first?["stacktrace"]?["frames"].list ?? []
        var binaries = Interner<Binary>()
        var nodes: [WrittenTree.Node] = []
        var depths: [Int] = []
        nodes.reserveCapacity(frames.count)
        for frame in frames {
            let stated = frame["parent_index"]?.number ?? Double(nodes.count - 1)
            guard let parent = Int(exactly: stated), (-1..<nodes.count).contains(parent) else {
                throw .badPayload("has a frame whose parent_index is not that of an earlier frame")
            }
            depths.append(parent < 0 ? 1 : depths[parent] + 1)
            guard depths[nodes.count] <= CallTree.depthLimit else { throw .tooDeep }
            let place = images.frame(sentry: frame)
            nodes.append(
                WrittenTree.Node(
                    parent: Int32(parent),
                    frame: Frame(binary: binaries.number(for: place.binary), offset: place.offset),
                    count: frame["sample_count"]?.unsigned.map { Double($0) }))
        }
        return WrittenTree(threads: [nodes], binaries: binaries.values)
    }

    /// Innermost first. Sentry's server lists an inlined function as a frame of its own, at its caller's address.
    private func frames(_ outermostFirst: [JSONValue]) -> [WrittenFrame] {
        var frames: [WrittenFrame] = []
        for written in outermostFirst.reversed() {
            var frame = images.frame(sentry: written)
            // The linkage name gives the same function as a dSYM does. The server's own is shortened.
            let function = (written["symbol"] ?? written["function"])?.string ?? ""
            let file = (written["abs_path"] ?? written["filename"])?.string
            if file != nil, frame.offset != nil, let inner = frames.last, inner.offset == frame.offset,
                inner.binary == frame.binary,
                inner.symbols.count < WrittenFrame.inlineLimit, inner.symbols.last?.function != function
            {
                frame.symbols = frames.removeLast().symbols
            }
            frame.name(
                function, at: written["instruction_addr"]?.address, startingAt: written["symbol_addr"]?.address,
                file: file,
                line: written["lineno"]?.nonNegativeInt)
            frames.append(frame)
        }
        return frames
    }
}

extension LoadedImages {
    init(sentry debugMeta: JSONValue?) {
        self.init(
            (debugMeta?["images"]).list.map { image in
                (
                    image["image_addr"]?.address, image["image_size"]?.address,
                    (image["code_file"] ?? image["name"])?.string, image["debug_id"] ?? image["uuid"]
                )
            })
    }

    /// With an `addr_mode` of `rel:N`, the address is an offset in the image that has this place in the list.
    func frame(sentry written: JSONValue) -> WrittenFrame {
        let address = written["instruction_addr"]?.address
        if let mode = written["addr_mode"]?.string, mode.hasPrefix("rel:") {
            guard let index = Int(mode.dropFirst(4)), listed.indices.contains(index) else { return WrittenFrame() }
            return WrittenFrame(binary: listed[index], offset: address)
        }
        var frame = frame(
            at: address, start: written["image_addr"]?.address, path: (written["package"] ?? written["module"])?.string)
        // Where there are no addresses, the SDK's word is all that tells the app's code from a library's.
        if address == nil, frame.binary.place == .unknown, written["in_app"]?.isTrue == false {
            frame.binary.place = .system
        }
        return frame
    }
}
