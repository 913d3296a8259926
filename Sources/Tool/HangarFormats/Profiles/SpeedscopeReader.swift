import HangarModel

/// Reads speedscope's own format, with its sampled and its evented profiles.
enum SpeedscopeReader {
    private static let damage: ReadError = .badPayload(
        "is a speedscope file whose stacks and frames do not fit together")

    /// Some writers put `$schema` last.
    static func opens(_ head: UnsafeRawBufferPointer) -> Bool {
        let marks: [[String]] = [
            ["speedscope.app/file-format-schema"], [#""shared""#, #""frames""#], [#""profiles""#, #""startValue""#],
        ]
        let start = UnsafeRawBufferPointer(rebasing: head.prefix(1024))
        return marks.contains { $0.allSatisfy { start.place(of: $0) != nil } }
    }

    /// Its profiles are commonly one program's threads, and are added up where they have the first one's unit.
    static func read(_ file: JSONValue, into builder: inout ProfileBuilder) throws(ReadError) {
        let frames = (file["shared"]?["frames"]).list.map { frame in
            let path = frame["file"]?.string
            // Some writers have a binary's name where they know no source file.
            let isBinary = path.map { [".so", ".dylib"].contains(where: $0.contains) } == true
            return builder.frame(
                ProfileBuilder.WrittenFrame(
                    function: frame["name"]?.string, binary: isBinary ? path : nil, file: isBinary ? nil : path,
                    line: frame["line"]?.nonNegativeInt))
        }
        let all = file["profiles"].list
        let scale: (JSONValue) -> Double? = { $0["unit"]?.string.flatMap(ProfileBuilder.nanoseconds) }
        var used = all.filter { $0["unit"]?.string != "bytes" }
        guard let first = used.first else { throw .otherReport("a speedscope file with no profile of time") }
        used.removeAll { (scale($0) == nil) != (scale(first) == nil) }
        // Hangar's own has a profile for each kind of event, and those are never added up.
        if file["exporter"]?.string?.hasPrefix("hangar@") == true { used = [first] }
        if used.count < all.count {
            builder.warnings.append(
                "has profiles of different things; \(used.count) of its \(all.count) are used, from the first")
        }
        builder.recording.weightUnit = scale(first) == nil ? .samples : .nanoseconds
        builder.recording.setup.hasClock = false
        for profile in used {
            if profile["type"]?.string == "evented" {
                try addEvents(of: profile, frames: frames, scale: scale(profile) ?? 1, to: &builder)
            } else {
                try addSamples(of: profile, frames: frames, scale: scale(profile) ?? 1, to: &builder)
            }
        }
    }

    private static func frame(_ value: JSONValue?, among frames: [Int32]) throws(ReadError) -> Int32 {
        guard let index = value?.unsigned, index < frames.count else { throw damage }
        return frames[Int(index)]
    }

    private static func addSamples(
        of profile: JSONValue, frames: [Int32], scale: Double, to builder: inout ProfileBuilder
    ) throws(ReadError) {
        let (samples, weights) = (profile["samples"].list, profile["weights"].list)
        guard samples.count == weights.count else { throw damage }
        for (sample, weight) in zip(samples, weights) {
            let stack = try sample.items.map { item throws(ReadError) in try frame(item, among: frames) }
            try builder.addSample(of: builder.stack(outermostFirst: stack), weight: (weight.number ?? 0) * scale)
        }
    }

    /// The time between two events goes to the frames that are open.
    private static func addEvents(
        of profile: JSONValue, frames: [Int32], scale: Double, to builder: inout ProfileBuilder
    ) throws(ReadError) {
        var (stack, depth, reached): (Int32, Int, Double) = (-1, 0, 0)
        for event in profile["events"].list {
            let frame = try frame(event["frame"], among: frames)
            guard let time = event["at"]?.number else { throw damage }
            if stack >= 0 { try builder.addSample(of: stack, weight: (time - reached) * scale) }
            reached = time
            if event["type"]?.string == "O" {
                guard depth < CallTree.depthLimit else { throw .tooDeep }
                stack = builder.recording.stacks.stack(calling: frame, from: stack)
                depth += 1
            } else {
                guard stack >= 0, builder.recording.stacks.frame(of: stack) == frame else { throw damage }
                stack = builder.recording.stacks.caller(of: stack)
                depth -= 1
            }
        }
    }
}
