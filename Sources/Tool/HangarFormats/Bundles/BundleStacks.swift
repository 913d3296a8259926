import HangarModel

/// Turns a run's arrays of addresses into stacks, with their images and names.
struct BundleStacks {
    /// The ways in which a column holds a stack, by its type.
    enum Shape: String {
        /// Fragments, innermost first. Each is an array of addresses in its low half, and a process in its high half.
        case fragments = "Backtrace"
        /// Such fragments, and a tag.
        case tagged = "TaggedBacktrace"
        /// The callers, the program counter and the process.
        case raw = "CoreProfileCallstack"
    }

    private static let nodeLimit: Int = 50_000_000

    private let files: BundleFiles
    private let details: RunDetails
    private let values: UniquedValues
    private var images: [UInt64: [RunDetails.Image]] = [:]
    private var archives: [BuildID: SymbolsArchive?] = [:]
    private let archiveNames: [BuildID: String]
    /// Numbers each pair of a process and an address, for `frames`. It is asked for most calls of most stacks.
    private var knownPlaces = RowInterner<SIMD4<Int32>>()
    private var frames: [Int32] = []
    /// The stack before, outermost first. The next one has most of its callers, which then need no looking up.
    private var last: [(place: SIMD2<UInt64>, stack: Int32)] = []
    /// Kept from one stack to the next, so that none allocates.
    private var room: [SIMD2<UInt64>] = []
    private(set) var names: [CarriedName] = []
    private(set) var problems: Set<String> = []

    init(files: BundleFiles, details: RunDetails, values: UniquedValues) {
        self.files = files
        self.details = details
        self.values = values
        let named = files.names(in: "symbols/stores").compactMap { name in
            BuildID(hex: name.utf8.prefix(36)).map { ($0, "symbols/stores/\(name)") }
        }
        archiveNames = Dictionary(named) { $1 }
    }

    /// Nil where an array that it needs is lacking.
    mutating func stack(_ reference: UInt64, as shape: Shape, in stacks: inout Recording.Stacks) -> Int32? {
        guard let outer = values.array(reference), stacks.count < Self.nodeLimit else { return nil }
        // Innermost first, and ready to look up.
        var places: [SIMD2<UInt64>] = []
        swap(&places, &room)
        defer { swap(&places, &room) }
        places.removeAll(keepingCapacity: true)
        if shape == .raw {
            guard outer.count >= 3 else { return nil }
            let callers = values.array(outer[0]).map(Array.init) ?? []
            places = [SIMD2(outer[2], outer[1])] + callers.filter { $0 != 0 }.map { SIMD2(outer[2], $0 - 1) }
        } else {
            guard let fragments = shape == .tagged ? outer.first.flatMap(values.array) : outer else { return nil }
            for fragment in fragments {
                guard let addresses = values.array(fragment & 0xffff_ffff), places.count <= CallTree.depthLimit else {
                    return nil
                }
                // The leaf is stored 1 past its instruction, so it is treated as the return addresses are.
                for address in addresses where address != 0 { places.append(SIMD2(fragment >> 32, address - 1)) }
            }
        }
        return stack(outermostFirst: places.prefix(CallTree.depthLimit).reversed(), in: &stacks)
    }

    private mutating func stack(
        outermostFirst places: some Collection<SIMD2<UInt64>>, in stacks: inout Recording.Stacks
    ) -> Int32 {
        let shared = zip(places, last).lazy.prefix { $0 == $1.place }.count { _ in true }
        last.removeLast(last.count - shared)
        for place in places.dropFirst(shared) {
            let number = Int(knownPlaces.number(for: unsafeBitCast(place, to: SIMD4<Int32>.self)))
            if number == frames.count { frames.append(addFrame(at: place, in: &stacks)) }
            let frame = frames[number]
            last.append((place, stacks.stack(calling: frame, from: last.last?.stack ?? -1)))
        }
        return last.last?.stack ?? -1
    }

    private mutating func addFrame(at place: SIMD2<UInt64>, in stacks: inout Recording.Stacks) -> Int32 {
        let (process, address) = (place.x, place.y)
        let loaded: [RunDetails.Image] =
            images[process] ?? values.array(process)?.first.map { details.images(ofProcess: Int(clamping: $0)) } ?? []
        images[process] = loaded
        let image = loaded[..<loaded.countOfLeading(where: { $0.start <= address })].last.flatMap {
            address - $0.start < $0.size ? $0 : nil
        }
        let offset = address - (image?.start ?? 0)
        var frame = Frame(
            binary: stacks.binaries.number(for: image?.binary ?? Binary(name: nil, id: nil)), offset: offset)
        if let id = image?.binary.id, let name = archive(of: id)?.name(at: offset) {
            frame.name = Int32(names.count)
            names.append(name)
        }
        return stacks.frames.number(for: frame)
    }

    private mutating func archive(of id: BuildID) -> SymbolsArchive? {
        if let known = archives[id] { return known }
        var archive: SymbolsArchive?
        do throws(BundleError) {
            if let name = archiveNames[id] { archive = try SymbolsArchive(files.bytes(of: name)) }
        } catch {
            problems.insert("\(error), so some functions are unnamed")
        }
        archives[id] = .some(archive)
        return archive
    }
}
