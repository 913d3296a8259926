import Foundation

/// A program that has run to its end. It needs GNU time, since `Process` does not tell peak memory.
struct Subprocess {
    let output: Data
    let seconds: Double
    /// The peak resident size of the program or of any one child it waited for, whichever is larger. With `countsChildren`,
    /// it is that of all of them together, as far as looking every 10 ms shows.
    private(set) var peakBytes: Int

    var lines: [Substring] { String(decoding: output, as: UTF8.self).split(separator: "\n") }

    /// Throws unless the program exits with one of these statuses. Its standard error goes to ours.
    init(_ arguments: [String], statuses: [Int32] = [0], countsChildren: Bool = false) throws {
        // A child starts out with its parent's peak, which here can be hundreds of megabytes. So GNU time stands between.
        let measured = FileManager.default.temporaryDirectory.appending(path: "hangar-peak-\(UUID())").path
        defer { unlink(measured) }
        let meter = ["/usr/bin/time", "--quiet", "--format=%M", "--output=\(measured)"]
        let pipe = Pipe()
        let start: ContinuousClock.Instant = .now
        let process = try Self.spawn(meter + arguments, output: pipe.fileHandleForWriting.fileDescriptor)
        try pipe.fileHandleForWriting.close()
        var together = 0
        var written = pollfd(fd: pipe.fileHandleForReading.fileDescriptor, events: Int16(POLLIN), revents: 0)
        while countsChildren, poll(&written, 1, 10) == 0 {
            together = max(together, Self.residentBytes(ofFamily: "\(process)"))
        }
        output = try pipe.fileHandleForReading.readToEnd() ?? Data()
        var status: Int32 = 0
        while waitpid(process, &status, 0) < 0 {
            guard errno == EINTR else { throw ToolError("lost \(arguments[0]): \(String(cString: strerror(errno)))") }
        }
        seconds = start.duration(to: .now) / .seconds(1)
        let kilobytes = Int(try String(contentsOfFile: measured, encoding: .utf8).filter(\.isNumber)) ?? 0
        peakBytes = max(kilobytes * 1024, together)
        guard statuses.contains(where: { $0 << 8 == status }) else {
            let signal = status & 0x7f
            let ending = signal == 0 ? "exited with status \(status >> 8)" : "was ended by signal \(signal)"
            throw ToolError("\(arguments[0]) \(ending)")
        }
    }

    func json() throws -> [String: Any] { try JSONSerialization.jsonObject(with: output) as? [String: Any] ?? [:] }

    /// By Linux's /proc. A process that has ended counts as nothing.
    private static func residentBytes(ofFamily process: String) -> Int {
        let words: (String) -> [String] = { path in
            ((try? String(contentsOfFile: "/proc/\(process)/\(path)", encoding: .utf8)) ?? "").split(
                whereSeparator: \.isWhitespace
            ).map(String.init)
        }
        let threads = (try? FileManager.default.contentsOfDirectory(atPath: "/proc/\(process)/task")) ?? []
        let pages = words("statm").dropFirst().first.flatMap { Int($0) } ?? 0
        return threads.flatMap { words("task/\($0)/children") }.map(residentBytes).reduce(
            pages * sysconf(Int32(_SC_PAGESIZE)), +)
    }

    static func spawn(_ arguments: [String], output: Int32) throws -> pid_t {
        #if canImport(Darwin)
            var actions: posix_spawn_file_actions_t? = nil
        #else
            var actions = posix_spawn_file_actions_t()
        #endif
        posix_spawn_file_actions_init(&actions)
        defer { posix_spawn_file_actions_destroy(&actions) }
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO)
        let variables = ProcessInfo.processInfo.environment.map { "\($0.key)=\($0.value)" }
        let argv = arguments.map { strdup($0) } + [nil]
        let envp = variables.map { strdup($0) } + [nil]
        defer { for string in argv + envp { free(string) } }
        var process: pid_t = 0
        let failure = posix_spawnp(&process, arguments[0], &actions, nil, argv, envp)
        guard failure == 0 else { throw ToolError("cannot run \(arguments[0]): \(String(cString: strerror(failure)))") }
        return process
    }
}
