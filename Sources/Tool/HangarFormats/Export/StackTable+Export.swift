import HangarModel

extension StackTable {
    /// A line of source, or just a file.
    struct Place: Hashable {
        var file: String?
        var line: Int?
    }

    var total: Double { rows.reduce(0) { $0 + $1.weight } }

    var appName: String { (releases.first?.app ?? "(unknown app)") + (releases.first?.channel.note ?? "") }

    /// A node and its callers, innermost first.
    func stack(endingAt node: Int) -> some Sequence<Int> {
        sequence(first: node) { nodes[$0].parent < 0 ? nil : nodes[$0].parent }
    }

    /// For each function, the place in it that takes the most blame. Only blamed frames come with a place.
    var heaviestPlaces: [Place] {
        var weights: [[Place: Double]] = Array(repeating: [:], count: functions.count)
        for row in rows where row.file != nil {
            guard let node = row.blamedNode else { continue }
            weights[nodes[node].function][Place(file: row.file, line: row.line), default: 0] += row.weight
        }
        return weights.map { places in
            places.min {
                ($1.value, $0.key.file ?? "", $0.key.line ?? 0) < ($0.value, $1.key.file ?? "", $1.key.line ?? 0)
            }?.key ?? Place()
        }
    }

    func renamed(by rename: (String) -> String) -> StackTable {
        StackTable(
            kind: kind, source: source,
            releases: releases.map {
                Release(
                    app: $0.app.map(rename), version: $0.version.map(rename), build: $0.build.map(rename),
                    isSimulated: $0.isSimulated, channel: $0.channel)
            },
            functions: functions.map {
                Function(
                    name: $0.name.isEmpty ? "(unnamed)" : rename($0.name), binary: rename($0.binary), isApp: $0.isApp)
            },
            nodes: nodes,
            rows: rows.map {
                Row(
                    node: $0.node, release: $0.release, weight: $0.weight, blamedNode: $0.blamedNode,
                    file: $0.file.map(rename), line: $0.line, causeID: $0.causeID)
            })
    }
}
