import CSymbolTools
import Foundation

/// A running llvm-symbolizer, which keeps each file's parsed debug info between questions. After a fault it is of no
/// further use.
final class SymbolizerProcess {
    private static let options: [String] = [
        "--verbose", "--addresses", "--inlines", "--functions=linkage", "--no-demangle",
    ]

    private let child: pid_t
    private let channel: Int32
    /// A file and not a pipe, so that a flood of warnings cannot block the child.
    private let errors: Int32
    private let timeout: Int
    private let buffer: UnsafeMutableRawBufferPointer
    private var opened: Set<String> = []

    /// Runs in `folder`, so that no directory name has to pass its command parser. `timeout` is in seconds.
    init(program: String, folder: String, timeout: Int) throws(SymbolizerFault) {
        let errors = open("\(folder)/errors", O_RDWR | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0o600)
        guard errors >= 0 else { throw .notStarted(program: program, code: errno) }
        let arguments = ([program] + Self.options).map { strdup($0) } + [nil]
        defer { for argument in arguments { free(argument) } }
        var child: pid_t = 0
        var channel: Int32 = -1
        let code: Int32 = hangar_spawn(arguments, folder, errors, &child, &channel)
        guard code == 0 else {
            close(errors)
            throw .notStarted(program: program, code: code)
        }
        self.child = child
        self.channel = channel
        self.errors = errors
        self.timeout = timeout
        buffer = .allocate(byteCount: 1 << 16, alignment: 1)
    }

    deinit {
        // It has nothing to save, and may be stuck or slow to free what it parsed.
        kill(child, SIGKILL)
        close(channel)
        close(errors)
        while waitpid(child, nil, 0) < 0, errno == EINTR {}
        buffer.deallocate()
    }

    /// The frames at each address of a file in the folder, whose name has no spaces, quotes or colons.
    func frames(in file: String, at addresses: [UInt64]) throws(SymbolizerFault) -> [[RawFrame]] {
        let isFirstUse = opened.insert(file).inserted
        if isFirstUse { ftruncate(errors, 0) }
        let command: [UInt8] = Array("CODE \(file) 0x".utf8)
        var questions: [UInt8] = []
        questions.reserveCapacity(addresses.count * (command.count + 17))
        for address in addresses {
            questions += command
            questions += String(address, radix: 16).utf8
            questions.append(0x0a)
        }
        var parser = AnswerParser(addresses: addresses)
        var unsent = questions[...]
        // Sending and receiving take turns, or a large batch would fill both directions and stop both processes.
        while !parser.isFinished {
            if !unsent.isEmpty { unsent = unsent.dropFirst(try send(unsent)) }
            try wait(for: unsent.isEmpty ? POLLIN : POLLIN | POLLOUT)
            try parser.read(try receive())
        }
        if isFirstUse, let message = complaint(about: file) { throw .rejected(message: message) }
        return parser.answers
    }

    private func send(_ bytes: ArraySlice<UInt8>) throws(SymbolizerFault) -> Int {
        let count = bytes.withUnsafeBytes { hangar_send(channel, $0.baseAddress, $0.count) }
        guard count >= 0 || errno == EAGAIN || errno == EINTR else { throw .died }
        return max(count, 0)
    }

    private func wait(for events: Int32) throws(SymbolizerFault) {
        var request = pollfd(fd: channel, events: Int16(events), revents: 0)
        guard poll(&request, 1, Int32(timeout * 1000)) != 0 else { throw .silent(seconds: timeout) }
    }

    private func receive() throws(SymbolizerFault) -> UnsafeRawBufferPointer {
        let count = read(channel, buffer.baseAddress, buffer.count)
        guard count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR)) else { throw .died }
        return UnsafeRawBufferPointer(rebasing: buffer[..<max(count, 0)])
    }

    /// A file that will not load is answered like an unknown address; only the error stream tells them apart.
    private func complaint(about file: String) -> String? {
        let count = pread(errors, buffer.baseAddress, buffer.count, 0)
        let text = String(decoding: buffer[..<max(count, 0)], as: UTF8.self)
        // LLVM 14's wording, and LLVM 21's.
        for lead in ["error reading file: ", "error: '\(file)': "] {
            guard let found = text.range(of: lead) else { continue }
            return String(text[found.upperBound...].prefix { !$0.isNewline }.prefix(200))
        }
        return nil
    }
}
