import HangarModel

extension Backtrace {
    /// It leaves out the copies of memory, and all registers but the stack pointer.
    static let sieve: Sieve = .members(
        ["timestamp", "kind", "description", "faultAddress", "platform"],
        [
            "threads": .members(
                ["name", "crashed"],
                [
                    "registers": .members(["rsp", "sp"]),
                    "frames": .members(
                        ["kind", "address", "symbol", "description", "image", "inlined"],
                        ["sourceLocation": .members(["file", "line"])]),
                ]), "images": .members(["name", "buildId", "path", "baseAddress", "endOfText"]),
        ])

    init(json: JSONValue) {
        self.init()
        description = json["description"]?.string ?? ""
        faultAddress = json["faultAddress"]?.address
        platform = json["platform"]?.string ?? ""
        date = json["timestamp"].flatMap(Timestamps.read)
        for thread in json["threads"].list {
            let hasCrashed = thread["crashed"]?.isTrue == true
            if hasCrashed { stackPointer = (thread["registers"]?["rsp"] ?? thread["registers"]?["sp"])?.address }
            threads.append(
                Thread(
                    name: thread["name"]?.string, hasCrashed: hasCrashed,
                    frames: thread["frames"].list.compactMap(Self.frame)))
        }
        images = json["images"].list.compactMap { image in
            guard let start = image["baseAddress"]?.address, let end = image["endOfText"]?.address else { return nil }
            let id = image["buildId"]?.text.flatMap { BuildID(padding: $0.bytes) }
            return Image(start: start, end: end, id: id, path: (image["path"] ?? image["name"])?.string ?? "")
        }
    }

    /// Nil for the entries that stand for frames that were left out.
    private static func frame(_ written: JSONValue) -> Frame? {
        guard let address = written["address"]?.address else { return nil }
        let described = written["description"]?.text.map { Line($0.bytes) }.map { ($0.sum?.name ?? $0).string }
        return Frame(
            address: address, function: written["symbol"]?.string ?? described, image: written["image"]?.string,
            file: written["sourceLocation"]?["file"]?.string,
            line: written["sourceLocation"]?["line"]?.nonNegativeInt,
            isInlined: written["inlined"]?.isTrue == true, isAsync: written["kind"]?.string == "asyncResumePoint")
    }
}
