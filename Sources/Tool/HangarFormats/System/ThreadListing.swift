/// One thread's part of a sampled report, or the whole tree where the report does not tell threads apart.
struct ThreadListing {
    var heading: Line?
    /// The samples that its headings state.
    var total: Double?
    var cpuTime: Double?
    var lines: [SampledLine] = []

    var isMain: Bool { heading?.has("com.apple.main-thread") == true }

    /// The thread's id, from a heading such as `Thread 0x1a`.
    var id: UInt64? { heading?.cut(at: "Thread ")?.after.firstWord.number }

    /// From `Thread 0x1a  DispatchQueue "queue"(1)  Thread name "name" …`, `Thread_12: name` or
    /// `Thread_12  DispatchQueue_1: queue  (serial)`.
    var name: String? {
        guard let heading else { return nil }
        let quoted = (heading.cut(at: "Thread name \"") ?? heading.cut(at: "\""))?.after.cut(at: "\"")?.before
        let plain = heading.has(prefix: "Thread_") ? heading.cut(at: ":")?.after : nil
        return (quoted ?? plain.map { ($0.cut(atLast: " (serial)")?.before ?? $0).trimmed })?.string
    }

    /// The listings in one process's lines. `samples` is how many the process states for a tree with no heading.
    static func all(in lines: ArraySlice<Line>, samples: Double?) -> [ThreadListing] {
        var listings: [ThreadListing] = []
        // spindump can list a thread once for each queue that it served.
        var places: [Line: Int] = [:]
        var current = 0
        for line in lines {
            let text = line.trimmed
            if ["Binary Images", "Total number in stack", "Sort by top"].contains(where: text.has(prefix:)) { break }
            if let counted = SampledLine(line) {
                if counted.text.has(prefix: "Thread_") {
                    listings.append(ThreadListing(heading: counted.text, total: counted.count))
                    current = listings.count - 1
                    continue
                }
                if listings.isEmpty { listings = [ThreadListing(total: samples)] }
                listings[current].lines.append(counted)
            } else if text.has(prefix: "Thread ") || text.has(prefix: "DispatchQueue ") {
                let id = text.has(prefix: "Thread 0x") ? text.dropFirst(7).firstWord : text
                current = places[id] ?? listings.count
                places[id] = current
                if current == listings.count { listings.append(ThreadListing(heading: text, total: 0)) }
                listings[current].add(heading: text)
            }
        }
        return listings
    }

    private mutating func add(heading text: Line) {
        if text.has("com.apple.main-thread") { heading = text }
        let count = text.cut(atLast: " sample")?.before.split(whereSeparator: \.isSpace).last?.number
        total = total.flatMap { sum in count.map { sum + Double($0) } }
        // The least that it writes is `cpu time <0.001s`.
        if let seconds = text.cut(atLast: "cpu time ")?.after.drop(while: { !$0.isDigit }).quantity?.value {
            cpuTime = (cpuTime ?? 0) + seconds
        }
    }
}
