import HangarModel

extension Packer {
    /// Its context and dates are columns, and its states are rows of their own.
    mutating func metrics(_ metrics: Metrics) {
        flag(metrics.spansVersions)
        flag(metrics.isState)
        list(metrics.values) {
            $0.code($1.key)
            $0.number($1.value)
        }
        list(metrics.histograms) {
            $0.code($1.key)
            $0.buckets($1.value)
        }
        list(metrics.exits) {
            $0.code($1.key)
            $0.exits($1.value)
        }
        list(metrics.signposts) { packer, signpost in
            packer.text(signpost.category)
            packer.text(signpost.name)
            packer.whole(signpost.count)
            packer.optional(signpost.durations) { $0.buckets($1) }
            for figure in [signpost.cpuTime, signpost.diskWrites, signpost.averageMemory, signpost.hitchRate] {
                packer.optional(figure)
            }
        }
    }

    mutating func exits(_ exits: [ExitReason: UInt64]) {
        list(exits) {
            $0.code($1.key)
            $0.whole($1.value)
        }
    }

    private mutating func buckets(_ buckets: [Bucket]) {
        list(buckets) {
            $0.number($1.start)
            $0.number($1.end)
            $0.whole($1.count)
        }
    }
}

extension Unpacker {
    /// Only the figures are those of the payload.
    mutating func metrics() -> Metrics {
        var metrics = Metrics(context: Context(source: .metrickit))
        metrics.spansVersions = flag()
        metrics.isState = flag()
        metrics.values = dictionary { ($0.code(), $0.number()) }
        metrics.histograms = dictionary { ($0.code(), $0.buckets()) }
        metrics.exits = dictionary { ($0.code(), $0.exits()) }
        metrics.signposts = list { unpacker in
            var signpost = Signpost(category: unpacker.text(), name: unpacker.text(), count: unpacker.whole())
            signpost.durations = unpacker.optional { $0.buckets() }
            signpost.cpuTime = unpacker.optional()
            signpost.diskWrites = unpacker.optional()
            signpost.averageMemory = unpacker.optional()
            signpost.hitchRate = unpacker.optional()
            return signpost
        }
        return metrics
    }

    mutating func exits() -> [ExitReason: UInt64] { dictionary { ($0.code(), $0.whole()) } }

    private mutating func buckets() -> [Bucket] {
        list { Bucket(start: $0.number(), end: $0.number(), count: $0.whole()) }
    }
}
