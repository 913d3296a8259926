/// Callbacks that can be added and removed from any thread.
package final class Observers<Callback: Sendable>: Sendable {
    private let state = Locked<(lastNumber: Int, callbacks: [Int: Callback])>((0, [:]))

    var all: [Callback] { state.with { Array($0.callbacks.values) } }

    /// The result removes the callback.
    package func add(_ callback: Callback) -> @Sendable () -> Void {
        let number = state.with {
            $0.lastNumber += 1
            $0.callbacks[$0.lastNumber] = callback
            return $0.lastNumber
        }
        return { [state] in _ = state.with { $0.callbacks.removeValue(forKey: number) } }
    }
}
