import Foundation
import HangarFleet
import HangarFormats
import HangarModel
import TestSupport
import Testing

@Suite struct EveryReporterTests {
    @Test(arguments: WholeFile.names) func theKeptTextGivesTheSameReportAgain(name: String) throws {
        let first = try WholeFile(named: name)
        #expect(!first.reports.isEmpty)
        #expect(first.faults + first.warnings == [])
        for report in first.reports {
            var again = try #require(WholeFile(report.text).reports.first)
            again.wrap(in: report.envelope)
            #expect(again.fingerprint == report.fingerprint)
            #expect(again.rank == report.rank)
            #expect(again.metrics == report.metrics)
            #expect(again.published == report.published)
            #expect(again.events.map(\.context) == report.events.map(\.context))
            #expect(again.events.map(\.threads) == report.events.map(\.threads))
            #expect(again.events.map(\.termination) == report.events.map(\.termination))
            #expect(again.events.map(\.weight) == report.events.map(\.weight))
        }
    }

    @Test(arguments: WholeFile.names) func nothingPersonalIsKept(name: String) throws {
        let reports = try WholeFile(named: name).reports
        let kept = reports.map { String(decoding: $0.text, as: UTF8.self) + "\($0.envelope.labels)" }.joined()
        for word in ["secret", "ada@", "Ada's", "203.0.113.7", "install-1", "rax"] { #expect(!kept.contains(word)) }
    }

    /// Whatever is done to a file, it gives a report or a reason, and a report is in proportion to its file.
    @Test(.timeLimit(.minutes(5)), arguments: WholeFile.names) func aMutatedFileIsReadOrRefused(name: String) throws {
        let original = Array(try WholeFile.text(name).utf8)
        var random = SeededRandom(seed: name.stableHash)
        let reader = ReportReader(keepsText: true)
        for _ in 0..<250 {
            var bytes = original
            for _ in 0..<Int.random(in: 1...3, using: &random) where !bytes.isEmpty {
                Self.mutate(&bytes, using: &random)
            }
            let file = WholeFile(bytes, reader: reader)
            #expect(!file.reports.isEmpty || !file.faults.isEmpty, "\(String(decoding: bytes, as: UTF8.self))")
            #expect(file.events.flatMap(\.threads).flatMap(\.nodes).count <= bytes.count)
            #expect(file.reports.allSatisfy { $0.text.count <= bytes.count * 8 })
            #expect(file.events.allSatisfy { ($0.weight ?? 0).isFinite && $0.weight ?? 0 >= 0 })
            for report in file.reports {
                #expect(
                    !WholeFile(report.text, reader: reader).reports.isEmpty, "\(String(decoding: bytes, as: UTF8.self))"
                )
            }
        }
    }

    private static func mutate(_ bytes: inout [UInt8], using random: inout SeededRandom) {
        let start = Int.random(in: bytes.indices, using: &random)
        let end = min(bytes.count, start + Int.random(in: 1...60, using: &random))
        switch Int.random(in: 0..<8, using: &random) {
        case 0: bytes.removeSubrange(start...)
        case 1: bytes.removeSubrange(start..<end)
        case 2: bytes.insert(contentsOf: bytes[start..<end], at: end)
        case 3: bytes[start] = UInt8.random(in: 1...255, using: &random)
        default:
            // A value changes and the syntax stays whole, so that the reader itself meets it.
            let isDigit: (UInt8) -> Bool = { (0x30...0x39).contains($0) }
            guard let first = bytes[start...].firstIndex(where: isDigit) else { return }
            let values = ["0", "-1", "1e308", "0.5", "4294967296", "18446744073709551615", "null", "[]", "{}"]
            bytes.replaceSubrange(
                first..<bytes[first...].prefix(while: isDigit).endIndex,
                with: values[Int.random(in: values.indices, using: &random)].utf8)
        }
    }

    @Test(.enabled(if: Corpus.isWanted)) func realReportsGiveTheirExpectedValues() throws {
        let name = "sdk/kscrash-hang.ios26-simulator.json"
        let expected = try #require(Corpus.expected(in: "sdk")[name])
        let hang = try WholeFile(Data(contentsOf: URL(fileURLWithPath: "\(Corpus.folder)/\(name)"))).event()
        #expect(hang.kind.rawValue == expected["kind"])
        #expect(hang.duration.map { "\(Int($0 * 1000))" } == expected["hang_ms"])
        #expect("\(hang.tree.nodes.count)" == expected["crashed_frames"])
        // The report itself puts these frames into libobjc.
        #expect(
            hang.path.prefix(3).map { $0.prefix { $0 != "+" } } == [
                "libsystem_kernel.dylib", "libsystem_c.dylib", "Foundation",
            ])

        let crash = try WholeFile(
            Data(contentsOf: URL(fileURLWithPath: "\(Corpus.folder)/sdk/sentry-crash-event.json"))
        ).event()
        #expect(crash.termination?.reason == .badAccess)
        #expect(crash.threads.count == 9)
        #expect(crash.path.first { $0.hasPrefix("Crash") } == "CrashLibiOS+25463")
    }
}
