import Foundation
import TestSupport
import Testing

/// Real collectors, each a child process on a free port of loopback.
@Suite(.serialized) enum CollectorTests {}

final class Served: @unchecked Sendable {
    static let upload = "upload-token-for-tests"
    static let admin = "admin token+for&tests"

    let scratch: Scratch
    let port: UInt16
    private let process = Process()
    private let ended = DispatchSemaphore(value: 0)

    /// `prelude` is run by the shell that then becomes the collector.
    init(_ flags: [String] = [], in folder: Scratch? = nil, tokens: [String] = [upload, admin], prelude: String = "")
        throws
    {
        scratch = try folder ?? Scratch()
        let output = Pipe()
        process.executableURL = URL(fileURLWithPath: "/bin/sh")
        process.arguments =
            ["-c", "cd \"$0\"; mkdir -p tmp; \(prelude)\nexec \"$@\" 2>>log", scratch.path, program]
            + ["serve", "--listen", "127.0.0.1:0", "--store", "store"] + flags
        process.environment = ProcessInfo.processInfo.environment.merging([
            "HANGAR_UPLOAD_TOKEN": tokens[0], "HANGAR_ADMIN_TOKEN": tokens[1], "TMPDIR": scratch["tmp"],
            "XDG_CACHE_HOME": scratch["cache"],
        ]) { $1 }
        process.standardOutput = output
        process.terminationHandler = { [ended] _ in ended.signal() }
        try process.run()
        let line = String(decoding: output.fileHandleForReading.availableData, as: UTF8.self)
        port = try #require(line.firstMatch(of: /^Listening on http:..127.0.0.1:(\d+)\n/).flatMap { UInt16($0.1) })
    }

    deinit {
        if process.isRunning { send(SIGKILL) }
    }

    var log: String { (try? String(contentsOfFile: scratch["log"], encoding: .utf8)) ?? "" }

    func send(_ signal: Int32) { kill(process.processIdentifier, signal) }

    @discardableResult
    func exitStatus() throws -> Int32 {
        try #require(ended.wait(timeout: .now() + 60) == .success)
        return process.terminationStatus
    }

    func ask(_ method: String, _ path: String, token: String? = admin, headers: [String] = [], body: [UInt8] = [])
        throws -> Reply
    {
        let client = try Client(self)
        client.begin(method, path, token: token, headers: headers + ["Content-Length: \(body.count)"])
        client.send(body)
        return try client.reply()
    }

    func post(_ text: String) throws -> Reply {
        try ask("POST", "/v1/reports", token: Self.upload, body: Array(text.utf8))
    }

    func post(file: String) throws -> Reply {
        try ask("POST", "/v1/reports", token: Self.upload, body: bytes(of: file))
    }

    func bytes(of file: String) throws -> [UInt8] { Array(try Data(contentsOf: URL(fileURLWithPath: scratch[file]))) }

    func stored() throws -> Int { Int(try #require(ask("GET", "/v1/report").json.inputs.read.number)) }

    func addSample() throws {
        try scratch.shell(
            "cd '\(repository)/Tests/Fixtures/TwoReleases'; zip -qr '\(scratch["symbols.zip"])' dSYMs; tar cf '\(scratch["all.tar"])' reports"
        )
        try #require(post(file: "all.tar").status == 200)
        try #require(ask("PUT", "/v1/symbols", body: bytes(of: "symbols.zip")).status == 200)
    }
}

struct Reply {
    let status: Int
    let head: String
    let body: String

    var json: Value { (try? Value(parsing: body)) ?? Value(nil) }
    var asksToRetry: Bool { self["Retry-After"].flatMap { Int($0) } ?? 0 > 0 }

    subscript(name: String) -> String? {
        head.components(separatedBy: "\r\n").first { $0.hasPrefix("\(name): ") }.map {
            String($0.dropFirst(name.count + 2))
        }
    }
}

/// One connection, by hand, so that it can stall.
final class Client {
    struct Closed: Error {}

    private let socket: Int32

    init(_ server: Served) throws {
        signal(SIGPIPE, SIG_IGN)
        #if canImport(Darwin)
            socket = Foundation.socket(AF_INET, SOCK_STREAM, 0)
        #else
            socket = Foundation.socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
        #endif
        var timeout = timeval(tv_sec: 120, tv_usec: 0)
        setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &timeout, socklen_t(MemoryLayout<timeval>.size))
        var address = sockaddr_in()
        address.sin_family = sa_family_t(AF_INET)
        address.sin_port = server.port.bigEndian
        address.sin_addr.s_addr = inet_addr("127.0.0.1")
        let status = withUnsafeBytes(of: address) {
            connect(socket, $0.baseAddress?.assumingMemoryBound(to: sockaddr.self), socklen_t($0.count))
        }
        if status != 0 { throw Closed() }
    }

    deinit { close(socket) }

    func begin(_ method: String, _ path: String, token: String? = Served.admin, headers: [String] = []) {
        let host = headers.contains { $0.hasPrefix("Host") } ? [] : ["Host: localhost"]
        let lines =
            ["\(method) \(path) HTTP/1.1", "Connection: close"] + host + headers
            + (token.map { ["Authorization: Bearer \($0)"] } ?? [])
        send(Array((lines.joined(separator: "\r\n") + "\r\n\r\n").utf8))
    }

    /// Returns once the collector has let an upload of this size in, and waits for its body.
    func beginUpload(of size: Int) throws {
        begin("POST", "/v1/reports", headers: ["Content-Length: \(size)", "Expect: 100-continue"])
        try #require(String(decoding: receive(), as: UTF8.self).hasPrefix("HTTP/1.1 100"))
    }

    @discardableResult
    func send(_ bytes: [UInt8]) -> Bool { (try? FileHandle(fileDescriptor: socket).write(contentsOf: bytes)) != nil }

    var hasAnswer: Bool {
        var wanted = pollfd(fd: socket, events: Int16(POLLIN), revents: 0)
        return poll(&wanted, 1, 0) > 0
    }

    func reply() throws -> Reply {
        var bytes: [UInt8] = []
        while case let more = receive(), !more.isEmpty { bytes += more }
        let text = String(decoding: bytes, as: UTF8.self)
        guard let gap = text.range(of: "\r\n\r\n"), let status = Int(text.dropFirst(9).prefix(3)) else {
            throw Closed()
        }
        return Reply(status: status, head: String(text[..<gap.lowerBound]), body: String(text[gap.upperBound...]))
    }

    private func receive() -> [UInt8] {
        var room = [UInt8](repeating: 0, count: 1 << 16)
        while true {
            let count = read(socket, &room, room.count)
            if count < 0, errno == EINTR { continue }
            if count < 0, errno == EAGAIN { Issue.record("the collector neither answered nor closed") }
            return Array(room.prefix(max(count, 0)))
        }
    }
}

func eventually(_ condition: () throws -> Bool, sourceLocation: SourceLocation = #_sourceLocation) throws {
    for _ in 0..<1200 {
        if try condition() { return }
        Thread.sleep(forTimeInterval: 0.05)
    }
    try #require(Bool(false), "not within a minute", sourceLocation: sourceLocation)
}
