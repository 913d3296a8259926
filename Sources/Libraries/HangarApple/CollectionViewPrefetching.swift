// Untried: type-checked against our own declarations of the SDK, and never run.
#if os(iOS)
    import HangarKit
    import UIKit

    /// Passes a collection view's prefetch requests to a `Prefetcher`, whose `rows` the app keeps up to date.
    /// Set it as the view's `prefetchDataSource`, and keep it, since the view does not.
    ///
    /// ```swift
    /// let prefetching = CollectionViewPrefetching(prefetcher) { dataSource.itemIdentifier(for: $0) }
    /// collectionView.prefetchDataSource = prefetching
    /// ```
    @MainActor
    public final class CollectionViewPrefetching<ID: Hashable>: NSObject, UICollectionViewDataSourcePrefetching {
        private let prefetcher: Prefetcher<ID>
        private let budget: Duration
        private let id: @MainActor (IndexPath) -> ID?

        /// `budget` is spent on each request, and rows that do not fit wait for the next.
        /// `id` is usually the data source's `itemIdentifier(for:)`.
        public init(
            _ prefetcher: Prefetcher<ID>, budget: Duration = .milliseconds(2),
            id: @escaping @MainActor (IndexPath) -> ID?
        ) {
            self.prefetcher = prefetcher
            self.budget = budget
            self.id = id
        }

        public func collectionView(_ view: UICollectionView, prefetchItemsAt paths: [IndexPath]) {
            prefetcher.show(view.indexPathsForVisibleItems.compactMap { id($0) })
            prefetcher.request(paths.compactMap { id($0) })
            prefetcher.prepareRows(within: budget)
        }

        public func collectionView(_ view: UICollectionView, cancelPrefetchingForItemsAt paths: [IndexPath]) {
            prefetcher.cancel(paths.compactMap { id($0) })
        }
    }
#endif
