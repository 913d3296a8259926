import HangarFiles

/// The formats that hold a recording of one run, and no reports.
package enum RecordingFormat: CaseIterable {
    case monitor, instruments

    package init?(of file: ByteStream) {
        let head = file.fill(to: InstrumentsReader.headLength)
        guard let format = Self.allCases.first(where: { $0.recognises(head) }) else { return nil }
        self = format
    }

    fileprivate func recognises(_ head: UnsafeRawBufferPointer) -> Bool {
        switch self {
        case .monitor: RecordingReader.opens(head)
        case .instruments: head.first != UInt8(ascii: "{") && InstrumentsReader.start(in: head) != nil
        }
    }
}

/// Sends whoever gives a recording to a command for reports to the right command.
final class RecordingNotice: FormatReader {
    private let format: RecordingFormat

    init(_ format: RecordingFormat) {
        self.format = format
    }

    func recognises(file head: UnsafeRawBufferPointer) -> Bool { format.recognises(head) }

    func read(file: ByteStream, keepsText: Bool) -> [ReadResult]? {
        [.rejected(.otherReport("a recording, which hangar trace reads"))]
    }
}
