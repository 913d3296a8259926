import HangarModel

/// Reads what `xctrace export --toc` says of each run.
struct ContentsReader {
    struct Run {
        var number: Int?
        var setup: Recording.Setup
        var device: String?
        var os: OSVersion?
    }

    private(set) var runs: [Run] = []
    private let blank: Recording.Setup = Recording(source: .instruments).setup

    /// `parents` runs from the root's child to the element's parent. The device's name and UUID are left unread.
    mutating func open(_ tag: XMLTag, named name: String, parents: ArraySlice<String>) {
        if name == "run", parents.isEmpty {
            runs.append(Run(number: tag["number"].flatMap { Int($0) }, setup: blank))
            runs[runs.count - 1].setup.schemas = []
        }
        guard let last = runs.indices.last else { return }
        switch (parents.last, name) {
        case ("target", "device"):
            runs[last].device = tag["model"]
            runs[last].os = tag["os-version"].map { OSVersion("\(tag["platform"] ?? "") \($0)") }
        case ("target", "process"):
            runs[last].setup.target = tag["name"].map {
                Recording.Process(id: tag["pid"].flatMap { Int($0) }, name: $0)
            }
        case ("data", "table"):
            runs[last].setup.schemas?.append(tag["schema"] ?? "")
            if let threshold = tag["hangs-threshold"].flatMap({ UInt32($0) }) {
                runs[last].setup.hangThreshold = Double(threshold) / 1000
            }
        case ("details", "detail") where tag["name"] == "Leaks":
            runs[last].setup.schemas?.append("leaks")
        default: break
        }
    }

    mutating func close(_ name: String, parent: String?, text: String) {
        guard parent == "summary", let last = runs.indices.last else { return }
        if name == "template-name" { runs[last].setup.template = text }
        if name == "duration", let seconds = Double(text), seconds >= 0.001, seconds <= Span.limit.seconds {
            runs[last].setup.duration = seconds
        }
    }
}
