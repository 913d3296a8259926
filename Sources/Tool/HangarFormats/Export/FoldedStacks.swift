import HangarModel

/// A line for each stack, as `flamegraph.pl` reads it: `main;load();read 1500`.
///
/// In every format a control character in a name is spelled out, as `\u{1b}`. In folded stacks `;` becomes `\u{3b}`,
/// and a space before a number that ends a name becomes `\u{20}`, so that the number is not read as a weight.
package enum FoldedStacks {
    private struct Node: Hashable {
        let parent: Int
        let name: String
    }

    /// Hands out a line at a time, since every line repeats its callers and the whole can be far larger than the tree.
    package static func write(_ series: ExportedProfile, to write: (String) -> Void) throws(ExportError) {
        // Nodes that differ only in what a line doesn't show, such as the binary, become one.
        var numbers: [Node: Int] = [:]
        var nodes: [(node: Node, weight: Int)] = []
        func number(of node: Node) -> Int {
            if let number = numbers[node] { return number }
            numbers[node] = nodes.count
            nodes.append((node, 0))
            return nodes.count - 1
        }
        for (table, weights) in zip(series.tables, try series.wholeWeights()) {
            let root: Int = series.tables.count > 1 ? number(of: Node(parent: -1, name: frame(table.appName))) : -1
            let names: [String] = table.functions.map { frame($0.name) }
            var merged: [Int] = []
            for (parent, function) in table.nodes {
                merged.append(number(of: Node(parent: parent < 0 ? root : merged[parent], name: names[function])))
            }
            for (row, weight) in zip(table.rows, weights) { nodes[merged[row.node]].weight += weight }
        }
        for (leaf, weight) in nodes where weight > 0 {
            let names: [String] = sequence(first: leaf) { $0.parent < 0 ? nil : nodes[$0.parent].node }.map(\.name)
            write("\(names.reversed().joined(separator: ";")) \(weight)\n")
        }
    }

    /// Works on scalars, because a semicolon with a combining mark after it is another `Character`.
    private static func frame(_ name: String) -> String {
        var parts: [String] = name.unicodeScalars.map { $0 == ";" ? #"\u{3b}"# : String($0) }
        // Readers take a line that ends in two numbers for a differential one.
        if let last = name.unicodeScalars.map(\.self).lastIndex(where: { !("0"..."9").contains($0) && $0 != "." }),
            parts[last] == " "
        {
            parts[last] = #"\u{20}"#
        }
        return parts.joined()
    }
}
