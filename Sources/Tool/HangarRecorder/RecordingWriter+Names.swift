#if os(Linux)
    import HangarModel
    import HangarSymbols

    extension RecordingWriter {
        /// Puts the functions' names and lines into the recording, so that it outlives the build that ran. Returns the
        /// program's own binaries that have none.
        func addNames(alsoFrom symbolPaths: [String]) throws -> [String] {
            let paths = binaries.compactMap { $0.file.readablePath() }
            defer {
                for (_, file) in binaries { file.removeCopy() }
                flush()
            }
            let symbolicator = try Symbolicator(index: SymbolIndex(paths: symbolPaths + paths))
            var unnamed: [String] = []
            let placesByBinary = Dictionary(grouping: places.keys, by: \.binary)
            for (number, ownPlaces) in placesByBinary.sorted(by: { $0.key < $1.key }) {
                let (binary, file) = binaries[number]
                if binary.isInSystemPlace { symbolicator.findInstalled(binary) }
                let sorted = ownPlaces.sorted { $0.offset < $1.offset }
                let found =
                    binary.id.map { symbolicator.symbols(in: $0, at: sorted.map(\.offset)) } ?? sorted.map { _ in [] }
                var isNamed = false
                for (place, symbols) in zip(sorted, found) {
                    let fallback = places[place]?.map { [Symbol(function: $0)] } ?? []
                    for name in symbols.isEmpty ? fallback : symbols {
                        symbol(name, at: place)
                        isNamed = true
                    }
                }
                if !isNamed, !binary.isInSystemPlace { unnamed.append(file.path) }
            }
            return unnamed
        }
    }
#endif
