import CHTTP
import Foundation

/// libmicrohttpd, with a thread for each connection, so that an answer may wait for the disk.
final class Daemon {
    /// Connections past the limit that are still accepted, to be told 503. Any more are closed unanswered.
    private static let overflow: Int = 128

    private let listener: Int32
    private let connectionLimit: Int
    private let connections: Connections
    private let counters: Locked<Counters>
    private let admit: @Sendable (HTTPRequest) throws -> Reception
    private let state = Locked<(requests: Int, isDraining: Bool)>((0, false))
    private var daemon: OpaquePointer?

    /// It serves until `drain`, and must be kept until then.
    init(
        listener: Int32, limits: Limits, counters: Locked<Counters>,
        admit: @escaping @Sendable (HTTPRequest) throws -> Reception
    ) throws {
        self.listener = listener
        self.counters = counters
        self.admit = admit
        connectionLimit = limits.connections
        connections = Connections(timeout: limits.timeout)
        daemon = hangar_http_start(
            listener, UInt32(clamping: connectionLimit + Self.overflow), Unmanaged.passUnretained(self).toOpaque(),
            { context, connection, mark, change in
                Daemon.at(context).note(connection, isOpen: change == .CONNECTION_NOTIFY_STARTED, mark: mark)
            },
            { context, connection, path, method, _, bytes, count, slot in
                guard let path, let method, let count, let slot else { return .NO }
                let body = UnsafeRawBufferPointer(start: bytes, count: count.pointee)
                count.pointee = 0
                let daemon = Daemon.at(context)
                guard let known = slot.pointee else {
                    let request = HTTPRequest(
                        connection, method: String(cString: method), path: String(cString: path))
                    let exchange: Exchange = daemon.begin(request, on: connection)
                    slot.pointee = Unmanaged.passRetained(exchange).toOpaque()
                    return exchange.isOverAtOnce ? daemon.answer(exchange, on: connection) : .YES
                }
                let exchange: Exchange = Unmanaged.fromOpaque(known).takeUnretainedValue()
                guard !body.isEmpty else { return daemon.answer(exchange, on: connection) }
                daemon.connections.credit(hangar_http_socket(connection), bytes: body.count)
                return exchange.take(body) ? .YES : .NO
            },
            { context, connection, slot, _ in
                guard let known = slot?.pointee else { return }
                slot?.pointee = nil
                Unmanaged<Exchange>.fromOpaque(known).release()
                Daemon.at(context).connections.wait(for: hangar_http_socket(connection))
                Daemon.at(context).state.with { $0.requests -= 1 }
            })
        guard daemon != nil else { throw StartError("libmicrohttpd could not start.") }
    }

    func dropSlowClients() { connections.dropOverdue() }

    /// Takes no more requests, and gives those under way this long to end.
    func drain(within time: Duration) {
        state.with { $0.isDraining = true }
        MHD_quiesce_daemon(daemon)
        // It may be closed only after the stop, and until then callers would queue on it.
        shutdown(listener, Int32(SHUT_RDWR))
        let deadline: ContinuousClock.Instant = .now + time
        while state.with(\.requests) > 0, .now < deadline { Thread.sleep(forTimeInterval: 0.01) }
        MHD_stop_daemon(daemon)
        close(listener)
    }

    private static func at(_ context: UnsafeMutableRawPointer!) -> Daemon {
        Unmanaged.fromOpaque(context).takeUnretainedValue()
    }

    /// A connection that came when there was no room is marked, so that it alone is refused.
    private func note(_ connection: OpaquePointer?, isOpen: Bool, mark: UnsafeMutablePointer<UnsafeMutableRawPointer?>?)
    {
        let socket = hangar_http_socket(connection)
        if isOpen { connections.wait(for: socket) } else { connections.remove(socket) }
        let count: Int = connections.count
        mark?.pointee = UnsafeMutableRawPointer(bitPattern: count > connectionLimit ? 1 : 0)
        counters.with { $0.connections = count }
    }

    private func begin(_ request: HTTPRequest, on connection: OpaquePointer?) -> Exchange {
        let isDraining = state.with {
            $0.requests += 1
            return $0.isDraining
        }
        return Exchange(request) { request in
            if isDraining { throw Refusal.later("the collector is stopping") }
            if hangar_http_socket_context(connection) != nil {
                throw Refusal.later("the collector has too many connections")
            }
            return try admit(request)
        }
    }

    private func answer(_ exchange: Exchange, on connection: OpaquePointer?) -> MHD_Result {
        let socket = hangar_http_socket(connection)
        connections.pause(socket)
        var response = exchange.response()
        connections.wait(for: socket, toRead: response.body.utf8.count)
        guard !exchange.withholds(response) else {
            counters.with { $0.deferredEnvelopes += 1 }
            return .NO
        }
        counters.with { $0.responses[response.status, default: 0] += 1 }
        response.headers["Cache-Control"] = "no-store"
        response.headers["X-Content-Type-Options"] = "nosniff"
        if response.status == 503 || state.with(\.isDraining) { response.headers["Connection"] = "close" }
        let made = response.body.withUTF8 {
            MHD_create_response_from_buffer(
                $0.count, UnsafeMutableRawPointer(mutating: $0.baseAddress), .RESPMEM_MUST_COPY)
        }
        guard let made else { return .NO }
        defer { MHD_destroy_response(made) }
        for (name, value) in response.headers { MHD_add_response_header(made, name, value) }
        return MHD_queue_response(connection, UInt32(response.status), made)
    }
}
