import HangarKit
import Observation
import Testing

@MainActor @Suite struct ObservableCollectionTests {
    struct Row: Identifiable, Equatable {
        let id: String
        var isFavorite = false
    }

    let rows = ObservableCollection(["a", "b", "c"].map { Row(id: $0) })

    func redrawn(by change: () -> Void) -> [String] {
        let inbox = Inbox<String>()
        withObservationTracking({ _ = rows.ids }, onChange: { inbox.add("list") })
        for id in ["a", "b", "c", "d"] { withObservationTracking({ _ = rows[id] }, onChange: { inbox.add(id) }) }
        change()
        return inbox.all.sorted()
    }

    @Test func changingOneItemRedrawsOneRow() {
        #expect(redrawn { rows["b"]?.isFavorite = true } == ["b"])
        #expect(redrawn { rows["b"]?.isFavorite = true } == [])
        #expect(redrawn { rows["d"] = Row(id: "d") } == ["d", "list"])
        #expect(redrawn { rows["a"] = nil } == ["a", "list"])
        #expect(rows.ids == ["b", "c", "d"])
        #expect(rows["b"]?.isFavorite == true)
    }

    @Test func aNewListRedrawsOnlyWhatDiffers() {
        #expect(
            redrawn { rows.replaceAll(with: [Row(id: "a"), Row(id: "b", isFavorite: true), Row(id: "c")]) } == ["b"])
        #expect(redrawn { rows.replaceAll(with: [Row(id: "c"), Row(id: "a")]) } == ["b", "list"])
        #expect(rows.replaceAll(with: [Row(id: "a"), Row(id: "a", isFavorite: true)]) == ["a"])
        #expect(rows.ids == ["a"])
        #expect(rows["a"] == Row(id: "a"))
    }
}
