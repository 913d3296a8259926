import HangarFiles
import HangarFormats
import HangarModel

/// Streams one of the monitor's recordings to its reader.
package enum RecordingFile {
    package static func isRecording(at path: String) -> Bool {
        var isRecording = false
        Unwrapper.visit(path) { entry, content in
            isRecording = entry == path && (try? content.get()).flatMap(RecordingFormat.init) == .monitor
            return false
        }
        return isRecording
    }

    static func read(_ stream: ByteStream, at path: String, into inputs: inout Inputs) -> Recording? {
        let reader = RecordingReader()
        var line = 0
        var fault: String?
        while fault == nil, case let window = stream.fill(to: RecordingReader.lineLimit), !window.isEmpty {
            line += 1
            let end = window.prefix(RecordingReader.lineLimit).firstIndex { $0 == 0x0a || $0 == 0x0d }
            let isLast = end == nil && window.count < RecordingReader.lineLimit
            do {
                guard end != nil || isLast else { throw ReadError.badPayload("is longer than the limit of 64 kB") }
                try reader.read(line: UnsafeRawBufferPointer(rebasing: window[..<(end ?? window.count)]))
            } catch {
                // A kill may cut the last line, which the warning of an unfinished recording covers.
                if !isLast || line == 1 { fault = "line \(line) \(error)" }
            }
            let isPair = window.dropFirst(end ?? window.count).starts(with: [0x0d, 0x0a])
            stream.consume(end.map { $0 + (isPair ? 2 : 1) } ?? window.count)
        }
        let found = reader.finish(path: path)
        if let reason = fault ?? stream.failure.map({ "\($0)" }) {
            inputs.rejected.append(
                Inputs.Note(path: path, reason: reason + (found == nil ? "" : "; the rows before that are used")))
        } else {
            inputs.warnings += found?.warnings.map { Inputs.Note(path: path, reason: $0) } ?? []
        }
        return found?.recording
    }
}
