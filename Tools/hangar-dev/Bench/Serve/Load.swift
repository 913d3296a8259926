import Foundation

/// Clients that each post one payload at a time, and wait for its answer.
final class Load: @unchecked Sendable {
    static let clients: Int = 64

    private let port: UInt16
    private let path: String
    private let payload: @Sendable (Int) -> Data
    private let running = DispatchGroup()
    // Unchecked: the lock guards both.
    private let lock = NSLock()
    private var unsent: Range<Int>
    private var failure: (any Error)?

    /// Starts sending the payloads with these numbers: as fast as they are taken, unless a rate is given.
    init(
        port: UInt16, path: String = "/v1/reports", numbers: Range<Int>, perSecond: Double = .infinity,
        reconnects: Bool = false,
        payload: @escaping @Sendable (Int) -> Data
    ) {
        self.port = port
        self.path = path
        self.payload = payload
        unsent = numbers
        let start = Date()
        for _ in 0..<Self.clients {
            running.enter()
            Thread.detachNewThread { [self] in
                defer { running.leave() }
                do {
                    var connection: FileHandle?
                    while let number: Int = lock.withLock({ failure == nil ? unsent.popFirst() : nil }) {
                        if perSecond.isFinite {
                            Thread.sleep(until: start + Double(number - numbers.lowerBound) / perSecond)
                        }
                        let socket = try connection ?? connect()
                        try post(payload(number), on: socket, closes: reconnects)
                        connection = reconnects ? nil : socket
                        try Interruption.check()
                    }
                } catch {
                    lock.withLock { failure = error }
                }
            }
        }
    }

    /// Returns whether all have been sent.
    @discardableResult
    func wait(until time: DispatchTime = .distantFuture) throws -> Bool {
        let isDone = running.wait(timeout: time) == .success
        if let failure = lock.withLock({ failure }) { throw failure }
        return isDone
    }

    private func connect() throws -> FileHandle {
        #if canImport(Darwin)
            let descriptor: Int32 = socket(AF_INET, SOCK_STREAM, 0)
        #else
            let descriptor: Int32 = socket(AF_INET, Int32(SOCK_STREAM.rawValue), 0)
        #endif
        var address = sockaddr_in()
        address.sin_family = sa_family_t(AF_INET)
        address.sin_port = port.bigEndian
        address.sin_addr.s_addr = inet_addr("127.0.0.1")
        let status = withUnsafeBytes(of: address) {
            Foundation.connect(descriptor, $0.baseAddress?.assumingMemoryBound(to: sockaddr.self), socklen_t($0.count))
        }
        guard status == 0 else { throw ToolError("cannot reach the collector: \(String(cString: strerror(errno)))") }
        return FileHandle(fileDescriptor: descriptor, closeOnDealloc: true)
    }

    private func post(_ body: Data, on socket: FileHandle, closes: Bool) throws {
        let head =
            "POST \(path) HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer \(RunningCollector.token)\r\n"
            + "Content-Length: \(body.count)\r\n\(closes ? "Connection: close\r\n" : "")\r\n"
        try socket.write(contentsOf: Data(head.utf8) + body)
        var answer: [UInt8] = []
        var room = [UInt8](repeating: 0, count: 1024)
        // Only the whole document ends with a brace at the margin.
        while !answer.suffix(3).elementsEqual("\n}\n".utf8), case let count = read(socket.fileDescriptor, &room, 1024),
            count > 0
        {
            answer += room[..<count]
        }
        guard answer.starts(with: "HTTP/1.1 200".utf8) else {
            throw ToolError("the collector answered: \(String(decoding: answer, as: UTF8.self))")
        }
    }
}
