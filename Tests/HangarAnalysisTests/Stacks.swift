import HangarAnalysis
import HangarModel

/// Builds events from stacks written as text, outermost first, and names their frames.
///
/// `UIKitCore` is a library with no symbols, `Kit!load()` a function in one, and `load()` a function of Shop.
/// `a()|b()` has b inlined into a, `Swift:map()` gives a module, and `load()@12` a line.
final class Stacks: SymbolSource {
    private var binaries: [Binary] = []
    private var named: [BuildID: [String]] = [:]
    private(set) var lookUps: [String] = []
    var hidden: Set<String> = []

    func binaryName(for id: BuildID) -> String? {
        binaries.first { $0.id == id && named[id] != nil && !hidden.contains($0.name ?? "") }?.name
    }

    func symbols(in id: BuildID, at offsets: [UInt64]) -> [[Symbol]] {
        offsets.map { offset in
            let text = named[id]?[Int(offset)] ?? ""
            lookUps.append(text)
            return text.split(separator: "|").reversed().map {
                let parts = $0.split(separator: "@", maxSplits: $0.hasPrefix("@") || $0.contains(" @") ? 0 : 1)
                let module = parts[0].hasPrefix("Swift:") ? "Swift" : nil
                return Symbol(
                    function: String(parts[0].dropFirst(module == nil ? 0 : 6)), module: module,
                    file: "/src/Shop.swift",
                    line: parts.count > 1 ? Int(parts[1]) : 1)
            }
        }
    }

    private func frame(_ text: String) -> Frame {
        let parts = text.split(separator: "!").map(String.init)
        let function = parts.count > 1 || text.contains("(") || text.contains(" ") || text == "main" ? parts.last : nil
        let name = parts.count > 1 || function == nil ? parts[0] : "Shop"
        if !binaries.contains(where: { $0.name == name }) {
            binaries.append(
                Binary(
                    name: name, id: BuildID(high: name.utf8.reduce(1) { $0 &* 31 &+ UInt64($1) }, low: 0),
                    place: name.contains(".so") ? .system : .unknown))
        }
        let index = binaries.firstIndex { $0.name == name } ?? 0
        guard let function, let id = binaries[index].id else { return Frame(binary: Int32(index), offset: 0x1a2c) }
        if named[id]?.contains(function) != true { named[id, default: []].append(function) }
        return Frame(binary: Int32(index), offset: UInt64(named[id]?.firstIndex(of: function) ?? 0))
    }

    func event(kind: Kind = .hang, seconds: Double = 1, version: String = "1", _ stacks: [([String], Double)])
        -> Event
    {
        var event = Event(
            kind: kind, context: Context(source: .metrickit, release: Release(app: "shop", version: version)))
        event.duration = seconds
        event.threads = [
            stacks.reduce(into: CallTree()) {
                $0.append(CallTree(innermostFirst: $1.0.reversed().map(frame), samples: $1.1))
            }
        ]
        event.blamedThread = 0
        event.binaries = binaries
        return event
    }

    func crash(_ stack: [String], _ termination: Termination = Termination(signal: 11)) -> Event {
        var event = event(kind: termination.kind, [(stack, 1)])
        event.termination = termination
        return event
    }

    func fold(_ events: [Event], notMine: [String] = []) -> Fold {
        let fold = Fold(table: SiteTable(symbols: self, ownership: Ownership(notMine: notMine.map(Glob.init))))
        events.forEach(fold.add)
        return fold
    }

    /// The cause of a hang with this one stack.
    func cause(_ stack: [String], notMine: [String] = []) -> Cause? {
        fold([event([(stack, 1)])], notMine: notMine).summary.causes.first
    }
}

let runLoop = ["dyld", "main", "UIKitCore", "CoreFoundation", "UIKitCore"]
