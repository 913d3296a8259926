/// A bound on what one packed stream may unpack to. Each layer of packing has the whole of it.
package final class Allowance {
    /// What a file in an archive costs beside its bytes and its path, so that empty files are not free.
    static let costOfEntry: Int = 1024

    package private(set) var isExceeded: Bool = false
    private let limit: Int
    private var checkpoint: (bytes: Int, mayGoOn: () -> Bool)?
    private var spent = [Int](repeating: 0, count: Unwrapper.nestingLimit)

    package init(bytes: Int) {
        limit = bytes
    }

    /// Asks once, when any layer has spent this many bytes, whether to go on. A no counts as passing the limit.
    package func whenSpendingPasses(_ bytes: Int, mayGoOn: @escaping () -> Bool) {
        checkpoint = (bytes, mayGoOn)
    }

    package var mostSpent: Int { spent.max() ?? 0 }

    /// Returns the count that it was given.
    @discardableResult
    func spend(_ count: Int, atDepth depth: Int) throws -> Int {
        spent[depth] += count
        isExceeded = isExceeded || spent[depth] > limit
        if let (bytes, mayGoOn) = checkpoint, spent[depth] > bytes, !isExceeded {
            checkpoint = nil
            isExceeded = !mayGoOn()
        }
        if isExceeded { throw FileError.unpacksTooLarge(limit: limit) }
        return count
    }
}
