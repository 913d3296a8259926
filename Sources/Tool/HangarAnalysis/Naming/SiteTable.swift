import HangarModel

// A report has addresses, and a fleet's reports have the same few thousand again and again. Each distinct one becomes a
// site: its functions, inlined ones included, and whose code they are. A site is looked up once, and after that a stack
// is only a list of site numbers, which is what makes blaming a hundred thousand stacks quick.

/// Names the addresses in reports, each distinct one once, and remembers what they mean for the causes.
package final class SiteTable {
    /// An address with its names.
    struct Site {
        /// A range of `siteLabels`, outermost first.
        let labels: Range<Int32>
        /// The line in the innermost app function or, where it has none, in the innermost of a dependency.
        let line: Int32
        let origin: NamedImage.Origin
        let part: NamedImage.Part
        let delivery: EventDelivery
        /// Whether its symbols name a source file, in which case they beat any name that a report carries.
        let hasFile: Bool
    }

    /// One of a site's functions: its label's number and its own, in the `BlameTable`.
    typealias SiteLabel = (number: Int32, function: Int32, role: Label.Role)

    /// All that a walk over stacks needs, as a value: reading it costs none of a class's access checks.
    struct View {
        let sites: [Site]
        let labels: [SiteLabel]
    }

    var view: View { View(sites: sites, labels: siteLabels) }

    package var siteCount: Int { sites.count }

    private(set) var sites: [Site] = []
    private(set) var siteLabels: [SiteLabel] = []
    package let blames = BlameTable()
    package private(set) lazy var blamer = Blamer(table: self)
    var labels: Interner<Label> { blames.labels }
    var lines: Interner<SourceLine> { blames.lines }

    /// Symbols without their lines. All the builds of an app share most of them.
    private var bareSymbols = Interner<Symbol>()
    /// Every site's symbols, end to end and innermost first. `symbolEnds` has where each site's end.
    private var siteSymbols: [(bare: Int32, line: Int?)] = []
    private var symbolEnds: [Int] = [0]

    /// The binaries that the user gave symbols for, by which a wrong build is told from a missing one.
    let symbolsOnOffer: [Binary]

    private let source: any SymbolSource
    private let ownership: Ownership
    private var images: [Binary: NamedImage] = [:]
    /// In front of `images`, by a few bits of the id: every event asks for a dozen, and hashing them would show.
    private var recentImages = [NamedImage?](repeating: nil, count: 1024)
    /// The names that the last report carried, and the site that each was given. A recording's events share one list.
    private var carried: (names: [CarriedName], sites: [(image: ObjectIdentifier, site: Int32)?]) = ([], [])
    /// Nil for generated code.
    private var labelsBySymbol: [SymbolInImage: SiteLabel?] = [:]

    /// By image, the offsets that have no site yet.
    private typealias UnmetAddresses = [ObjectIdentifier: (image: NamedImage, offsets: Set<UInt64>)]

    /// All that a label depends on, which is the same in every build of a binary.
    private struct SymbolInImage: Hashable {
        let bare: Int32
        let spellings: [String]
        let origin: NamedImage.Origin
    }

    package init(symbols: any SymbolSource, ownership: Ownership = Ownership(), offering: [Binary] = []) {
        source = symbols
        symbolsOnOffer = offering
        self.ownership = ownership
    }

    func images(for binaries: [Binary]) -> [NamedImage] {
        binaries.map { binary in
            let hash: UInt64 = binary.id.map { ($0.high ^ $0.low) &* 0x9e37_79b9_7f4a_7c15 } ?? 0
            // Its top ten bits choose among the 1,024 slots.
            let slot = Int(truncatingIfNeeded: hash >> 54)
            if let recent = recentImages[slot], recent.binary == binary { return recent }
            let image: NamedImage = images[binary] ?? NamedImage(binary, symbols: source, ownership: ownership)
            images[binary] = image
            recentImages[slot] = image
            return image
        }
    }

    /// Innermost first.
    func symbols(at site: Int32) -> [Symbol] {
        siteSymbols[symbolEnds[Int(site)]..<symbolEnds[Int(site) + 1]].map { bare, line in
            var symbol = bareSymbols[bare]
            symbol.line = line
            return symbol
        }
    }

    /// Whether an event can be blamed without asking for any name.
    package func knowsAddresses(of event: Event) -> Bool {
        var unmet: UnmetAddresses = [:]
        noteUnmetAddresses(of: event, in: &unmet)
        return unmet.isEmpty
    }

    /// Asks for all the names that these events need, a binary at a time, which is far quicker than an event at a time.
    package func lookUpAddresses(of events: [Event]) {
        var unmet: UnmetAddresses = [:]
        for event in events { noteUnmetAddresses(of: event, in: &unmet) }
        for (image, offsets) in unmet.values { lookUp(offsets, in: image) }
    }

    private func noteUnmetAddresses(of event: Event, in unmet: inout UnmetAddresses) {
        let images = images(for: event.binaries)
        let hasSymbols = images.map(\.hasSymbols)
        guard hasSymbols.contains(true) else { return }
        for node in event.treeToBlame.nodes where hasSymbols[Int(node.frame.binary)] {
            let image = images[Int(node.frame.binary)]
            guard let offset = node.frame.offset, image.sites[offset] == nil else { continue }
            unmet[ObjectIdentifier(image), default: (image, [])].offsets.insert(offset)
        }
    }

    private func lookUp(_ wanted: Set<UInt64>, in image: NamedImage) {
        let offsets = wanted.filter { image.sites[$0] == nil }.sorted()
        let names = image.hasSymbols ? image.id.map { source.symbols(in: $0, at: offsets) } : nil
        for (index, offset) in offsets.enumerated() {
            image.sites[offset] = addSite(in: image, at: offset, named: names?[index] ?? [])
        }
    }

    /// The site of each frame. `names` are those that the frames' report carries.
    func sites(for frames: [Frame], in images: [NamedImage], names: [CarriedName]) -> [Int32] {
        let found: [Int32] = sites(for: frames, in: images)
        guard !names.isEmpty else { return found }
        if names != carried.names { carried.sites = Array(repeating: nil, count: names.count) }
        // Two arrays are compared at once if they share their storage, so an equal list is taken too.
        carried.names = names
        return zip(frames, found).map { frame, site in
            guard frame.name >= 0, !sites[Int(site)].hasFile else { return site }
            let name = Int(frame.name)
            let image: NamedImage = images[Int(frame.binary)]
            if let known = carried.sites[name], known.image == ObjectIdentifier(image) { return known.site }
            if names[name].symbols.isEmpty {
                return siteOfFunction(holding: frame, at: site, distance: names[name].distance, in: images)
            }
            let named: Int32 = self.site(in: image, names[name].symbols)
            carried.sites[name] = (ObjectIdentifier(image), named)
            return named
        }
    }

    /// Where only the start of a function is known, all its unnamed addresses count as that start.
    private func siteOfFunction(holding frame: Frame, at site: Int32, distance: UInt64?, in images: [NamedImage])
        -> Int32
    {
        guard symbols(at: site).isEmpty, let offset = frame.offset, let distance, distance <= offset else {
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
        guard event.isSampledBySystem else { return event }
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
            where symbols(at: site).last?.isResumePoint == true {
                corrected.threads[thread].nodes[Int(callers[place])].frame = next[place]
            }
        }
        return corrected
    }

    private func site(in image: NamedImage, _ written: [Symbol]) -> Int32 {
        if let site = image.carriedSites[written] { return site }
        let names: [Symbol] = written.map { symbol in
            var plain: Symbol = source.demangled(symbol.function)
            plain.file = symbol.file
            plain.line = symbol.line
            plain.lacksSource = symbol.lacksSource
            plain.moduleFile = symbol.moduleFile
            plain.module = plain.module ?? symbol.module ?? FunctionName.likelyModule(of: plain)
            return plain
        }
        let site: Int32 = addSite(in: image, at: nil, named: names)
        image.carriedSites[written] = site
        return site
    }

    /// Addresses not met before are looked up together, a binary at a time.
    private func sites(for frames: [Frame], in images: [NamedImage]) -> [Int32] {
        guard !frames.isEmpty else { return [] }
        var unmet: [Int32: Set<UInt64>] = [:]
        let wholeSites: [Int32] = images.map { $0.hasSymbols || $0.origin == .app ? -1 : wholeSite(of: $0) }
        let found: [Int32] = Array(unsafeUninitializedCapacity: frames.count) { found, count in
            for frame in frames {
                var site: Int32 = wholeSites[Int(frame.binary)]
                if site < 0 {
                    let image: NamedImage = images[Int(frame.binary)]
                    site = frame.offset.map { image.sites[$0] ?? -1 } ?? wholeSite(of: image)
                    if site < 0, let offset = frame.offset { unmet[frame.binary, default: []].insert(offset) }
                }
                found.initializeElement(at: count, to: site)
                count += 1
            }
        }
        guard !unmet.isEmpty else { return found }
        for (binary, offsets) in unmet { lookUp(offsets, in: images[Int(binary)]) }
        return sites(for: frames, in: images)
    }

    func labels(at site: Int32) -> [Label] {
        sites[Int(site)].labels.map { labels[siteLabels[Int($0)].number] }
    }

    func number(of label: Label) -> Int32 { blames.labels.number(for: label) }

    private(set) lazy var noLine: Int32 = blames.lines.number(for: SourceLine(file: nil, line: nil))

    func line(of label: Int32, at site: Int32) -> Int32 {
        let symbol: Symbol? = symbols(at: site).first { FunctionName.enclosing($0.function) == labels[label].function }
        return blames.lines.number(for: SourceLine(file: symbol?.file, line: symbol?.line))
    }

    /// The one site that stands for a whole image, where its addresses are not told apart.
    private func wholeSite(of image: NamedImage) -> Int32 {
        if let site = image.wholeSite { return site }
        let site: Int32 = addSite(in: image, at: nil, named: [])
        image.wholeSite = site
        return site
    }

    private func addSite(in image: NamedImage, at offset: UInt64?, named given: [Symbol]) -> Int32 {
        let isNameless = given == [.nameless]
        let names = isNameless ? [] : given
        let first = Int32(siteLabels.count)
        var innermost: (symbol: Symbol, role: Label.Role)?
        let bares = names.map { symbol in
            var bare = symbol
            bare.line = nil
            return bareSymbols.number(for: bare)
        }
        for (symbol, bare) in zip(names, bares).reversed() {
            guard let label = label(ofBareSymbol: bare, in: image) else { continue }
            siteLabels.append(label)
            guard label.role.canBeCause else { continue }
            if label.role == .app || innermost?.role != .app { innermost = (symbol, label.role) }
        }
        if names.isEmpty {
            let place = "\(image.name)+" + (offset.map { "0x" + String($0, radix: 16) } ?? "?")
            let label =
                image.origin == .app
                ? Label(role: isNameless ? .passedOver : .app, binary: image.name, function: place, unnamedIn: image.id)
                : Label(role: .library, binary: image.name, function: nil)
            siteLabels.append(siteLabel(label))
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
                labels: first..<Int32(siteLabels.count), line: blames.lines.number(for: line), origin: image.origin,
                part: Self.part(of: outermost, in: image),
                delivery: isClaimed ? .claimed : EventDelivery(function: outermost, in: image),
                hasFile: names.contains { $0.file != nil }))
        siteSymbols += zip(bares, names).map { ($0, $1.line) }
        symbolEnds.append(siteSymbols.count)
        return Int32(sites.count - 1)
    }

    private static func part(of function: String?, in image: NamedImage) -> NamedImage.Part {
        guard let function else { return image.part }
        // On Linux, SwiftPM renames a program's `main` after its module.
        if function == "main" || function == "\(image.name)_main" { return .main }
        // A static Linux program has the run loop in its own binary.
        if image.origin == .app, function.hasPrefix("_dispatch_main_queue_callback_4CF") { return .eventLoop }
        return image.part
    }

    /// Nil for generated code, which is left out of stacks altogether.
    private func label(ofBareSymbol bare: Int32, in image: NamedImage) -> SiteLabel? {
        let key = SymbolInImage(bare: bare, spellings: image.spellings, origin: image.origin)
        if let known = labelsBySymbol[key] { return known }
        let label = newLabel(for: bareSymbols[bare], in: image)
        labelsBySymbol[key] = .some(label)
        return label
    }

    private func siteLabel(_ label: Label, file: String? = nil, dependency: Dependency? = nil) -> SiteLabel {
        let function = blames.number(of: NamedFunction(label: label, file: file, dependency: dependency))
        return (blames.label(ofFunction: function), function, label.role)
    }

    private func newLabel(for symbol: Symbol, in image: NamedImage) -> SiteLabel? {
        let library = Label(role: .library, binary: image.name, function: symbol.function)
        guard image.origin == .app || image.origin == .notMine else { return siteLabel(library) }
        guard !FunctionName.isGenerated(symbol.function) else {
            return image.origin == .app ? nil : siteLabel(library)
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
        if role == .passedOver, image.origin == .notMine { return siteLabel(library) }
        let label = Label(role: role, binary: image.name, function: FunctionName.enclosing(symbol.function))
        guard role == .dependency, case .dependency(let dependency) = author else {
            return siteLabel(label, file: symbol.file)
        }
        return siteLabel(label, file: symbol.file, dependency: dependency)
    }

    /// The names by which `--mine` and `--not-mine` know a function.
    private static func spellings(of symbol: Symbol) -> [String] {
        let function = FunctionName.enclosing(symbol.function)
        return [function, symbol.function] + (symbol.module.map { [$0, "\($0).\(function)"] } ?? [])
    }
}

extension Event {
    /// Whether its stacks come from the system's sampler, in a report of the system's own or by way of MetricKit.
    fileprivate var isSampledBySystem: Bool {
        if context.source == .system { return !showsLastMoment }
        return context.source.hasMetricKitTrees && (kind == .cpu || kind == .diskWrite)
    }
}
