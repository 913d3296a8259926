import Foundation
import HangarFiles

/// Removes the temporary files when a signal ends the process.
struct Interrupts {
    private let sources: [any DispatchSourceSignal]

    init(watching signals: [Int32]) {
        sources = signals.compactMap { number in
            // `nohup` and a shell's `&` start a process with a signal ignored, and so it must stay.
            let previous = signal(number, SIG_IGN)
            guard unsafeBitCast(previous, to: Int.self) != unsafeBitCast(SIG_IGN, to: Int.self) else { return nil }
            let source = DispatchSource.makeSignalSource(signal: number, queue: .global())
            source.setEventHandler { Self.end(by: number) }
            source.resume()
            return source
        }
    }

    /// Dies of the signal itself, which is how a shell knows to stop its script.
    static func end(by number: Int32) {
        TemporaryPaths.shared.removeAllForGood()
        signal(number, SIG_DFL)
        // Dispatch's threads block signals.
        var set = sigset_t()
        sigemptyset(&set)
        sigaddset(&set, number)
        pthread_sigmask(SIG_UNBLOCK, &set, nil)
        raise(number)
    }
}
