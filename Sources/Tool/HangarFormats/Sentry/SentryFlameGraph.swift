import HangarModel

/// The attachment `event.flamegraph`: MetricKit's trees, as lists of frames, of nodes that count them, and of trees.
struct SentryFlameGraph {
    private let graph: JSONValue
    private let listedNodes: [JSONValue]

    init(_ graph: JSONValue) {
        self.graph = graph
        listedNodes = graph["nodes"].list
    }

    /// The attributed thread's tree or, where none is, all of them.
    func tree() throws(ReadError) -> WrittenTree {
        let images = LoadedImages(sentry: graph["debug_meta"])
        var binaries = Interner<Binary>()
        let frames = graph["frames"].list.map(images.frame(sentry:)).map {
            Frame(binary: binaries.number(for: $0.binary), offset: $0.offset)
        }
        let trees = graph["trees"].list
        let chosen = trees.first { $0["thread_attributed"]?.isTrue == true }.map { [$0] } ?? trees
        var isVisited = [Bool](repeating: false, count: listedNodes.count)
        let threads = try chosen.map { tree throws(ReadError) in
            try nodes(under: tree["roots"].list, frames: frames, isVisited: &isVisited)
        }
        return WrittenTree(threads: threads, binaries: binaries.values)
    }

    /// A node is given by its place in the list, or written out where it belongs.
    private func nodes(under roots: [JSONValue], frames: [Frame], isVisited: inout [Bool]) throws(ReadError)
        -> [WrittenTree.Node]
    {
        var nodes: [WrittenTree.Node] = []
        var pending = roots.reversed().map { (entry: $0, parent: Int32(-1), depth: 1) }
        while let (entry, parent, depth) = pending.popLast() {
            guard depth <= CallTree.depthLimit else { throw .tooDeep }
            var node = entry
            if !entry.isObject {
                guard let index = entry.unsigned, index < listedNodes.count, !isVisited[Int(index)] else {
                    throw .badPayload("has a flame graph with a node that is missing, or that has two parents")
                }
                isVisited[Int(index)] = true
                node = listedNodes[Int(index)]
            }
            guard let frame = node["frame_id"]?.unsigned, frame < frames.count else {
                throw .badPayload("has a flame graph with a node whose frame is missing")
            }
            nodes.append(
                WrittenTree.Node(
                    parent: parent, frame: frames[Int(frame)], count: node["sample_count"]?.unsigned.map { Double($0) })
            )
            pending += node["children"].list.reversed().map { ($0, Int32(nodes.count - 1), depth + 1) }
        }
        return nodes
    }
}
