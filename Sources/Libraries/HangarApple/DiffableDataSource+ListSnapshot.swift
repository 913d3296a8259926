// Untried: type-checked against our own declarations of the SDK, and never run.
#if os(iOS)
    import HangarKit
    import UIKit

    extension UICollectionViewDiffableDataSource {
        /// Shows a snapshot, whose ids cannot repeat. Then it reconfigures those of `changed` that were there before.
        @MainActor public func apply(
            _ list: ListSnapshot<SectionIdentifierType, ItemIdentifierType>,
            reconfiguring changed: [ItemIdentifierType] = [], animated: Bool = true
        ) {
            let shown: [ItemIdentifierType] = changed.filter { indexPath(for: $0) != nil }
            var next: NSDiffableDataSourceSnapshot<SectionIdentifierType, ItemIdentifierType> = .init()
            next.appendSections(list.sections.map(\.id))
            for section in list.sections { next.appendItems(section.items, toSection: section.id) }
            apply(next, animatingDifferences: animated) { [weak self] in self?.reconfigure(shown) }
        }

        /// Updates these items in their existing cells. Repeats, and ids that are not in the list, are passed over.
        @MainActor public func reconfigure(_ ids: [ItemIdentifierType]) {
            let present: [ItemIdentifierType] = Array(Set(ids)).filter { indexPath(for: $0) != nil }
            guard !present.isEmpty else { return }
            var next: NSDiffableDataSourceSnapshot<SectionIdentifierType, ItemIdentifierType> = snapshot()
            next.reconfigureItems(present)
            apply(next, animatingDifferences: false)
        }
    }
#endif
