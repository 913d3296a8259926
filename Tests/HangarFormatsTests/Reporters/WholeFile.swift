import Foundation
import HangarFiles
import HangarFormats
import HangarModel
import TestSupport
import Testing

/// A file read as the commands read it, with the text that a store would keep.
struct WholeFile {
    static let folder = "\(repository)/Tests/Fixtures/cases/reporters"
    static let names = ((try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []).sorted()

    var reports: [Report] = []
    var warnings: [String] = []
    var faults: [String] = []

    init(_ bytes: some Sequence<UInt8>, reader: ReportReader = ReportReader(keepsText: true)) {
        var (reports, warnings): ([Report], [String]) = ([], [])
        faults = reader.read(ByteStream(bytes: Array(bytes)).asUTF8()) {
            reports.append($0)
            warnings += $1
            return true
        }.map { "\($0.error)" }
        self.reports = reports
        self.warnings = warnings
    }

    init(_ text: String) { self.init(text.utf8) }
    init(named name: String) throws { self.init(try Self.text(name)) }

    static func text(_ name: String) throws -> String {
        try String(contentsOfFile: "\(folder)/\(name)", encoding: .utf8)
    }

    var events: [Event] { reports.flatMap(\.events) }

    func event() throws -> Event { try #require(events.first, "\(faults)") }
}

extension Event {
    /// The samples that ended at each offset.
    var samplesByOffset: [UInt64?: Double] {
        Dictionary(tree.nodes.filter { $0.samples > 0 }.map { ($0.frame.offset, $0.samples) }, uniquingKeysWith: +)
    }
}
