/// Tells what to make of each tag in a row.
struct CellTypes {
    enum Role {
        case sentinel, process, thread, binary, source, frame, backtrace, taggedBacktrace, rawBacktrace, addresses
        /// A node of SwiftUI's graph, of which only the label is kept.
        case node
        case string
        /// A number, or a text that a wanted column may refer to.
        case wanted
        /// Its text is dropped. View hierarchies and narratives are most of a large export.
        case other
    }

    struct Entry {
        /// The hash of the tag's name.
        let hash: UInt64
        let role: Role
    }

    private static let roles: [String: Role] = [
        "sentinel": .sentinel, "process": .process, "thread": .thread, "binary": .binary, "source": .source,
        "frame": .frame, "backtrace": .backtrace, "tagged-backtrace": .taggedBacktrace, "kperf-bt": .rawBacktrace,
        "text-addresses": .addresses, "typed-array": .node, "string": .string, "path": .string,
    ]

    private let wanted: Set<String>
    /// A cache of the tags last seen, indexed by a few bits of their hashes.
    private var recent = [Entry](repeating: Entry(hash: 0, role: .other), count: 1024)

    init(wanted: Set<String>) {
        self.wanted = wanted
    }

    mutating func entry(for tag: XMLTag) -> Entry {
        let hash: UInt64 = tag.hash
        let slot = Int(hash >> 32) & 1023
        if recent[slot].hash != hash {
            let name: String = tag.name
            recent[slot] = Entry(hash: hash, role: Self.roles[name] ?? (wanted.contains(name) ? .wanted : .other))
        }
        return recent[slot]
    }
}
