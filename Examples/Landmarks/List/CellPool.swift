/// Hands cells to rows, so that a long list needs few.
struct CellPool<Cell> {
    enum Stage: Equatable {
        /// Filled ahead of its row, which may never be shown.
        case prepared
        case displayed
        /// Off the screen since this frame, and kept as it is in case its row comes straight back.
        case waiting(since: Int)
    }

    /// In frames.
    static var wait: Int { 30 }

    private let make: () -> Cell
    private(set) var assigned: [Int: (cell: Cell, stage: Stage)] = [:]
    private(set) var reusable: [Cell] = []

    init(make: @escaping () -> Cell) {
        self.make = make
    }

    /// A cell that is fresh holds another row's content, or none.
    mutating func cell(for row: Int, as stage: Stage) -> (cell: Cell, isFresh: Bool) {
        let kept = assigned[row]?.cell
        let cell = kept ?? reusable.popLast() ?? make()
        assigned[row] = (cell, stage)
        return (cell, kept == nil)
    }

    /// A prepared cell was never on the screen, so it is free at once.
    mutating func cancel(_ row: Int) {
        guard assigned[row]?.stage == .prepared, let entry = assigned.removeValue(forKey: row) else { return }
        reusable.append(entry.cell)
    }

    /// Returns the rows whose cells have waited long enough, and are now free.
    mutating func advance(to frame: Int, showing rows: Range<Int>) -> [Int] {
        var freed: [Int] = []
        for (row, entry) in assigned where !rows.contains(row) {
            if entry.stage == .displayed { assigned[row]?.stage = .waiting(since: frame) }
            guard case .waiting(let since) = entry.stage, frame - since >= Self.wait else { continue }
            assigned[row] = nil
            reusable.append(entry.cell)
            freed.append(row)
        }
        return freed
    }
}
