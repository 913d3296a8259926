import HangarModel

/// pprof's `profile.proto`, gzipped, with a sample type for each series. The field numbers are that file's.
package struct Pprof {
    /// The fields of `Profile`.
    private enum Field: Int {
        case sampleType = 1
        case sample, mapping, location, function, string
        case defaultSampleType = 14
    }

    /// A mapping, function or location, by the numbers that tell it from others of its field.
    private struct Entry: Hashable {
        let field: Field
        let key: SIMD3<Int>
    }

    /// A profile is built in memory, and every sample repeats its callers. This keeps it well under protobuf's 2 GB.
    package static let frameLimit: Int = 250_000_000

    private var profile = ProtobufMessage()
    private var strings: [String: Int] = [:]
    private var ids: [Entry: Int] = [:]
    private var counts: [Field: Int] = [:]

    package static func bytes(of all: [ExportedProfile]) throws(ExportError) -> [UInt8] {
        let frames: Int = all.flatMap(\.tables).reduce(0) { $0 + frameCount(of: $1) }
        guard frames <= frameLimit else { throw .tooManyFrames(count: frames, limit: frameLimit) }
        var pprof = Pprof()
        // The format wants the empty string first.
        _ = pprof.string("")
        let types: [Int] = all.map { pprof.string(typeName(of: $0, among: all)) }
        pprof.profile.add(Field.defaultSampleType.rawValue, number: types.first ?? 0)
        for (column, series) in all.enumerated() {
            let unit: Int = pprof.string([.events, .samples].contains(series.unit) ? "count" : series.wholeUnit)
            pprof.profile.add(Field.sampleType.rawValue, ProtobufMessage([1: types[column], 2: unit]))
            for (table, weights) in zip(series.tables, try series.wholeWeights()) {
                pprof.add(table, weights: weights, column: column, of: all.count)
            }
        }
        return try Gzip.compress(pprof.profile.bytes)
    }

    /// The kind, as `--kind` takes it, for its first source; `hang_monitor` for another; `hang_simulated` for test data.
    private static func typeName(of series: ExportedProfile, among all: [ExportedProfile]) -> String {
        let first: ExportedProfile? = all.first { $0.kind == series.kind && $0.isSimulated == series.isSimulated }
        return series.kind.rawValue + (first?.source == series.source ? "" : "_\(series.source.rawValue)")
            + (series.isSimulated ? "_simulated" : "")
    }

    private static func frameCount(of table: StackTable) -> Int {
        var depths: [Int] = []
        for node in table.nodes { depths.append(node.parent < 0 ? 1 : depths[node.parent] + 1) }
        return table.rows.reduce(0) { $0 + depths[$1.node] }
    }

    private mutating func add(_ table: StackTable, weights: [Int], column: Int, of columns: Int) {
        // The first mapping is taken for the main program, which would otherwise be whichever library sorts first.
        if let blamed = table.rows.filter({ $0.blamedNode != nil }).max(by: { $0.weight < $1.weight })?.blamedNode {
            _ = mapping(table.functions[table.nodes[blamed].function].binary)
        }
        // A caller gets its function's file too, or views by file would show the function twice.
        let callers: [Int] = zip(table.functions, table.heaviestPlaces).map {
            location(in: $0, at: StackTable.Place(file: $1.file))
        }
        for (row, weight) in zip(table.rows, weights) where weight > 0 {
            let locations: [Int] = table.stack(endingAt: row.node).map { node in
                let function: Int = table.nodes[node].function
                guard node == row.blamedNode, row.file != nil else { return callers[function] }
                return location(in: table.functions[function], at: StackTable.Place(file: row.file, line: row.line))
            }
            var sample = ProtobufMessage()
            sample.add(1, packed: locations)
            sample.add(2, packed: (0..<columns).map { $0 == column ? weight : 0 })
            let labels: KeyValuePairs<String, String?> = [
                "app": table.appName, "release": table.releases[row.release].name, "source": table.source.rawValue,
                "cause": row.causeID,
            ]
            for case (let key, let value?) in labels {
                sample.add(3, ProtobufMessage([1: string(key), 2: string(value)]))
            }
            profile.add(Field.sample.rawValue, sample)
        }
    }

    private mutating func location(in function: StackTable.Function, at place: StackTable.Place) -> Int {
        let (name, file): (Int, Int) = (string(function.name), string(place.file ?? ""))
        let (mapping, line): (Int, Int) = (mapping(function.binary), place.line ?? 0)
        // With no system name, pprof leaves the name alone. Otherwise it strips what looks like C++ parameters.
        let functionID: Int = id(of: .function, [name, file, mapping]) { ProtobufMessage([1: $0, 2: name, 4: file]) }
        return id(of: .location, [functionID, line, 0]) { id in
            var location = ProtobufMessage([1: id, 2: mapping])
            location.add(4, ProtobufMessage([1: functionID, 2: line]))
            return location
        }
    }

    private mutating func mapping(_ binary: String) -> Int {
        let name: Int = string(binary)
        // Saying that functions, files, lines and inlined frames are all there stops pprof symbolizing again.
        return id(of: .mapping, [name, 0, 0]) { ProtobufMessage([1: $0, 5: name, 7: 1, 8: 1, 9: 1, 10: 1]) }
    }

    /// Writes the entry on first use. Ids start at 1.
    private mutating func id(of field: Field, _ key: SIMD3<Int>, message: (_ id: Int) -> ProtobufMessage) -> Int {
        let entry = Entry(field: field, key: key)
        if let id = ids[entry] { return id }
        let id: Int = counts[field, default: 0] + 1
        ids[entry] = id
        counts[field] = id
        profile.add(field.rawValue, message(id))
        return id
    }

    private mutating func string(_ text: String) -> Int {
        if let index = strings[text] { return index }
        let index: Int = strings.count
        strings[text] = index
        profile.add(Field.string.rawValue, bytes: text.utf8)
        return index
    }
}
