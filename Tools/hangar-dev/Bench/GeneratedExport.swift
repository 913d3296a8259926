import Foundation

/// The two tables that grow to gigabytes, generated.
enum GeneratedExport: String, CaseIterable {
    case profile = "time-profile"
    case updates = "swiftui-updates"

    private static let callSites: Int = 60_000
    private static let libraries: [String] = ["Shop", "UIKitCore", "SwiftUICore", "Foundation", "libswiftCore.dylib"]

    /// Returns the number of rows.
    func write(bytes: Int, to path: String) throws -> Int {
        var writer = try ExportWriter(path: path, schema: rawValue, columns: columns)
        switch self {
        case .profile: try Self.writeProfile(bytes: bytes, with: &writer)
        case .updates: while writer.bytes < bytes { try writer.row(Self.writeUpdate) }
        }
        try writer.finish()
        return writer.rows
    }

    private var columns: String {
        switch self {
        case .profile:
            """
            time:sample-time thread:thread process:process core:core thread-state:thread-state weight:weight
            stack:tagged-backtrace
            """
        case .updates:
            """
            start:start-time duration:duration id:uint32 update-type:swiftui-update allocations:event-count
            description:string category:string view-hierarchy:view-hierarchy module:string view-name:string
            process:process thread:thread root-causes:description-set severity:event-concept downstream-cost:duration
            downstream-events:cause-set cause-graph-node:typed-array full-cause-graph-node:typed-array
            """
        }
    }

    /// A third of the samples repeat an earlier stack. The others return from a few frames and call on, along a call
    /// graph in which each site has up to four callees, to a depth of 25 to 55.
    private static func writeProfile(bytes: Int, with writer: inout ExportWriter) throws {
        var frames = [Int](repeating: 0, count: callSites * 4)
        var written: [Int] = []
        var stacks = (0..<4).map { [$0] }
        while writer.bytes < bytes {
            try writer.row { writer in
                let thread = writer.rows % 4
                writer.number("sample-time", writer.rows * 250_000)
                writer.thread(thread)
                writer.process()
                writer.word("core", "\(thread)")
                writer.word("thread-state", "Running")
                writer.word("weight", "1000000")
                if !written.isEmpty, writer.below(3) == 0 {
                    return writer.reference(
                        "tagged-backtrace", to: written[written.count - 1 - writer.skewed(written.count)])
                }
                stacks[thread].removeLast(min(stacks[thread].count - 1, writer.below(500) == 0 ? 60 : writer.below(5)))
                let depth = min(55, max(25, stacks[thread].count + writer.below(5)))
                while stacks[thread].count < depth {
                    stacks[thread].append(
                        (stacks[thread][stacks[thread].count - 1] * 7919 + writer.skewed(4) * 104_729 + 1) % callSites)
                }
                let id = writer.element("tagged-backtrace", "") { writer in
                    for (depth, site) in stacks[thread].reversed().enumerated() {
                        let key = site * 4 + (depth == 0 ? 1 + writer.below(3) : 0)
                        if frames[key] > 0 {
                            writer.reference("frame", to: frames[key])
                        } else {
                            frames[key] = writeFrame(key, &writer)
                        }
                    }
                }
                written.append(id)
            }
        }
    }

    /// Three sites make a function, and a fifth of the functions are the app's.
    private static func writeFrame(_ key: Int, _ writer: inout ExportWriter) -> Int {
        let function = key / 12
        let library = function % libraries.count
        let start = 0x1_0000_0000 + library << 28
        let address = String(start + key * 16 + (key % 4 == 0 ? 3 : 1), radix: 16)
        return writer.element("frame", " name=\"Type\(function / 50).method\(function)(with:)\" addr=\"0x\(address)\"")
        { writer in
            writer.shared(
                "binary",
                " name=\"\(libraries[library])\" UUID=\"0000000\(library)-0000-4000-8000-000000000000\" arch=\"arm64\" "
                    + "load-addr=\"0x\(String(start, radix: 16))\" path=\"/\(library == 0 ? "private/var" : "usr/lib")/\(libraries[library])\""
            )
            guard library == 0 else { return }
            writer.raw("<source line=\"\(key % 400 + 1)\">")
            writer.word("path", "/src/Type\(function / 50).swift")
            writer.raw("</source>")
        }
    }

    /// One update in eight is a body, of 400 views. Times, ids, effects and a quarter of the hierarchies are new.
    private static func writeUpdate(_ writer: inout ExportWriter) {
        let id = writer.rows
        let view = "View\(writer.skewed(400))"
        let isBody = id % 8 == 0
        let description =
            isBody
            ? "DynamicBody&lt;ViewBodyAccessor&lt;\(view)&gt;, MainThreadFlags&gt;"
            : "UnaryLayoutComputer&lt;ModifiedContent&lt;\(view), _Layout\(writer.below(30))&gt;&gt;"
        writer.number("start-time", id * 25_000)
        writer.number("duration", writer.below(1000) == 0 ? writer.below(3_000_000) : writer.below(20_000))
        writer.number("uint32", id)
        writer.word("swiftui-update", isBody ? "View Body Updates" : "Other Updates")
        writer.word("event-count", "\(writer.skewed(200))")
        writer.word("string", description)
        writer.word("string", "Update")
        let parents = (0..<8).map { "Container\($0)x\(id / 4 % (50 + $0))" }
        writer.shared("view-hierarchy", " fmt=\"\(parents.joined(separator: " ← "))\"") { writer in
            for parent in parents {
                writer.shared("identified-view", " fmt=\"\(parent)\"") { $0.word("string", parent) }
            }
        }
        writer.word("string", "Shop")
        if isBody { writer.raw("<sentinel/>") } else { writer.word("string", view) }
        writer.process()
        writer.thread(0)
        writer.shared("description-set", " fmt=\"Model.property\(writer.skewed(50))\"") { $0.number("uint64", id) }
        writer.word("event-concept", "Very Low")
        writer.number("duration", writer.below(50_000))
        writer.element("cause-set", " fmt=\"3 events\"") { for step in 1...3 { $0.number("uint64", id + step) } }
        for _ in 0..<2 {
            writer.element("typed-array", " fmt=\"\(description), blue, square, n/a, n/a, \(id)\"") { writer in
                for word in [description, "blue", "square"] { writer.word("string", word) }
                writer.raw("<sentinel/><sentinel/>")
            }
        }
    }
}
