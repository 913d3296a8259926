import HangarLifecycle

extension AsyncSequence where Self: Sendable, Element: Sendable {
    /// The elements that a `Debouncer` with these arguments would deliver.
    public func debounced(
        for quiet: Duration, edge: DebounceEdge = .trailing, maximumWait: Duration? = nil,
        clock: some Clock<Duration> = ContinuousClock()
    ) -> PacedSequence<Self> {
        PacedSequence(
            base: self, rule: .debounce(quiet: quiet, edge, maximumWait: maximumWait), stopwatch: Stopwatch(clock))
    }

    /// The elements that a `Throttler` with these arguments would deliver.
    public func throttled(
        for interval: Duration, keeping choice: ThrottleChoice = .latest,
        clock: some Clock<Duration> = ContinuousClock()
    ) -> PacedSequence<Self> {
        PacedSequence(base: self, rule: .throttle(interval: interval, choice), stopwatch: Stopwatch(clock))
    }
}

/// A debounced or throttled sequence. It throws only if its base does.
///
/// The base is read as its elements come. A loop that falls behind gets only the newest that is due, so nothing piles up.
/// When the base ends or throws, a held element is still delivered first, at its time. Cancelling the loop's task ends the
/// sequence and drops that element, with its timer. Cancelling or leaving the loop also cancels the read of the base.
///
/// ```swift
/// let (keystrokes, _) = AsyncStream<String>.makeStream()
/// for await text in keystrokes.debounced(for: .milliseconds(300)) { print(text) }
/// ```
public struct PacedSequence<Base: AsyncSequence & Sendable>: AsyncSequence, Sendable where Base.Element: Sendable {
    public typealias Element = Base.Element

    public struct AsyncIterator: AsyncIteratorProtocol {
        fileprivate var due: AsyncStream<Element>.Iterator
        fileprivate let pacing: Pacing<Element>

        public mutating func next() async rethrows -> Element? {
            let element: Element? = await due.next()
            guard !Task.isCancelled else {
                await pacing.drop()
                return nil
            }
            if let element { return element }
            return try await pacing.takeEnding().rethrown()
        }
    }

    fileprivate let base: Base
    fileprivate let rule: PacingRule
    fileprivate let stopwatch: Stopwatch

    public func makeAsyncIterator() -> AsyncIterator {
        let (due, output): (AsyncStream<Element>, AsyncStream<Element>.Continuation) = AsyncStream.makeStream(
            bufferingPolicy: .bufferingNewest(1))
        let pacing = Pacing<Element>(rule, stopwatch: stopwatch, output: output)
        let reader = Task<Void, Never> {
            do {
                for try await element in base {
                    if Task.isCancelled { return }
                    await pacing.receive(element)
                }
                await pacing.end(.success(nil))
            } catch {
                await pacing.end(.failure(error))
            }
        }
        output.onTermination = { _ in
            reader.cancel()
            Task { await pacing.drop() }
        }
        return AsyncIterator(due: due.makeAsyncIterator(), pacing: pacing)
    }
}

/// Gives a `Pacer` a clock and a stream, apart from the loop that reads that stream.
private actor Pacing<Element: Sendable> {
    private var pacer: Pacer<Element>
    private let stopwatch: Stopwatch
    private let output: AsyncStream<Element>.Continuation
    private var timer: Task<Void, any Error>?
    private var ending: Result<Element?, any Error>?
    private var isDropped: Bool = false

    init(_ rule: PacingRule, stopwatch: Stopwatch, output: AsyncStream<Element>.Continuation) {
        pacer = Pacer(rule)
        self.stopwatch = stopwatch
        self.output = output
    }

    /// An element can be on its way in when the loop is cancelled, and must not start a timer then.
    func receive(_ element: Element) {
        if !isDropped { deliver(pacer.receive(element, at: stopwatch.now)) }
    }

    func end(_ result: Result<Element?, any Error>) {
        ending = result
        if pacer.deadline == nil { output.finish() }
    }

    func drop() {
        isDropped = true
        pacer.cancel()
        timer?.cancel()
    }

    /// An error is thrown once.
    func takeEnding() -> Result<Element?, any Error> { ending.take() ?? .success(nil) }

    private func wake() { deliver(pacer.takeDue(at: stopwatch.now)) }

    private func deliver(_ due: [Element]) {
        timer?.cancel()
        timer = pacer.deadline.map { stopwatch.timer(at: $0) { await self.wake() } }
        for element in due { output.yield(element) }
        if ending != nil, pacer.deadline == nil { output.finish() }
    }
}

/// Lets `next()` rethrow an error that the base threw in another task. `AsyncSequence.Failure` would need iOS 18.
@rethrows private protocol Rethrowing {
    associatedtype Success
    func get() throws -> Success
}

extension Rethrowing {
    fileprivate func rethrown() rethrows -> Success { try get() }
}

extension Result: Rethrowing {}
