import HangarModel

/// What a bundle's `form.template` says of one run. The device's name, and the arguments and environment, are left unread.
struct RunDetails {
    struct Image {
        let binary: Binary
        /// The addresses of its code.
        let start: UInt64
        let size: UInt64
    }

    private static let prefix: String = "com.apple.xray."

    private let form: Archived?
    private let run: Archived?
    private let symbolStores: [(key: Archived, value: Archived)]

    init(run number: Int, form: Archived?) {
        self.form = form
        run = form?[Self.prefix + "run.data"]?["$1"]?[number]
        symbolStores = form?[Self.prefix + "symbolstoremanager.symbolstores"]?[number]?.members ?? []
    }

    /// Such as `16.0 (16E140)`.
    var instrumentsVersion: String? { run?["runInfo"]?["_instrumentVersion"]?.string }

    func describe(_ recording: inout Recording) {
        let info = run?["runInfo"]
        recording.setup.target = info?["_targetProcessName"]?.string.map {
            Recording.Process(id: info?["_targetProcessPid"]?.integer, name: $0)
        }
        recording.setup.template = info?["_templateName"]?.string
        if let time = run?["runningTime"]?.integer, (1_000_000...Int(Span.limit)).contains(time) {
            recording.setup.duration = Nanoseconds(time).seconds
        }
        recording.context.device = run?["targetDevice"]?["_productType"]?.string
        recording.context.os = info?["_targetOperatingSystem"]?.string.map {
            OSVersion("\(info?["_targetPlatform"]?.string ?? "") \($0)")
        }
    }

    var processNames: [Int: String] {
        var names: [Int: String] = [:]
        for process in (run?["processDatas"]?.items ?? []) + [run?["target"]].compactMap(\.self) {
            if let id = process["_pid"]?.integer { names[id] = process["displayName"]?.string }
        }
        return names
    }

    var threadNames: [Int: String] {
        var names: [Int: String] = [:]
        for (_, thread) in run?["threadsByTID"]?.members ?? [] {
            if let id = thread["tid"]?.integer { names[id] = thread["preferredName"]?.string }
        }
        return names
    }

    /// In order of address.
    func images(ofProcess id: Int) -> [Image] {
        guard let store = symbolStores.first(where: { $0.key.string?.hasSuffix(".\(id)") == true })?.value else {
            return []
        }
        var (images, cache) = Self.signature(store[Self.prefix + "symbolstore.signature"], base: 0)
        if let cache, let listed = signatures(inCache: cache.id) {
            for address in store["dsc_load_addresses"]?.items.compactMap(\.integer) ?? [] {
                images += Self.signature(listed[address], base: cache.base).images
            }
        }
        return images.sorted { $0.start < $1.start }
    }

    /// The shared cache's libraries are listed once for all processes, by their addresses in it.
    private func signatures(inCache id: BuildID) -> [Int: Archived]? {
        let caches = form?[Self.prefix + "symbolstore.sharedcache.signatures"]?.members ?? []
        let cache = caches.first { key, _ in
            (key.data.map { BuildID(bytes: $0) } ?? key.string.flatMap { BuildID(hex: $0.utf8) }) == id
        }
        return (cache ?? (caches.count == 1 ? caches.first : nil)).map { _, images in
            Dictionary(images.members.compactMap { key, value in key.integer.map { ($0, value) } }) { $1 }
        }
    }

    /// A header; for each image a record, its path and its segments; and perhaps a trailer about the shared cache.
    private static func signature(_ value: Archived?, base: UInt64) -> (
        images: [Image], cache: (id: BuildID, base: UInt64)?
    ) {
        let view = BinaryView(bytes: Array(value?.data ?? []))
        guard view.word(at: 0) == 0xff01_ff02, view.word(at: 4) == 1, let count = view.word(at: 20) else {
            return ([], nil)
        }
        var images: [Image] = []
        var place: Int = 24
        for _ in 0..<count {
            guard let id = view.slice(at: place, count: 16), let segments = view.word(at: place + 48),
                let pathLength = view.word(at: place + 52), let path = view.text(at: place + 56, limit: pathLength),
                view.slice(at: place + 56 + pathLength, count: segments * 32) != nil
            else { break }
            place += 56 + pathLength
            for _ in 0..<segments {
                if view.text(at: place, limit: 16) == "__TEXT", let start = view.long(at: place + 16) {
                    images.append(
                        Image(
                            binary: Binary(applePath: path, id: BuildID(bytes: id)), start: start &+ base,
                            size: view.long(at: place + 24) ?? 0))
                }
                place += 32
            }
        }
        guard view.word(at: place) == 0x00c0_ffee, let id = view.slice(at: place + 8, count: 16),
            let cacheBase = view.long(at: place + 24)
        else { return (images, nil) }
        return (images, (BuildID(bytes: id), cacheBase))
    }
}
