/// How a request that was let in goes on. Either step may throw a `Refusal`.
struct Reception {
    /// For the body, in bytes.
    var limit: Int = 1 << 16
    var take: (UnsafeRawBufferPointer) throws -> Void = { _ in }
    let answer: () throws -> Response
}
