import HangarModel

extension Packer {
    /// The values must have been rounded.
    mutating func sums(_ sums: MetricSums) {
        series(sums.own)
        list(sums.signposts) { packer, signpost in
            packer.text(signpost.key.category)
            packer.text(signpost.key.name)
            packer.series(signpost.value)
        }
    }

    /// Each series has its length before it, so that a reader can pass over those that it does not need.
    private mutating func series(_ sums: SeriesSums) {
        list(sums.series) { packer, series in
            packer.count(series.number)
            packer.blob(Packer.pack { $0.distribution(sums[series] ?? Distribution()) })
        }
    }

    /// A bin is its distance from the one before, with a low bit that says whether a count other than 1 follows.
    private mutating func distribution(_ distribution: Distribution) {
        for weight in [distribution.sum, distribution.wideCount] {
            whole(weight.bits.high)
            whole(weight.bits.low)
        }
        var last = 0
        distribution.rounded.forEachBin { bin, times in
            count((bin - last) << 1 | (times == 1 ? 0 : 1))
            if times != 1 { whole(times) }
            last = bin
        }
    }
}

extension Unpacker {
    /// Adds the chosen series of some packed sums to others.
    mutating func addSums(to sums: inout MetricSums, choosing choice: SeriesChoice) {
        addSeries(to: &sums.own, where: choice.contains)
        guard choice.hasSignposts else { return skipRest() }
        for _ in 0..<length() {
            let name = SignpostName(category: text(), name: text())
            addSeries(to: &sums.signposts[name, default: SeriesSums()]) { _ in true }
        }
    }

    private mutating func addSeries(to sums: inout SeriesSums, where isWanted: (Series) -> Bool) {
        for _ in 0..<length() {
            let series = Series(number: count())
            let bytes = blob()
            require(series.number < Series.limit)
            guard series.number < Series.limit, isWanted(series) else { continue }
            sums.update(series) { distribution in
                require((try? Unpacker.unpack(bytes) { $0.addDistribution(to: &distribution) }) != nil)
            }
        }
    }

    private mutating func addDistribution(to distribution: inout Distribution) {
        distribution.add(sum: Weight(bits: (whole(), whole())), wideCount: Weight(bits: (whole(), whole())))
        guard !isAtEnd else { return }
        var bin = 0
        distribution.rounded.add(from: { () -> (bin: Int, count: UInt64)? in
            guard !isAtEnd else { return nil }
            let step = whole()
            bin &+= Int(truncatingIfNeeded: step >> 1)
            return bin >= 0 && bin < RoundedCounts.binLimit ? (bin, step & 1 == 0 ? 1 : whole()) : nil
        })
    }
}

/// Gathers packed sums by the group that they belong to, and adds up many at a time on every core.
struct PackedSums {
    private static let heldBytes: Int = 1 << 22

    let series: SeriesChoice
    private var bytes: [UInt8] = []
    private var rangesByPlace: [Int: [Range<Int>]] = [:]

    init(series: SeriesChoice) {
        self.series = series
    }

    mutating func add(_ packed: UnsafeRawBufferPointer, at place: Int, to sums: inout [MetricSums]) throws {
        rangesByPlace[place, default: []].append(bytes.count..<bytes.count + packed.count)
        bytes += packed
        if bytes.count >= Self.heldBytes { try finish(adding: &sums) }
    }

    mutating func finish(adding sums: inout [MetricSums]) throws {
        let outcomes = sums.withUnsafeMutableBufferPointer { [bytes, series, rangesByPlace] buffer in
            let sums = buffer
            // Each place is changed by one thread only.
            return Array(rangesByPlace).concurrentMap { place, ranges in
                Result {
                    try bytes.withUnsafeBytes { bytes in
                        for range in ranges {
                            try Unpacker.unpack(UnsafeRawBufferPointer(rebasing: bytes[range])) {
                                $0.addSums(to: &sums[place], choosing: series)
                            }
                        }
                    }
                }
            }
        }
        for outcome in outcomes { try outcome.get() }
        bytes.removeAll(keepingCapacity: true)
        rangesByPlace = [:]
    }
}
