import HangarModel

/// Names the addresses in reports, each distinct one once, and remembers what they mean for the causes.
package final class SiteTable {
    /// An address with its names.
    struct Site {
        /// A range of `siteLabels`, outermost first.
        let labels: Range<Int32>
        /// The line in the innermost app function or, where it has none, in the innermost of a dependency.
        let line: Int32
        let origin: Image.Origin
        let part: Image.Part
        let delivery: EventDelivery
    }

    /// One of a site's functions.
    typealias SiteLabel = (number: Int32, role: Label.Role)

    /// All that a walk over stacks needs, as a value: reading it costs none of a class's access checks.
    struct View {
        let sites: [Site]
        let labels: [SiteLabel]
    }

    var view: View { View(sites: sites, labels: siteLabels) }

    private(set) var sites: [Site] = []
    private(set) var siteLabels: [SiteLabel] = []
    /// For each site, innermost first.
    private(set) var symbols: [[Symbol]] = []
    private(set) var labels: Interner<Label> = Interner()
    private(set) var lines: Interner<SourceLine> = Interner()

    /// A file in which each app function has been seen, for those that have no samples of their own.
    private(set) var files: [Int32: String] = [:]

    /// What each label with the role `dependency` belongs to.
    private(set) var dependencies: [Int32: Dependency] = [:]
    /// The binaries that the user gave symbols for, by which a wrong build is told from a missing one.
    let symbolsOnOffer: [Binary]

    private let source: any SymbolSource
    private let ownership: Ownership
    private var images: [Binary: Image] = [:]
    /// In front of `images`, by a few bits of the id: every event asks for a dozen, and hashing them would show.
    private var recentImages: [Image?] = [Image?](repeating: nil, count: 1024)
    private var labelsByFunction: [Function: Int32?] = [:]

    /// A symbol without what differs between the addresses in one function.
    private struct Function: Hashable {
        let image: ObjectIdentifier
        let symbol: Symbol
    }

    package init(symbols: any SymbolSource, ownership: Ownership = Ownership(), offering: [Binary] = []) {
        source = symbols
        symbolsOnOffer = offering
        self.ownership = ownership
    }

    func images(for binaries: [Binary]) -> [Image] {
        binaries.map { binary in
            let slot: Int = Int(
                truncatingIfNeeded: binary.id.map { (($0.high ^ $0.low) &* 0x9e37_79b9_7f4a_7c15) >> 54 } ?? 0)
            if let recent = recentImages[slot], recent.binary == binary { return recent }
            let image: Image = images[binary] ?? Image(binary, symbols: source, ownership: ownership)
            (images[binary], recentImages[slot]) = (image, image)
            return image
        }
    }

    /// The site of each frame. `names` are those that the frames' report carries.
    func sites(for frames: [Frame], in images: [Image], names: [CarriedName]) -> [Int32] {
        let found: [Int32] = sites(for: frames, in: images)
        guard !names.isEmpty else { return found }
        var carried: [SIMD2<Int32>: Int32] = [:]
        return zip(frames, found).map { frame, site in
            guard frame.name >= 0, symbols[Int(site)].allSatisfy({ $0.file == nil }) else { return site }
            if names[Int(frame.name)].symbols.isEmpty {
                return siteOfFunction(holding: frame, at: site, distance: names[Int(frame.name)].distance, in: images)
            }
            let key = SIMD2(frame.binary, frame.name)
            let named: Int32 = carried[key] ?? self.site(in: images[Int(frame.binary)], names[Int(frame.name)].symbols)
            carried[key] = named
            return named
        }
    }

    /// Where only the start of a function is known, all its unnamed addresses count as that start.
    private func siteOfFunction(holding frame: Frame, at site: Int32, distance: UInt64?, in images: [Image]) -> Int32 {
        guard symbols[Int(site)].isEmpty, let offset = frame.offset, let distance, distance <= offset else {
            return site
        }
        return sites(for: [Frame(binary: frame.binary, offset: offset - distance)], in: images)[0]
    }

    /// The event with its async callers' addresses put right.
    ///
    /// A reader takes 1 off each caller's address, since a return address lies past its call. But in the system's sampled
    /// reports, an async caller's address is the first byte of the part that will resume, and the byte before that is in
    /// some other function. Only symbols show which callers those are.
    func correctingAsyncCallers(in event: Event) -> Event {
        let isSampledBySystem =
            event.context.source == .system
            ? !event.showsLastMoment
            : event.context.source == .metrickit && (event.kind == .cpu || event.kind == .diskWrite)
        guard isSampledBySystem else { return event }
        let images = images(for: event.binaries)
        var corrected = event
        for (thread, tree) in event.threads.enumerated() {
            let callers = Set(tree.nodes.map(\.parent)).filter { index in
                guard index >= 0 else { return false }
                let frame = tree.nodes[Int(index)].frame
                return images[Int(frame.binary)].hasSymbols && frame.offset ?? .max < .max
            }.sorted()
            let next = callers.map { index in
                let frame = tree.nodes[Int(index)].frame
                return Frame(binary: frame.binary, offset: frame.offset.map { $0 + 1 })
            }
            for (place, site) in sites(for: next, in: images).enumerated()
            where symbols[Int(site)].last?.isResumePoint == true {
                corrected.threads[thread].nodes[Int(callers[place])].frame = next[place]
            }
        }
        return corrected
    }

    private func site(in image: Image, _ written: [Symbol]) -> Int32 {
        if let site = image.carriedSites[written] { return site }
        let names: [Symbol] = written.map { symbol in
            var plain: Symbol = source.demangled(symbol.function)
            (plain.file, plain.line) = (symbol.file, symbol.line)
            plain.module = plain.module ?? symbol.module ?? FunctionName.likelyModule(of: plain)
            return plain
        }
        let site: Int32 = addSite(in: image, at: nil, named: names)
        image.carriedSites[written] = site
        return site
    }

    /// Addresses not met before are looked up together, a binary at a time.
    private func sites(for frames: [Frame], in images: [Image]) -> [Int32] {
        var unmet: [Int32: Set<UInt64>] = [:]
        let wholeSites: [Int32] = images.map { $0.hasSymbols || $0.origin == .app ? -1 : wholeSite(of: $0) }
        let found: [Int32] = Array(unsafeUninitializedCapacity: frames.count) { found, count in
            for frame in frames {
                var site: Int32 = wholeSites[Int(frame.binary)]
                if site < 0 {
                    let image: Image = images[Int(frame.binary)]
                    site = frame.offset.map { image.sites[$0] ?? -1 } ?? wholeSite(of: image)
                    if site < 0, let offset = frame.offset { unmet[frame.binary, default: []].insert(offset) }
                }
                found.initializeElement(at: count, to: site)
                count += 1
            }
        }
        guard !unmet.isEmpty else { return found }
        for (binary, wanted) in unmet {
            let image: Image = images[Int(binary)]
            let offsets: [UInt64] = wanted.filter { image.sites[$0] == nil }.sorted()
            let names: [[Symbol]]? = image.hasSymbols ? image.id.map { source.symbols(in: $0, at: offsets) } : nil
            for (index, offset) in offsets.enumerated() {
                image.sites[offset] = addSite(in: image, at: offset, named: names?[index] ?? [])
            }
        }
        return sites(for: frames, in: images)
    }

    func labels(at site: Int32) -> [Label] {
        sites[Int(site)].labels.map { labels[siteLabels[Int($0)].number] }
    }

    func number(of label: Label) -> Int32 { labels.number(for: label) }

    var noLine: Int32 { lines.number(for: SourceLine(file: nil, line: nil)) }

    func line(of label: Int32, at site: Int32) -> Int32 {
        let symbol: Symbol? = symbols[Int(site)].first { FunctionName.enclosing($0.function) == labels[label].function }
        return lines.number(for: SourceLine(file: symbol?.file, line: symbol?.line))
    }

    private func wholeSite(of image: Image) -> Int32 {
        if let site = image.wholeSite { return site }
        let site: Int32 = addSite(in: image, at: nil, named: [])
        image.wholeSite = site
        return site
    }

    private func addSite(in image: Image, at offset: UInt64?, named given: [Symbol]) -> Int32 {
        let isNameless = given == [.nameless]
        let names = isNameless ? [] : given
        let first: Int32 = Int32(siteLabels.count)
        var innermost: (symbol: Symbol, role: Label.Role)?
        for symbol in names.reversed() {
            guard let number = label(for: symbol, in: image) else { continue }
            let role = labels[number].role
            siteLabels.append((number, role))
            guard role.canBeCause else { continue }
            if let file = symbol.file { files[number] = min(files[number] ?? file, file) }
            if role == .app || innermost?.role != .app { innermost = (symbol, role) }
        }
        if names.isEmpty {
            let place = "\(image.name)+" + (offset.map { "0x" + String($0, radix: 16) } ?? "?")
            let label =
                image.origin == .app
                ? Label(role: isNameless ? .passedOver : .app, binary: image.name, function: place, unnamedIn: image.id)
                : Label(role: .library, binary: image.name, function: nil)
            siteLabels.append((labels.number(for: label), label.role))
        }
        let line = SourceLine(file: innermost?.symbol.file, line: innermost?.symbol.line)
        let outermost = names.last?.function
        // `--mine` may claim a hook, which is then blamed like any other function.
        let isClaimed =
            !ownership.mine.isEmpty && image.origin != .system
            && names.contains { symbol in
                let function = FunctionName.enclosing(symbol.function)
                return ownership.isMine([function, symbol.function]) == true
            }
        sites.append(
            Site(
                labels: first..<Int32(siteLabels.count), line: lines.number(for: line), origin: image.origin,
                part: Self.part(of: outermost, in: image),
                delivery: isClaimed ? .claimed : EventDelivery(function: outermost, in: image)))
        symbols.append(names)
        return Int32(sites.count - 1)
    }

    private static func part(of function: String?, in image: Image) -> Image.Part {
        guard let function else { return image.part }
        // On Linux, SwiftPM renames a program's `main` after its module.
        if function == "main" || function == "\(image.name)_main" { return .main }
        // A static Linux program has the run loop in its own binary.
        if image.origin == .app, function.hasPrefix("_dispatch_main_queue_callback_4CF") { return .eventLoop }
        return image.part
    }

    /// Nil for generated code, which is left out of stacks altogether.
    private func label(for symbol: Symbol, in image: Image) -> Int32? {
        var whole = symbol
        whole.line = nil
        let key = Function(image: ObjectIdentifier(image), symbol: whole)
        if let known = labelsByFunction[key] { return known }
        let number = newLabel(for: symbol, in: image)
        labelsByFunction[key] = .some(number)
        return number
    }

    private func newLabel(for symbol: Symbol, in image: Image) -> Int32? {
        let library = Label(role: .library, binary: image.name, function: symbol.function)
        guard image.origin == .app || image.origin == .notMine else { return labels.number(for: library) }
        guard !FunctionName.isGenerated(symbol.function) else {
            return image.origin == .app ? nil : labels.number(for: library)
        }
        let author = Author(of: symbol, inBinary: image.name)
        var names = Self.spellings(of: symbol)
        if case .dependency(let dependency) = author { names.append(dependency.name) }
        // To claim a binary is not to claim the standard library's code in it.
        if author != .toolchain || image.origin == .notMine { names += image.spellings }
        let role: Label.Role =
            switch (ownership.isMine(names, file: symbol.file), author) {
            case (true?, _), (nil, .team): .app
            case (nil, .dependency): .dependency
            case (false?, _), (nil, .toolchain): .passedOver
            }
        if role == .passedOver, image.origin == .notMine { return labels.number(for: library) }
        let function = FunctionName.enclosing(symbol.function)
        let number = labels.number(for: Label(role: role, binary: image.name, function: function))
        if role == .dependency, case .dependency(let dependency) = author {
            let both = [dependency, dependencies[number] ?? dependency]
            dependencies[number] = both.min { ($0.isPackage ? 0 : 1, $0.name) < ($1.isPackage ? 0 : 1, $1.name) }
        }
        return number
    }

    /// The names by which `--mine` and `--not-mine` know a function.
    private static func spellings(of symbol: Symbol) -> [String] {
        let function = FunctionName.enclosing(symbol.function)
        return [function, symbol.function] + (symbol.module.map { [$0, "\($0).\(function)"] } ?? [])
    }
}
