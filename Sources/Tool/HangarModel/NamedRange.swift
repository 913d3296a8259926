/// A stretch of a system library that a report showed to be one function's: from its start to an address seen in it.
package struct NamedRange: Hashable, Sendable {
    package let offsets: ClosedRange<UInt64>
    package let function: String

    package init(offsets: ClosedRange<UInt64>, function: String) {
        self.offsets = offsets
        self.function = function
    }
}

/// One library's ranges. A function's end is never known, so an address past all that was seen of it has no name.
package struct NamedRanges {
    private let ranges: [NamedRange]
    /// How far the ranges up to each one reach.
    private var reach: [UInt64] = []

    package init(_ unsorted: [NamedRange]) {
        ranges = unsorted.sorted { $0.offsets.lowerBound < $1.offsets.lowerBound }
        for range in ranges { reach.append(max(reach.last ?? 0, range.offsets.upperBound)) }
    }

    /// The function at an offset. Nil where none is known, or where reports disagree.
    package func function(at offset: UInt64) -> String? {
        var found: String?
        var index = ranges.countOfLeading { $0.offsets.lowerBound <= offset } - 1
        while index >= 0, reach[index] >= offset {
            if ranges[index].offsets.contains(offset) {
                guard found == nil || found == ranges[index].function else { return nil }
                found = ranges[index].function
            }
            index -= 1
        }
        return found
    }
}

extension Event {
    /// What the event shows of the system's libraries, which are the same on every device with that system.
    package var systemNames: [Binary: Set<NamedRange>] {
        // Reporters inside apps name an address after the nearest exported symbol, which is often another function's.
        guard !names.isEmpty, [.system, .instruments].contains(context.source) else { return [:] }
        var found: [Binary: Set<NamedRange>] = [:]
        for node in (threads + [particulars?.exceptionStack ?? CallTree()]).lazy.flatMap(\.nodes)
        where node.frame.name >= 0 {
            let (binary, name) = (binaries[Int(node.frame.binary)], names[Int(node.frame.name)])
            guard binary.isInSystemPlace, let offset = node.frame.offset, let distance = name.distance,
                distance <= offset, let function = name.symbols.last?.function
            else { continue }
            found[binary, default: []].insert(NamedRange(offsets: offset - distance...offset, function: function))
        }
        return found
    }
}
