import Foundation
import HangarFiles

/// Where a result goes. A file gets all of it or none, so a run that fails leaves an older result alone.
final class Output {
    private let path: String?
    private var destination: Destination?
    private var pending = Data()
    private var failure: Failure?

    /// With no path, it is standard output.
    init(path: String? = nil) {
        self.path = path
    }

    /// A failure is kept for `finish` to throw.
    func write(_ bytes: [UInt8]) {
        pending += bytes
        if pending.count > 1 << 16 { flush() }
    }

    private func flush() {
        defer { pending = Data() }
        guard failure == nil else { return }
        attempt { () throws(FileError) in
            let all = pending
            if let path {
                if destination == nil { destination = try Destination(path) }
                try destination?.write(all)
            } else if (try? FileHandle.standardOutput.write(contentsOf: all)) == nil {
                throw .system(code: errno)
            }
        }
    }

    func finish(_ text: String = "") throws {
        pending += text.utf8
        flush()
        if failure == nil { attempt { () throws(FileError) in try destination?.complete() } }
        if let failure { throw failure }
    }

    /// A reader that leaves early, as `head` does, is no failure.
    private func attempt(_ step: () throws(FileError) -> Void) {
        do {
            try step()
        } catch {
            guard case .system(let code) = error, code != EPIPE else { return }
            failure = Failure("cannot write to \(path ?? "standard output"): \(String(cString: strerror(code)))")
        }
    }
}
