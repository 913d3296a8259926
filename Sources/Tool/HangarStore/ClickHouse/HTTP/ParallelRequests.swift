import CCurl

/// Requests that are under way at once, on the caller's thread.
final class ParallelRequests {
    /// Keeps connections open from one exchange to the next.
    final class ConnectionPool {
        private static let setUp: CURLcode = curl_global_init(Int(CURL_GLOBAL_DEFAULT))

        fileprivate let handle: UnsafeMutableRawPointer? = setUp == CURLE_OK ? curl_multi_init() : nil

        deinit { curl_multi_cleanup(handle) }
    }

    let transfers: [Transfer]
    private let pool: ConnectionPool
    private let location: String

    init(_ transfers: [Transfer], on pool: ConnectionPool, location: String) {
        self.transfers = transfers
        self.pool = pool
        self.location = location
        for transfer in transfers { curl_multi_add_handle(pool.handle, transfer.handle) }
    }

    deinit {
        for transfer in transfers { curl_multi_remove_handle(pool.handle, transfer.handle) }
    }

    /// The next row of one answer, or nil at its end.
    func row(of transfer: Transfer, shape: Row.Shape) throws -> Row? {
        while true {
            if transfer.status == 200, let row = Row(shape, from: transfer.received, at: &transfer.taken) { return row }
            guard transfer.outcome == nil else { break }
            try wait(for: transfer)
        }
        guard transfer.taken == transfer.received.count else {
            throw StoreError(
                location: location, reason: "cannot be used: \(transfer.host) does not answer as ClickHouse")
        }
        return nil
    }

    /// Returns once that transfer has more or has ended. Throws as soon as any has failed.
    private func wait(for transfer: Transfer) throws {
        let before = transfer.received.count - transfer.taken
        transfer.isAwaited = true
        defer { transfer.isAwaited = false }
        curl_easy_pause(transfer.handle, 0)
        while true {
            var count: Int32 = 0
            guard curl_multi_perform(pool.handle, &count) == CURLM_OK else {
                throw StoreError(location: location, reason: "cannot be reached: libcurl failed")
            }
            while let message = curl_multi_info_read(pool.handle, &count)?.pointee {
                let ended = transfers.first { $0.handle == message.easy_handle }
                ended?.outcome = message.data.result
                if let failure = ended?.failure { throw StoreError(location: location, reason: failure) }
            }
            if transfer.outcome != nil || transfer.received.count - transfer.taken > before { return }
            curl_multi_poll(pool.handle, nil, 0, 1000, nil)
        }
    }
}
