import HangarModel

extension CauseChains {
    /// An event, and the node that it is counted in.
    private typealias Placed = (event: Int32, node: Int)
    /// A step that leads away from the view: the node that it leaves, and the event that it comes to.
    private typealias Move = (step: Step, node: Int, event: Int32)

    /// The work follows the events that are within reach of the view's, and not the size of the recording.
    package func graph(of view: String) -> CauseGraph {
        let own: [Int32] = eventsOfViews[view] ?? []
        var graph = CauseGraph(nodes: [
            CauseGraph.Node(column: 0, kind: .view, name: view, count: own.count)
        ])
        for towardsCauses in [true, false] {
            var met = RowInterner<SIMD2<Int32>>()
            var front: [Placed] = own.map { ($0, 0) }
            for distance in 1...CauseGraph.reach + 1 {
                // Each event is followed once, which ends a loop after one turn.
                let unmet: [Placed] = front.filter { met.isNew(SIMD2($0.event, 0)) }
                let moves: [Move] = moves(from: unmet, towardsCauses: towardsCauses)
                guard distance <= CauseGraph.reach else {
                    graph.isCut = graph.isCut || !moves.isEmpty
                    break
                }
                front = add(moves, to: &graph, column: towardsCauses ? -distance : distance)
            }
        }
        return graph
    }

    private func moves(from front: [Placed], towardsCauses: Bool) -> [Move] {
        var moves: [Move] = []
        for (event, node) in front {
            var number: Int32 = towardsCauses ? events[Int(event)].lastStepIn : events[Int(event)].lastStepOut
            while number >= 0 {
                let step: Step = steps[Int(number)]
                moves.append((step, node, towardsCauses ? step.source : step.target))
                number = towardsCauses ? step.previousIn : step.previousOut
            }
        }
        return moves
    }

    /// Adds a column's nodes and links. Returns the events to follow next, which leave out those of its `.rest` node.
    private func add(_ moves: [Move], to graph: inout CauseGraph, column: Int) -> [Placed] {
        let places: [Int32: Int] = addNodes(for: moves, to: &graph, column: column)
        let firstLink: Int = graph.links.count
        var links = RowInterner<SIMD2<Int32>>()
        var counted = RowInterner<SIMD2<Int32>>()
        var stacks: [SIMD2<Int32>: Int] = [:]
        var front: [Placed] = []
        for (step, near, event) in moves {
            let far: Int = places[events[Int(event)].subject] ?? graph.nodes.count - 1
            let link: Int = firstLink + Int(links.number(for: SIMD2(Int32(near), Int32(far))))
            if link == graph.links.count {
                graph.links.append(CauseGraph.Link(source: column < 0 ? far : near, target: column < 0 ? near : far))
            }
            if counted.isNew(SIMD2(Int32(link), step.target)) { graph.links[link].count(step.effect) }
            guard graph.nodes[far].kind != .rest, counted.isNew(SIMD2(-1, event)) else { continue }
            graph.nodes[far].count += 1
            front.append((event, far))
            if case let stack = events[Int(event)].stack, stack >= 0 {
                stacks[SIMD2(Int32(far), stack), default: 0] += 1
            }
        }
        for (key, _) in stacks.sorted(by: { ($0.value, $1.key.y) < ($1.value, $0.key.y) }) {
            graph.nodes[Int(key.x)].stack = key.y
            graph.nodes[Int(key.x)].stacks += 1
        }
        return front
    }

    /// Returns each subject's node. Subjects that did not fit are left out, and belong to the `.rest` node, added last.
    private func addNodes(for moves: [Move], to graph: inout CauseGraph, column: Int) -> [Int32: Int] {
        var counts: [Int32: Int] = [:]
        for move in moves { counts[events[Int(move.event)].subject, default: 0] += 1 }
        let ranked: [Int32] = counts.sorted { ($1.value, $0.key) < ($0.value, $1.key) }.map(\.key)
        var places: [Int32: Int] = [:]
        for subject in ranked.prefix(CauseGraph.height - (ranked.count > CauseGraph.height ? 1 : 0)) {
            places[subject] = graph.nodes.count
            graph.nodes.append(node(for: subject, in: column))
        }
        if places.count < ranked.count {
            graph.nodes.append(
                CauseGraph.Node(column: column, kind: .rest, name: "", count: ranked.count - places.count))
        }
        return places
    }
}

extension CauseGraph.Link {
    fileprivate mutating func count(_ effect: CauseChains.Effect) {
        switch effect {
        case .update: updates += 1
        case .unnecessary:
            updates += 1
            unnecessary += 1
        case .creation:
            updates += 1
            creations += 1
        case .check: checks += 1
        case .write: writes += 1
        }
    }
}

extension RowInterner {
    fileprivate mutating func isNew(_ row: Row) -> Bool {
        let next: Int = rows.count
        return number(for: row) == next
    }
}
