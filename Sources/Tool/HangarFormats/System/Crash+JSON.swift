import HangarModel

extension Crash {
    static func isBody(_ value: JSONValue) -> Bool {
        value["usedImages"] != nil && value["threads"] != nil || value["procName"] != nil && value["exception"] != nil
    }

    /// From the body of an `.ips` file of type 309.
    init(body: JSONValue, header: Identity, warnings: inout [String]) throws(ReadError) {
        self.init(identity: header)
        identity.add(body: body)
        role = body["procRole"]?.string
        let exception: JSONValue? = body["exception"]
        exceptionType = Line(
            (Self.lines(exception?["type"]) + Self.lines(exception?["signal"])).joined(separator: [32]))
        exceptionSubtype = Self.lines(exception?["subtype"]).first
        exceptionMessage = Self.lines(exception?["message"]).first
        exceptionCode = exception?["rawCodes"]?.items.first { _ in true }?.unsigned
        exceptionName = body["exceptionReason"]?["name"]?.string
        exceptionReason = body["exceptionReason"]?["composed_message"]?.string
        if let ending = body["termination"], let namespace = ending["namespace"]?.string {
            termination =
                [Line("Namespace \(namespace), Code \(ending["code"]?.string ?? "")".utf8)]
                + Self.lines(ending["indicator"]) + Self.lines(ending["reasons"]) + Self.lines(ending["details"])
        }
        information = body["asi"]?.members.flatMap { Self.lines($0.value) } ?? []
        memoryRegion = (body["vmRegionInfo"] ?? body["vmregioninfo"])?.string
        isDisclaimed = body["isSimulated"].isSet || body["isNonFatal"].isSet

        let binaries: [Binary] = body["usedImages"]?.items.map(Self.binary) ?? []
        var triggered: Int?
        for thread in body["threads"].map({ Array($0.items) }) ?? [] {
            if thread["triggered"].isSet { triggered = triggered ?? threads.count }
            let name: String? = (thread["name"] ?? thread["queue"])?.string
            threads.append(try WrittenThread(name: name, innermostFirst: Self.frames(thread["frames"], in: binaries)))
        }
        let faulting: UInt64? = (body["faultingThread"] ?? body["legacyInfo"]?["threadHighlighted"])?.unsigned
        crashedThread = triggered ?? faulting.flatMap { $0 < threads.count ? Int($0) : nil }
        if crashedThread == nil, faulting != nil {
            warnings.append("lacks the thread that it says crashed")
            threads.append(WrittenThread())
            crashedThread = threads.count - 1
        }

        var thrown: [WrittenFrame] = Self.frames(body["lastExceptionBacktrace"], in: binaries)
        // macOS keeps an exception's backtrace as text.
        if thrown.isEmpty, let text = body["asiBacktraces"]?.items.first(where: { _ in true }) {
            let list = ImageList(body["usedImages"]?.items.compactMap(Self.range) ?? [], of: identity)
            thrown = CrashFrames.frames(Self.lines(text), in: list)
        }
        exceptionStack = thrown.isEmpty ? nil : try WrittenThread(innermostFirst: thrown)
    }

    /// The lines of a string, or of each string in an array.
    private static func lines(_ value: JSONValue?) -> [Line] {
        guard let value else { return [] }
        return (value.isArray ? Array(value.items) : [value]).compactMap(\.text)
            .flatMap { Array($0.bytes).split(separator: UInt8(ascii: "\n")) }
    }

    private static func binary(_ image: JSONValue) -> Binary {
        let id: BuildID? = image["uuid"]?.text.flatMap { BuildID(stated: $0.bytes) }
        var binary = Binary(applePath: image["path"]?.string ?? "", id: id)
        binary.name = image["name"]?.string ?? binary.name
        // The path of a Simulator's own framework is blanked to this.
        if image["path"]?.string?.hasPrefix("/Volumes/VOLUME/") == true,
            image["CFBundleIdentifier"]?.string?.hasPrefix("com.apple.") == true
        {
            binary.place = .system
        }
        return binary
    }

    private static func range(_ image: JSONValue) -> ImageList.Entry? {
        guard let base = image["base"]?.unsigned, let size = image["size"]?.unsigned, size > 0 else { return nil }
        return ImageList.Entry(start: base, end: base &+ (size - 1), binary: binary(image))
    }

    /// An inlined function is listed as a frame of its own, before its caller and with the same offset.
    private static func frames(_ list: JSONValue?, in binaries: [Binary]) -> [WrittenFrame] {
        var frames: [WrittenFrame] = []
        var isInlined: Bool = false
        for item in list.map({ Array($0.items) }) ?? [] {
            var frame = WrittenFrame()
            if let index = item["imageIndex"]?.unsigned, index < binaries.count, binaries[Int(index)] != frame.binary {
                frame = WrittenFrame(binary: binaries[Int(index)], offset: item["imageOffset"]?.unsigned)
            }
            if isInlined, frames.last?.offset == frame.offset, frames.last?.binary == frame.binary {
                frame = frames.removeLast()
            }
            frame.name(
                item["symbol"]?.string ?? "", distance: item["symbolLocation"]?.unsigned,
                file: item["sourceFile"]?.string, line: item["sourceLine"]?.nonNegativeInt)
            frames.append(frame)
            isInlined = item["inline"].isSet
        }
        return frames
    }
}

extension JSONValue? {
    /// These reports write a flag as `true` or as 1.
    fileprivate var isSet: Bool { self?.isTrue == true || self?.unsigned == 1 }
}
