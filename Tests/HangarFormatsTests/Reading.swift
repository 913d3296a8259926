import HangarFiles
import HangarModel
import Testing

@testable import HangarFormats

struct Reading {
    var reports: [Report] = []
    var warnings: [String] = []
    var rejected: [String] = []

    init(_ text: some Sequence<UInt8>) throws {
        let bytes = Array(text) + [UInt8](repeating: 0, count: 64)
        try bytes.withUnsafeBytes { buffer in
            let search = PayloadSearch(readers: makeFormatReaders(), keys: EnvelopeKeys(), keepsText: false)
            try search.read(UnsafeRawBufferPointer(rebasing: buffer.dropLast(64))) { add($0) }
        }
    }

    init(system text: some Sequence<UInt8>) {
        for finding in SystemReader().read(file: ByteStream(bytes: Array(text)), keepsText: false) ?? [] {
            add(finding)
        }
    }

    private mutating func add(_ finding: ReadResult) {
        switch finding {
        case .report(let report, let found):
            reports.append(report)
            warnings += found
        case .rejected(let error): rejected.append("\(error)")
        }
    }
}

func event(_ text: String) throws -> Event { try #require(Reading(text.utf8).reports.first?.events.first) }

func metrics(_ text: String) throws -> Metrics { try #require(Reading(text.utf8).reports.first?.metrics) }

extension Event {
    /// The heaviest path, innermost first, as `Shop+12`.
    var path: [String] {
        tree.heaviestPath.map { "\(binaries[Int($0.binary)].name ?? "?")+\($0.offset.map(String.init) ?? "?")" }
    }
}

func systemEvent(_ text: String) throws -> Event {
    try #require(Reading(system: text.utf8).reports.first?.events.first)
}

extension Event {
    /// The functions that the report names on a tree's heaviest path, innermost first.
    func functions(in tree: CallTree? = nil) -> [String] {
        (tree ?? self.tree).heaviestPath.flatMap { $0.name < 0 ? ["?"] : names[Int($0.name)].symbols.map(\.function) }
    }
}
