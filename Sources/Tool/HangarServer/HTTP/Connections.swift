import CHTTP
import Foundation

/// The open sockets, and how long each client has left. libmicrohttpd times only silence, which a trickle defeats.
final class Connections: Sendable {
    /// A client has `timeout` in hand, and earns a second, up to that, for each this many bytes.
    private static let bytesPerSecond: Double = 1024

    private let timeout: Duration
    /// Nil while it is the server's turn.
    private let deadlines = Locked<[Int32: ContinuousClock.Instant?]>([:])

    init(timeout: Duration) {
        self.timeout = timeout
    }

    var count: Int { deadlines.with(\.count) }

    /// It is the client's turn: to send a request, or to read a response of this size.
    func wait(for socket: Int32, toRead size: Int = 0) {
        deadlines.with { $0[socket] = .now + timeout + .seconds(Double(size) / Self.bytesPerSecond / 16) }
    }

    func credit(_ socket: Int32, bytes: Int) {
        deadlines.with { all in
            guard case let deadline?? = all[socket] else { return }
            all[socket] = min(deadline + .seconds(Double(bytes) / Self.bytesPerSecond), .now + timeout)
        }
    }

    func pause(_ socket: Int32) { deadlines.with { $0[socket] = .some(nil) } }

    /// To be called before the socket is closed, so that its number is never taken for another's.
    func remove(_ socket: Int32) { deadlines.with { $0[socket] = nil } }

    func dropOverdue() {
        let now: ContinuousClock.Instant = .now
        deadlines.with { all in
            for case (let socket, let deadline?) in all where deadline < now { shutdown(socket, Int32(SHUT_RDWR)) }
        }
    }
}
