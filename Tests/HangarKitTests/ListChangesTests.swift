import HangarFleet
import HangarKit
import Testing

/// As a collection view does it: take out what goes or moves, then put in from the front.
private func apply<Item>(to old: [Item], removing: [Int], placing: [(index: Int, item: Item)]) -> [Item] {
    #expect(Set(removing).count == removing.count)
    var list = old.indices.filter { !removing.contains($0) }.map { old[$0] }
    for (index, item) in placing.sorted(by: { $0.index < $1.index }) { list.insert(item, at: index) }
    return list
}

private func someOf(_ ids: Range<Int>, _ random: inout SeededRandom) -> [Int] {
    Array(ids.shuffled(using: &random).prefix(Int.random(in: 0...ids.count, using: &random)))
}

@Suite struct ListChangesTests {
    typealias Snapshot = ListSnapshot<Int, Int>

    @Test func indexesAreAsABatchUpdateTakesThem() {
        let changes = ListChanges(from: ["a", "b", "c", "d"], to: ["d", "x", "a", "c"])
        #expect(changes.removals == [1])
        #expect(changes.insertions == [1])
        #expect(changes.moves == [.init(from: 3, to: 0)])
        #expect(ListChanges(from: [Int](), to: []).isEmpty)
        #expect(!changes.isEmpty)
    }

    @Test(arguments: [false, true]) func applyingTheChangesGivesTheNewList(repeats: Bool) {
        var random = SeededRandom(seed: 7)
        for _ in 0..<300 {
            let old = someOf(0..<30, &random)
            let new = someOf(0..<30, &random)
            let (before, after) = repeats ? (old.map { $0 / 2 }, new.map { $0 / 2 }) : (old, new)
            let changes = ListChanges(from: before, to: after)
            let placed = changes.insertions.map { ($0, after[$0]) } + changes.moves.map { ($0.to, before[$0.from]) }
            #expect(apply(to: before, removing: changes.removals + changes.moves.map(\.from), placing: placed) == after)
            let repeated = (0..<30).filter { id in [before, after].contains { $0.filter { $0 == id }.count > 1 } }
            #expect(changes.duplicates.sorted() == repeated)
            guard !repeats else { continue }
            // The standard library finds a longest common subsequence too, so it moves as few.
            let least = new.difference(from: old).insertions.count - Set(new).subtracting(old).count
            #expect(changes.moves.count == least)
            #expect(changes.insertions.count == Set(new).subtracting(old).count)
        }
    }

    @Test func oneRowSentToTheEndOfALongListIsOneMove() {
        #expect(ListChanges(from: 0..<100_000, to: Array(1..<100_000) + [0]).moves == [.init(from: 0, to: 99_999)])
    }

    @Test func aSnapshotLeavesOutAndReportsRepeats() {
        let snapshot = Snapshot([.init(0, items: [1, 2, 1]), .init(1, items: [2, 3]), .init(0, items: [4])])
        #expect(snapshot.sections == [.init(0, items: [1, 2]), .init(1, items: [3])])
        #expect(snapshot.duplicateItems == [1, 2])
        #expect(snapshot.duplicateSections == [0])
        #expect(snapshot.position(of: 3) == ListPosition(section: 1, item: 0))
        #expect(snapshot.position(of: 4) == nil)
    }

    @Test func onlyItemsPresentBeforeAndAfterAreReconfigured() {
        let old = Snapshot([.init(0, items: [1, 2, 3, 4])])
        let new = Snapshot([.init(0, items: [4, 1, 3, 5])])
        let changes = SnapshotChanges(from: old, to: new, reconfiguring: [3, 2, 4, 4, 5, 9])
        #expect(changes.reconfigured.map(\.item) == [0, 2])
        #expect(changes.moves.map(\.from.item) == [3])
        #expect(changes.removals.map(\.item) == [1])
    }

    @Test func applyingSnapshotChangesGivesTheNewSnapshot() {
        var random = SeededRandom(seed: 3)
        for _ in 0..<300 {
            let pair = (0..<2).map { _ in
                Snapshot(someOf(0..<5, &random).map { .init($0, items: someOf(0..<14, &random)) })
            }
            let old = pair[0].sections
            let new = pair[1].sections
            let changes = SnapshotChanges(from: pair[0], to: pair[1])
            let leaving = changes.removals + changes.moves.map(\.from)
            let arriving =
                changes.insertions.map { ($0, new[$0.section].items[$0.item]) }
                + changes.moves.map { ($0.to, old[$0.from.section].items[$0.from.item]) }
            #expect(!leaving.contains { changes.sections.removals.contains($0.section) })
            #expect(!arriving.contains { changes.sections.insertions.contains($0.0.section) })
            let origins: [Int?] = apply(
                to: Array(old.indices), removing: changes.sections.removals + changes.sections.moves.map(\.from),
                placing: changes.sections.insertions.map { ($0, nil) } + changes.sections.moves.map { ($0.to, $0.from) }
            )
            let result = origins.enumerated().map { index, origin -> Snapshot.Section in
                guard let origin else { return new[index] }
                let items = apply(
                    to: old[origin].items, removing: leaving.filter { $0.section == origin }.map(\.item),
                    placing: arriving.filter { $0.0.section == index }.map { ($0.item, $1) })
                return .init(old[origin].id, items: items)
            }
            #expect(result == new)
        }
    }
}
