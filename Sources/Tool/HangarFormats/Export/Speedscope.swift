import Foundation
import HangarModel

/// speedscope's own format, with a sampled profile for each table.
package enum Speedscope {
    private struct Frame: Encodable {
        let name: String
        let file: String?
        let line: Int?
    }

    /// Hands out the text in pieces, since every sample repeats its callers and the whole can be far larger than the tree.
    package static func write(_ all: [ExportedProfile], exporter: String, to write: (String) -> Void) throws {
        write(#"{"$schema":"https://www.speedscope.app/file-format-schema.json","exporter":\#(try json(exporter)),"#)
        write(#""activeProfileIndex":0,"profiles":["#)
        // Tables share no frames, as a function's heaviest line differs from one kind to the next.
        var frames: [Frame] = []
        for series in all {
            for table in series.tables {
                write(frames.isEmpty ? "\n" : ",\n")
                try profile(of: table, in: series, firstFrame: frames.count, to: write)
                frames += zip(table.functions, table.heaviestPlaces).map { function, place in
                    let binary: String? = function.binary.isEmpty ? nil : function.binary
                    return Frame(name: function.name, file: place.file ?? binary, line: place.line)
                }
            }
        }
        write("\n" + #"],"shared":{"frames":\#(try json(frames))}}"# + "\n")
    }

    private static func profile(
        of table: StackTable, in series: ExportedProfile, firstFrame: Int, to write: (String) -> Void
    )
        throws
    {
        var byNode: [Double] = Array(repeating: 0, count: table.nodes.count)
        for row in table.rows { byNode[row.node] += row.weight }
        let leaves: [Int] = byNode.indices.filter { byNode[$0] > 0 }
        let weights: [Double] = leaves.map { byNode[$0] }
        let name: String =
            "\(series.isSimulated ? "simulated " : "")\(table.kind.rawValue) in \(table.appName) "
            + "(\(table.source.rawValue), \(table.unit.rawValue))"
        let unit: String = [.seconds, .bytes].contains(table.unit) ? table.unit.rawValue : "none"
        write(#"{"type":"sampled","name":\#(try json(name)),"unit":"\#(unit)","startValue":0,"#)
        write(#""endValue":\#(try json(weights.reduce(0, +))),"weights":\#(try json(weights)),"samples":["#)
        let numbers: [String] = table.functions.indices.map { String(firstFrame + $0) }
        for leaf in leaves {
            let stack: [String] = table.stack(endingAt: leaf).map { numbers[table.nodes[$0].function] }
            write("\(leaf == leaves.first ? "" : ",")[\(stack.reversed().joined(separator: ","))]")
        }
        write("]}")
    }

    private static func json(_ value: some Encodable) throws -> String {
        let encoder = JSONEncoder()
        encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
        return String(decoding: try encoder.encode(value), as: UTF8.self)
    }
}
