import CSymbolTools
import Foundation

/// One run of the `git` program. It starts at once, so several can work side by side.
final class GitProcess {
    private static let timeout: Int = 60
    private static let mostBytes: Int = 200_000_000
    /// Git gets only these of the environment. The rest could point it at another repository, as it does inside a hook.
    private static let inherited: [String] = ["PATH", "HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_"]
    /// A partial clone must not reach for the network, and nothing may wait for a password.
    private static let environment: [String] =
        ProcessInfo.processInfo.environment.filter { name, _ in inherited.contains(where: name.hasPrefix) }
        .map { "\($0)=\($1)" } + ["GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0", "GIT_ALLOW_PROTOCOL="]

    private var child: pid_t = 0
    private var channel: Int32 = -1
    private let complaints = Pipe()
    private var received: [UInt8] = []
    private var place: Int = 0

    init(_ arguments: [String], in folder: String) throws(RepositoryError) {
        let words = ["/usr/bin/env"] + Self.environment + ["git"] + arguments
        let strings = words.map { strdup($0) }
        defer { for string in strings { free(string) } }
        // Only the start of its complaints is read, and it must never wait to write the rest.
        let errors = complaints.fileHandleForWriting.fileDescriptor
        _ = fcntl(errors, F_SETFL, O_NONBLOCK)
        let code = hangar_spawn(strings + [nil], folder, errors, &child, &channel)
        try? complaints.fileHandleForWriting.close()
        guard code == 0 else {
            throw RepositoryError("Git cannot be run in \(folder): \(String(cString: strerror(code))).")
        }
    }

    deinit {
        if channel >= 0 { close(channel) }
        guard child > 0 else { return }
        kill(child, SIGKILL)
        while waitpid(child, nil, 0) < 0, errno == EINTR {}
    }

    /// All that it writes. Throws with its own complaint if it fails.
    func output() throws(RepositoryError) -> [UInt8] {
        while try receive() {}
        if let failure = failure() { throw failure }
        return received
    }

    /// It must fit the channel's buffer, since nothing is read meanwhile.
    func send(_ text: String) throws(RepositoryError) {
        let bytes = Array(text.utf8)
        guard hangar_send(channel, bytes, bytes.count) == bytes.count else { throw endedEarly }
    }

    func line() throws(RepositoryError) -> String {
        while true {
            if let end = received[place...].firstIndex(of: UInt8(ascii: "\n")) {
                return String(decoding: try bytes(end - place + 1).dropLast(), as: UTF8.self)
            }
            guard try receive() else { throw endedEarly }
        }
    }

    func bytes(_ count: Int) throws(RepositoryError) -> [UInt8] {
        while received.count - place < count {
            guard try receive() else { throw endedEarly }
        }
        let bytes = Array(received[place..<place + count])
        place += count
        if place == received.count {
            received.removeAll(keepingCapacity: true)
            place = 0
        }
        return bytes
    }

    /// Returns false at the end.
    private func receive() throws(RepositoryError) -> Bool {
        var wanted = pollfd(fd: channel, events: Int16(POLLIN), revents: 0)
        let ready = poll(&wanted, 1, Int32(Self.timeout * 1000))
        guard ready != 0 else { throw RepositoryError("Git was silent for \(Self.timeout) s.") }
        if ready < 0 { return errno == EINTR }
        guard received.count < Self.mostBytes else { throw RepositoryError("Git's answer is over 200 MB.") }
        return withUnsafeTemporaryAllocation(of: UInt8.self, capacity: 1 << 16) { buffer in
            let count = read(channel, buffer.baseAddress, buffer.count)
            received += buffer.prefix(max(count, 0))
            return count > 0 || count < 0 && (errno == EAGAIN || errno == EINTR)
        }
    }

    private var endedEarly: RepositoryError {
        shutdown(channel, Int32(SHUT_RDWR))
        return failure() ?? RepositoryError("Git ended early.")
    }

    private func failure() -> RepositoryError? {
        var status: Int32 = 0
        while child > 0, waitpid(child, &status, 0) < 0, errno == EINTR {}
        child = 0
        guard status != 0 else { return nil }
        // That is `env`'s status for a program that it cannot find.
        guard status >> 8 != 127 else { return RepositoryError("The git program is not installed.") }
        let text = String(decoding: complaints.fileHandleForReading.availableData.prefix(300), as: UTF8.self)
        return RepositoryError("Git says: \(text.prefix { !$0.isNewline }).")
    }
}
