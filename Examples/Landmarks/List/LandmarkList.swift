import HangarKit
import HangarMonitor

/// The rows on the screen, and those that are about to be.
@MainActor final class LandmarkList {
    static let height: Int = 20

    private let model: Model
    private var pool = CellPool<Cell> { Cell() }
    private var delivered: Set<Int> = []
    private lazy var prefetcher = Prefetcher<Int>(
        lookahead: 5,
        prepare: { [unowned self] row in traceAction("Prefetch") { _ = fill(row, as: .prepared) } },
        cancel: { [unowned self] row in
            pool.cancel(row)
            model.thumbnails?.cancel(row)
        })

    init(model: Model) {
        self.model = model
        prefetcher.rows = Landmark.all.map(\.id)
        model.thumbnails?.onChange = { [unowned self] in delivered.insert($0) }
    }

    func rows(from top: Int, frame: Int) -> [RowContent] {
        let rows = top..<top + Self.height
        for row in pool.advance(to: frame, showing: rows) { model.thumbnails?.cancel(row) }
        prefetcher.show(rows)
        // A picture goes to whichever cell has its row by now, if any has.
        for row in delivered {
            guard let (cell, stage) = pool.assigned[row] else { continue }
            cell.isStale = true
            traceAction("Thumbnail ready") { _ = fill(row, as: stage) }
        }
        delivered = []
        return rows.map { row in
            pool.assigned[row] == nil ? traceAction("Scroll") { fill(row, as: .displayed) } : fill(row, as: .displayed)
        }
    }

    func prepareRows(within budget: Duration) { prefetcher.prepareRows(within: budget) }

    private func fill(_ row: Int, as stage: CellPool<Cell>.Stage) -> RowContent {
        let (cell, isFresh) = pool.cell(for: row, as: stage)
        if isFresh { cell.reset() }
        cell.refresh(Landmark.all[row], from: model)
        return cell.content
    }
}
