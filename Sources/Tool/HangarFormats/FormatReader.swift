import HangarFiles
import HangarModel

/// What a reader finds in a file or in a JSON value.
package enum ReadResult {
    /// With a warning for each value that had to count as unknown.
    case report(Report, warnings: [String])
    case rejected(ReadError)

    /// The report that `read` makes, with the warnings that it adds, or else its error.
    init(_ read: (inout [String]) throws(ReadError) -> Report) {
        var warnings: [String] = []
        do { self = .report(try read(&warnings), warnings: warnings) } catch { self = .rejected(error) }
    }

    /// The same finding with its report changed. A rejection stays as it is.
    func updatingReport(_ change: (inout Report) -> Void) -> ReadResult {
        guard case .report(var report, let warnings) = self else { return self }
        change(&report)
        return .report(report, warnings: warnings)
    }
}

/// Something that went wrong in a file, with the line on which its document starts unless that is the file's only one.
package struct ReadFault {
    package var line: Int?
    package let error: any Error
}

/// Reads one format. A format that is a file of its own has the first two methods, and one that is a JSON object has the
/// third. Unpacking, decoding text, JSON Lines, arrays and envelopes are done for it. One thread uses a reader at a time.
protocol FormatReader: AnyObject {
    /// A quick look at the start of a file.
    func recognises(file head: UnsafeRawBufferPointer) -> Bool
    /// Nil, with nothing consumed, if the file turns out to be something else.
    func read(file: ByteStream, keepsText: Bool) -> [ReadResult]?
    /// Nil unless the object is of this format.
    func read(object: JSONValue) -> ObjectFindings?
}

/// What a reader made of a JSON object.
struct ObjectFindings {
    var findings: [ReadResult]
    /// The members that are no part of the format. A team's own pipeline may keep more payloads there.
    var otherMembers: [JSONValue] = []
    /// Where the format itself has the install's id.
    var install: JSONValue?
}

extension FormatReader {
    func recognises(file head: UnsafeRawBufferPointer) -> Bool { false }
    func read(file: ByteStream, keepsText: Bool) -> [ReadResult]? { nil }
    func read(object: JSONValue) -> ObjectFindings? { nil }
}

/// The one list of readers, in the order in which they are asked.
func makeFormatReaders() -> [any FormatReader] {
    RecordingFormat.allCases.map(RecordingNotice.init) + [
        SentryReader(), AppStoreConnectReader(), MetricKitReader(), MonitorReportReader(), KSCrashReader(),
        RunReportReader(),
        SwiftBacktraceReader(), CrashlyticsReader(), LeaksReader(), SystemReader(),
    ]
}
