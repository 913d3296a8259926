import CHangarSystem

/// The labels that belong to one task or one thread. They are the process's, so that they reach every monitor.
enum ScopedLabels {
    enum Owner: Hashable {
        case task(UInt64)
        case thread(HangarThread)
    }

    private static let table = Locked<[Owner: [String: String]]>([:])

    /// Returns what the owner had before, for `restore`.
    static func add(_ labels: [String: String], to owner: Owner) -> [String: String]? {
        table.with { table in
            var own = table[owner] ?? [:]
            for (key, value) in labels { own.setLabel(key, to: value) }
            return table.updateValue(own, forKey: owner)
        }
    }

    static func restore(_ labels: [String: String]?, to owner: Owner) { table.with { $0[owner] = labels } }

    /// Those of the task that the thread is running, and over them the thread's own.
    static func labels(of thread: HangarThread) -> [String: String] {
        guard table.with({ !$0.isEmpty }) else { return [:] }
        let task = hangar_thread_task(thread)
        return table.with { ($0[.task(task)] ?? [:]).merging($0[.thread(thread)] ?? [:]) { $1 } }
    }

    /// Those of some of the owners, for a figure of the whole process.
    static var sample: [[String: String]] { table.with { Array($0.values.prefix(64)) } }
}

extension [String: String] {
    /// A label past the 32nd is left out, and texts are cut at 200 characters.
    mutating func setLabel(_ key: String, to value: String?) {
        let key = key.shortened
        if count < 32 || self[key] != nil { self[key] = value?.shortened }
    }
}
