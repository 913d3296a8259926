/// Durations as a device reports them: in 10 ms buckets with inclusive ends, the empty ones left out.
struct Histogram {
    private static let width: Int = 10

    private var buckets: [(start: Int, count: Int)] = []

    init(milliseconds: [Int]) {
        for value in milliseconds.sorted() {
            let start = value - value % Self.width
            if buckets.last?.start == start {
                buckets[buckets.count - 1].count += 1
            } else {
                buckets.append((start, 1))
            }
        }
    }

    static func midpoint(ofBucketHolding value: Int) -> Double {
        Double(value - value % width) + Double(width - 1) / 2
    }

    func write(as key: StaticString, to json: inout JSONWriter) {
        json.object(key) { (json: inout JSONWriter) in
            json.field("histogramNumBuckets", buckets.count)
            json.object("histogramValue") { (json: inout JSONWriter) in
                // Apple's keys come in no order, so these do not come in rising order either.
                for index: Int in buckets.indices.reversed() {
                    json.object(index) {
                        $0.field("bucketCount", buckets[index].count)
                        $0.field("bucketStart", buckets[index].start, "ms")
                        $0.field("bucketEnd", buckets[index].start + Self.width - 1, "ms")
                    }
                }
            }
        }
    }
}
