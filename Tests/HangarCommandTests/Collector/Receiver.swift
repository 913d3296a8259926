import Foundation
import HangarLifecycle
import Testing

/// A webhook's receiver on loopback.
final class Receiver: Sendable {
    enum Manner { case taking, refusing, silent }

    let url: String
    let manner = Locked(Manner.taking)
    /// The bodies that it took, and when each call came.
    let bodies = Locked<[String]>([])
    let calls = Locked<[ContinuousClock.Instant]>([])
    private let listener: Int32

    init() throws {
        #if canImport(Darwin)
            let listener = socket(AF_INET, SOCK_STREAM, 0)
        #else
            let listener = socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
        #endif
        var address = sockaddr_in()
        address.sin_family = sa_family_t(AF_INET)
        address.sin_addr.s_addr = inet_addr("127.0.0.1")
        var size = socklen_t(MemoryLayout<sockaddr_in>.size)
        let status = withUnsafeMutableBytes(of: &address) { bytes in
            let pointer = bytes.bindMemory(to: sockaddr.self).baseAddress
            return bind(listener, pointer, size) | listen(listener, 16) | getsockname(listener, pointer, &size)
        }
        try #require(status == 0)
        self.listener = listener
        url = "http://127.0.0.1:\(UInt16(bigEndian: address.sin_port))/hook/secret-path"
        Thread.detachNewThread { [manner, bodies, calls] in
            while case let connection = accept(listener, nil, nil), connection >= 0 || errno == EINTR {
                guard connection >= 0 else { continue }
                Self.serve(connection, manner: manner.with(\.self), bodies: bodies, calls: calls)
            }
            close(listener)
        }
    }

    deinit { shutdown(listener, Int32(SHUT_RDWR)) }

    var alerts: [Value] { bodies.with(\.self).compactMap { try? Value(parsing: $0) } }

    private static func serve(
        _ connection: Int32, manner: Manner, bodies: Locked<[String]>, calls: Locked<[ContinuousClock.Instant]>
    ) {
        let file = FileHandle(fileDescriptor: connection, closeOnDealloc: true)
        var bytes: [UInt8] = []
        var room = [UInt8](repeating: 0, count: 1 << 16)
        calls.with { $0.append(.now) }
        // A silent receiver reads on until its caller gives up.
        while manner == .silent || !bytes.suffix(3).elementsEqual("\n}\n".utf8) {
            let count = read(connection, &room, room.count)
            guard count > 0 else { return }
            bytes += room.prefix(count)
        }
        let request = String(decoding: bytes, as: UTF8.self)
        if manner == .taking { bodies.with { $0.append(request.components(separatedBy: "\r\n\r\n")[1]) } }
        let status = manner == .taking ? "200 OK" : "503 Busy"
        try? file.write(contentsOf: Data("HTTP/1.1 \(status)\r\nContent-Length: 0\r\nConnection: close\r\n\r\n".utf8))
    }
}
