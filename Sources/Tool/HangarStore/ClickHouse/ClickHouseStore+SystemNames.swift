import HangarModel

/// Rows for `libraries` and `ranges`.
struct SystemNameRows {
    let generation: UInt64
    private(set) var libraries = Packer()
    private(set) var ranges = Packer()

    init(generation: UInt64) {
        self.generation = generation
    }

    mutating func add(_ named: some Sequence<NamedRange>, in library: BuildID, named name: String) {
        let uuid = library.description
        libraries.text(uuid)
        libraries.text(name)
        libraries.fixed(generation)
        for range in named {
            ranges.text(uuid)
            ranges.fixed(range.offsets.lowerBound)
            ranges.text(range.function)
            ranges.fixed(range.offsets.upperBound - range.offsets.lowerBound)
            ranges.fixed(generation)
        }
    }
}

extension ClickHouseStore {
    package func namedLibraries() throws -> [BuildID: NamedLibrary] {
        let longest = "SELECT uuid, max(distance) AS longest FROM \(cluster.table("ranges")) GROUP BY uuid, start, name"
        let extents = try cluster.rows(
            Select(integers: ["count(*) + sum(longest)"], strings: ["uuid"], from: "(\(longest)) GROUP BY uuid"),
            on: Self.home)
        let extentsByID = Dictionary(uniqueKeysWithValues: extents.map { ($0.blobs[0], $0.integers[0]) })
        var libraries: [BuildID: NamedLibrary] = [:]
        try cluster.forEach(
            Select(strings: ["uuid", "name"], from: "\(cluster.table("libraries")) FINAL"), on: Self.home
        ) { row in
            guard let id = BuildID(hex: row.blobs[0]) else { throw Unpacker.Damage() }
            libraries[id] = NamedLibrary(name: row.text(1), extent: extentsByID[row.blobs[0]] ?? 0)
        }
        return libraries
    }

    package func namedRanges(in library: BuildID) throws -> [NamedRange] {
        let select = Select(
            integers: ["start", "max(distance)"], strings: ["name"],
            from: "\(cluster.table("ranges")) WHERE uuid = '\(library)' GROUP BY start, name ORDER BY start, name")
        return try cluster.rows(select, on: Self.home).map { row in
            let start = row.unsigned(0)
            return NamedRange(offsets: start...max(start, start &+ row.unsigned(1)), function: row.text(0))
        }
    }

    package func learn(_ ranges: [NamedRange], in library: BuildID, named name: String) throws {
        var rows = SystemNameRows(generation: try schema.generation())
        rows.add(ranges, in: library, named: name)
        try write(rows)
    }

    func write(_ rows: SystemNameRows) throws {
        try cluster.insert([rows.ranges], into: "ranges")
        try cluster.insert([rows.libraries], into: "libraries")
    }
}
