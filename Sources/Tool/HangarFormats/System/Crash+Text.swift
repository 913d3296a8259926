import HangarModel

extension Crash {
    /// The part of a text report that a line is in.
    private enum Section: Hashable {
        case fields, termination, information, region, exception, images, other
        case thread(Int)
    }

    /// Only headings end a section: a pasted report may have lost its empty lines, or gained some.
    init(lines: ArraySlice<Line>, header: Identity, warnings: inout [String]) throws(ReadError) {
        self.init(identity: header)
        var parts: [Section: [Line]] = [:]
        var names: [Int: String] = [:]
        var section: Section = .fields
        var marked: Int?
        for line in lines {
            if let (number, mark, name) = Self.threadHeading(line) {
                guard number < Self.threadLimit else { throw .tooMany("threads", limit: Self.threadLimit) }
                if !name.isEmpty { names[number] = (name.cut(at: "Dispatch queue:")?.after.trimmed ?? name).string }
                if ["crashed", "attributed", "highlighted"].contains(mark) { marked = marked ?? number }
                section = mark.hasPrefix("crashed with") ? .other : .thread(number)
                parts[section, default: []] += []
            } else if let (key, value) = line.field, let next = Self.section(headed: key) {
                section = next == .exception && parts[.exception] != nil ? .other : next
                parts[section, default: []].append(section == .fields ? line : value)
            } else {
                parts[section, default: []].append(line.trimmed)
            }
        }
        let fields = Fields(parts[.fields] ?? [])
        identity.add(fields, mayPutBuildFirst: true)
        role = fields["role"]?.string
        exceptionType = fields["exception type"] ?? []
        let codes: Line? = fields["exception codes"]
        exceptionCode = codes?.firstWord.prefix { $0 != UInt8(ascii: ",") }.number
        exceptionSubtype = fields["exception subtype"] ?? (exceptionCode == nil ? codes : nil)
        exceptionMessage = fields["exception message"]
        exceptionReason = fields["exception reason"]?.string
        isDisclaimed = fields["exception note"]?.has("NOT a crash") ?? false
        termination = parts[.termination] ?? []
        information = parts[.information] ?? []
        memoryRegion = parts[.region].map { $0.prefix(12).filter { !$0.isEmpty }.map(\.string).joined(separator: "\n") }

        let images = ImageList(lines: parts[.images] ?? [], of: identity)
        if images.isEmpty { warnings.append(Self.lacksImages) }
        let stated: Line? = Self.crashedThreadKeys.lazy.compactMap { fields[$0] }.first
        crashedThread =
            marked ?? stated?.prefix(while: \.isDigit).number.flatMap { $0 < Self.threadLimit ? Int($0) : nil }
        if let crashedThread, parts[.thread(crashedThread)] == nil {
            warnings.append("lacks the thread that it says crashed")
        }
        // An excerpt may leave threads out, and the others keep their numbers.
        let listed: [Int] = parts.keys.compactMap { if case .thread(let number) = $0 { number } else { nil } }
        let count: Int = max(listed.max() ?? -1, crashedThread ?? -1) + 1
        guard count <= listed.count + 500 else { throw .tooMany("threads left out", limit: 500) }
        for number in 0..<count {
            let frames: [WrittenFrame] = CrashFrames.frames(parts[.thread(number)] ?? [], in: images)
            threads.append(try WrittenThread(name: names[number], innermostFirst: frames))
        }
        let thrown: [WrittenFrame] = CrashFrames.frames(parts[.exception] ?? [], in: images)
        exceptionStack = thrown.isEmpty ? nil : try WrittenThread(innermostFirst: thrown)
    }

    static let lacksImages: String = "has no list of binary images, so it may be cut off, and dSYMs may not match"

    private static let crashedThreadKeys: [String] = [
        "triggered by thread", "crashed thread", "highlighted thread", "highlighted by thread",
    ]

    /// Nil for a line that only looks like a field, as many in the system's messages do.
    private static func section(headed key: String) -> Section? {
        switch key {
        case "termination reason", "termination description": .termination
        case "application specific information", "dyld error message", "crashdoctor diagnosis": .information
        case _ where key == "vm region info" || key.hasPrefix("vm regions near"): .region
        case _ where key == "last exception backtrace" || key.hasPrefix("application specific backtrace"): .exception
        case "binary images": .images
        case "terminating process", "termination signal": .fields
        case _ where key.hasPrefix("exception ") || crashedThreadKeys.contains(key): .fields
        case "filtered syslog", "filtered log messages", "kernel messages", "kernel triage", "vm region summary",
            "extra information",
            "application specific signatures", "external modification warnings", "external modification summary",
            "global trace buffer (reverse chronological seconds)", "error formulating crash report":
            .other
        default: nil
        }
    }

    /// `Thread 2 name: …`, `Thread 2 Crashed:`, `Thread 2:: name` and the like.
    private static func threadHeading(_ line: Line) -> (number: Int, mark: String, name: Line)? {
        guard line.trimmed.has(prefix: "Thread "), let (before, name) = line.trimmed.dropFirst(7).cut(at: ":") else {
            return nil
        }
        let digits: Line = before.prefix(while: \.isDigit)
        return digits.number.map {
            (
                Int(clamping: $0), before[digits.endIndex...].trimmed.string.lowercased(),
                name.drop { $0 == UInt8(ascii: ":") }.trimmed
            )
        }
    }
}
