import HangarModel

extension Event {
    /// What a system report states beside its ending.
    var statedFacts: [String] {
        guard let stated = particulars else { return [] }
        var sentences: [String?] = [stated.limit?.sentence]
        if stated.isSurvived { sentences.append("This was no crash or kill: the process ran on.") }
        if let footprint = stated.footprint {
            // A jetsam report counts pages. The others state a size, in units of 1,024, and it should read as it does there.
            let size = Format.size(footprint, step: termination?.jetsamReason == nil ? 1024 : 1000)
            sentences.append("Its memory footprint was \(size).")
        }
        if let limit = stated.reachedThreadLimit {
            sentences.append(
                "It reached libdispatch's limit of \(Format.count(limit)) threads, so further work had to wait.")
        }
        sentences.append(stated.processState.map { "Its state was \($0.lowercased())." })
        if let largest = stated.largestProcess {
            let isOwn = largest == context.release.app
            sentences.append(isOwn ? "It was the largest process." : "The largest process was another: \(largest).")
        }
        if stated.unplacedSamples > 0, unit != .share {
            let share = stated.unplacedSamples / (stated.unplacedSamples + tree.samples)
            sentences.append("\(Format.percent(share)) of the samples are other processes', or have no stack listed.")
        }
        return sentences.compactMap(\.self)
    }

    /// For a report that names no event: `sample`, spindump, a bare call tree.
    var profileSentence: String {
        let size = Format.amount(tree.samples, .samples)
        guard let stated = particulars else {
            return "A call tree of \(size), saved without the diagnostic that would say what it is of."
        }
        if stated.limit != nil { return "The app woke the CPU more often than the system allows." }
        if stated.isSurvived { return "The system noted the threads of a running process." }
        let others = threads.count > 1 ? " The causes are the main thread's; --threads shows the others." : ""
        return "The process was sampled\(sampledDuration.map { " for \(Format.amount($0, .seconds))" } ?? ""), "
            + "whether it was working or waiting.\(others)"
    }
}

extension Particulars.Limit {
    fileprivate var sentence: String? {
        guard let used = amount(used, in: over) else { return nil }
        let verb = [.cpu: "used", .writes: "wrote"][resource] ?? "caused"
        return "It \(verb) \(used)\(amount(allowed, in: period).map { ", against a limit of \($0)" } ?? "")."
    }

    private func amount(_ value: Double?, in seconds: Double?) -> String? {
        guard let value else { return nil }
        let size: String =
            switch resource {
            case .cpu: "\(Format.amount(value, .seconds)) of CPU time"
            case .writes: Format.amount(value, .bytes)
            case .wakeups: "\(Format.number(value)) wake-ups"
            }
        return size + (seconds.map { " in \(Format.amount($0, .seconds))" } ?? "")
    }
}
