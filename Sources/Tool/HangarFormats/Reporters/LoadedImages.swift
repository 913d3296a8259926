import HangarModel

/// The images that a reporter inside an app lists, and the frames in them.
struct LoadedImages {
    private struct Image {
        let start: UInt64
        let size: UInt64
        let binary: Binary
    }

    /// In the order of the report's list.
    private(set) var listed: [Binary] = []
    private var byStart: [UInt64: Binary] = [:]
    private var byName: [String?: Binary] = [:]
    private var sorted: [Image] = []

    init(_ images: [(start: UInt64?, size: UInt64?, path: String?, id: JSONValue?)]) {
        for image in images {
            // Sentry's debug ids may go on after the UUID, with a number that is not part of it.
            let id = image.id?.text.flatMap { BuildID(stated: $0.bytes.prefix(36)) }
            let binary = Self.binary(at: image.path, id: id, start: image.start)
            listed.append(binary)
            if binary.name != nil { byName[binary.name] = byName[binary.name] ?? binary }
            guard let start = image.start else { continue }
            byStart[start] = binary
            sorted.append(Image(start: start, size: image.size ?? 0, binary: binary))
        }
        sorted.sort { $0.start < $1.start }
    }

    /// `start` and `path` are what the frame itself says of its image.
    func frame(at address: UInt64?, start: UInt64?, path: @autoclosure () -> String?) -> WrittenFrame {
        // The list comes first. In the Simulator, KSCrash puts the frames of the shared cache into the wrong image.
        if let address, case let count = sorted.countOfLeading(where: { $0.start <= address }), count > 0,
            address - sorted[count - 1].start < sorted[count - 1].size
        {
            return WrittenFrame(binary: sorted[count - 1].binary, offset: address - sorted[count - 1].start)
        }
        var offset: UInt64?
        if let address, let start, start > 0, address >= start { offset = address - start }
        if let start, offset != nil, let binary = byStart[start], binary.name != nil {
            return WrittenFrame(binary: binary, offset: offset)
        }
        let own = Self.binary(at: path(), id: start.flatMap { byStart[$0]?.id }, start: address)
        return WrittenFrame(binary: own.id == nil ? byName[own.name] ?? own : own, offset: offset)
    }

    private static func binary(at path: String?, id: BuildID?, start: UInt64?) -> Binary {
        var binary = Binary(applePath: path ?? "", id: id)
        if binary.place == .unknown, start.map(WrittenTree.isInSharedRegion) == true { binary.place = .system }
        return binary
    }
}

extension Channel {
    /// From the `build_type` of KSCrash and of Sentry's SDK. Nil where that could not tell.
    init?(buildType: String?) {
        switch buildType?.lowercased() {
        case "simulator", "debug": self = .development
        case "test": self = .testFlight
        case "app store", "enterprise", "adhoc": self = .appStore
        default: return nil
        }
    }
}
