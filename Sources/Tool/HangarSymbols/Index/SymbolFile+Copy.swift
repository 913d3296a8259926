import Foundation
import HangarFiles

extension SymbolFile {
    /// Writes the thin image. It appears at `destination` whole or not at all.
    package func copy(to destination: String) throws(SymbolProblem) {
        guard image.bytes.upperBound - image.bytes.lowerBound <= SymbolIndex.sizeLimit else {
            throw problem(HeaderError.tooLarge.description)
        }
        let partial = "\(destination).\(UUID()).partial"
        let output = open(partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0o666)
        guard output >= 0 else { throw cannotWrite(destination) }
        defer {
            close(output)
            unlink(partial)
        }
        var entriesLeft = entry ?? 0
        var failure: SymbolProblem? = changed
        Unwrapper.visit(container) { _, content in
            entriesLeft -= 1
            guard entriesLeft < 0 else { return true }
            if case .success(let stream) = content { failure = copy(stream, to: output, named: destination) }
            return false
        }
        if let failure { throw failure }
        try confirm(at: partial)
        guard rename(partial, destination) == 0 else { throw cannotWrite(destination) }
    }

    /// Makes the thin image readable at `destination`, by a link where that will do.
    func place(at destination: String) throws(SymbolProblem) {
        guard isPlain else { return try copy(to: destination) }
        try confirm(at: container)
        guard symlink(container, destination) == 0 else { throw cannotWrite(destination) }
    }

    func problem(_ reason: String) -> SymbolProblem { SymbolProblem(path: path, reason: reason) }

    private func copy(_ stream: ByteStream, to output: Int32, named destination: String) -> SymbolProblem? {
        guard stream.skip(Int(image.bytes.lowerBound)) else { return changed }
        var left = image.bytes.count
        while left > 0 {
            let window = stream.fill(to: 1)
            guard !window.isEmpty else { return changed }
            let written = write(output, window.baseAddress, min(left, window.count))
            if written < 0, errno == EINTR { continue }
            guard written > 0 else { return cannotWrite(destination) }
            stream.consume(written)
            left -= written
        }
        return nil
    }

    /// A rebuild since indexing leaves another build at the same path, whose names would be wrong.
    private func confirm(at path: String) throws(SymbolProblem) {
        guard (try? BinaryFile(path: path))?.images.map(\.id) == [id] else { throw changed }
    }

    private var changed: SymbolProblem { problem("changed or vanished after it was first read") }

    private func cannotWrite(_ destination: String) -> SymbolProblem {
        let cause = String(cString: strerror(errno))
        return problem("cannot be copied to \(destination): \(cause)")
    }
}
