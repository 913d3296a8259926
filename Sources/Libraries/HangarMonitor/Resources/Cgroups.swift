import HangarPlatform

/// The memory counters of a cgroup and of those above it, in version 2 or 1. A limit on any of them can kill the process.
struct Cgroups {
    struct Use {
        let footprint: UInt64
        let limit: UInt64

        var share: Double { Double(footprint) / Double(limit) }
    }

    private static let boot: Substring = text("/proc/sys/kernel/random/boot_id").prefix(8)

    /// Innermost first.
    private let folders: [String]

    /// With no folder, it is the process's own cgroup. Nil where there is none.
    init?(folder: String?) {
        guard let innermost = folder ?? Self.own() else { return nil }
        let parents = sequence(first: innermost[...]) { $0.lastIndex(of: "/").map($0.prefix(upTo:)) }.dropFirst()
        folders = [innermost] + parents.map(String.init).prefix { access("\($0)/cgroup.procs", F_OK) == 0 }
    }

    /// A kill is counted in the victim's own cgroup, whichever limit was reached.
    var kills: RunState.Kills? { folders.lazy.compactMap(Self.kills(in:)).first }

    /// The count now, in the cgroup that an earlier count was of.
    static func kills(like earlier: RunState.Kills) -> RunState.Kills? {
        earlier.counter.split(separator: " ", maxSplits: 2).last.flatMap { kills(in: String($0)) }
    }

    /// Of the cgroup that is nearest to its limit. Below the share `exactFrom`, the footprint may include idle file pages.
    func use(exactFrom: Double) -> Use? {
        folders.compactMap { Self.use(of: $0, exactFrom: exactFrom) }.max { $0.share < $1.share }
    }

    private static func use(of cgroup: String, exactFrom: Double) -> Use? {
        // With no limit, version 2 says "max" and version 1 a number near 2^63.
        guard let limit = number("\(cgroup)/memory.max") ?? number("\(cgroup)/memory.limit_in_bytes"),
            (1..<1 << 60).contains(limit),
            let used = number("\(cgroup)/memory.current") ?? number("\(cgroup)/memory.usage_in_bytes")
        else { return nil }
        let rough = Use(footprint: used, limit: limit)
        guard rough.share >= exactFrom else { return rough }
        // The kernel drops idle file pages before it kills.
        let statistics = text("\(cgroup)/memory.stat")
        let idle = figure("total_inactive_file", in: statistics) ?? figure("inactive_file", in: statistics) ?? 0
        return Use(footprint: used - min(used, UInt64(clamping: idle)), limit: limit)
    }

    private static func kills(in cgroup: String) -> RunState.Kills? {
        var status = stat()
        guard
            let count = figure("oom_kill", in: text("\(cgroup)/memory.events"))
                ?? figure("oom_kill", in: text("\(cgroup)/memory.oom_control")),
            stat(cgroup, &status) == 0
        else { return nil }
        // The full stop keeps the first of the three words in place where the boot id cannot be read.
        return RunState.Kills(counter: "\(boot). \(status.st_ino) \(cgroup)", count: count)
    }

    private static func own() -> String? {
        let entries = text("/proc/self/cgroup").split(separator: "\n")
            .map { $0.split(separator: ":", maxSplits: 2, omittingEmptySubsequences: false) }.filter { $0.count == 3 }
        let older = entries.first { $0[1].split(separator: ",").contains("memory") }
        guard let entry = older ?? entries.first(where: { $0[1].isEmpty }) else { return nil }
        let root = older == nil ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory"
        // A container may have its own cgroup mounted as the root.
        return entry[2] != "/" && access(root + entry[2], F_OK) == 0 ? root + entry[2] : root
    }

    private static func number(_ path: String) -> UInt64? { UInt64(text(path).prefix { !$0.isNewline }) }

    private static func figure(_ name: String, in text: String) -> Int? {
        text.split(separator: "\n").first { $0.hasPrefix(name + " ") }.flatMap { Int($0.dropFirst(name.count + 1)) }
    }

    private static func text(_ path: String) -> String {
        guard let file = fopen(path, "re") else { return "" }
        defer { fclose(file) }
        var bytes = [UInt8](repeating: 0, count: 8192)
        let count = fread(&bytes, 1, 8192, file)
        return String(decoding: bytes.prefix(count), as: UTF8.self)
    }
}
