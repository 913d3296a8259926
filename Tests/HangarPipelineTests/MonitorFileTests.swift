import AnswerSupport
import Foundation
import HangarFleet
import HangarModel
import HangarRender
import TestSupport
import Testing

@testable import HangarPipeline

@Suite struct MonitorFileTests {
    private static let tree = """
        {"frames":[[-1,0,16],[0,0,32],[1,1,48]],
        "samples":[{"frame":2,"state":"running","weight":0.2},{"frame":2,"state":"asleep","weight":0.3}]}
        """
    private static let seen = """
        "duration":0.5,"watched":"main","labels":{"screen":"Cart"},"lostSamples":0,
        "states":{"running":0.2,"blocked":0.3,"starved":0},"calls":[{"name":"read","target":"a.db","seconds":0.3}],
        "binaries":[{"name":"Shop","id":"0123456789abcdef","isSystem":false},{"name":"libc.so.6","isSystem":true}],
        "tree":\(tree),"lockHolder":\(tree)
        """
    private static let bodies = [
        #""event":{"kind":"hang",\#(seen)}"#,
        #""event":{"kind":"cpu","sampledDuration":2,\#(seen)}"#,
        #""event":{"kind":"exit","exit":{"reason":"badAccess","basis":"reported","signal":"SIGBUS"},\#(seen)}"#,
        """
        "summary":{"foregroundTime":60,"backgroundTime":5,"cpuTime":2,"peakMemory":9000,"launchTime":0.2,
        "hangs":{"microseconds":{"500000":2}},"resumes":{"microseconds":{"9000":1}},"hitches":{"late":0.1,"length":2},
        "foregroundExits":{"normal":1},"signposts":{"App":{"Sync":{"count":2,"durations":{"microseconds":{"7":1}}}}}}
        """,
    ]

    private let scratch: Scratch

    init() throws { scratch = try Scratch() }

    private func file(_ number: Int) -> String {
        """
        {"hangarMonitor":1,"id":"r-\(number)","date":1700000000,\(Self.bodies[number % 4]),
        "origin":{"app":"Shop","version":"1.0","build":"7","device":"x86_64","platform":"Linux","osVersion":"6.1"}}
        """
    }

    private func readAndRender() throws -> Inputs {
        let text = TerminalText(usesColour: false, wrapping: .screen)
        let query = Query(paths: [scratch.path])
        try query.show { detail, path in
            #expect(!text.text(.event(detail, path: path, showsAll: true)).isEmpty)
        }
        let report = try query.report()
        let json = report.json.text()
        #expect(try JSONSerialization.jsonObject(with: Data(json.utf8)) is [String: Any])
        #expect(!report.text.isEmpty)
        return report.inputs
    }

    @Test func aCPUReportIsBlamedOnlyAsFarAsItWasSampled() throws {
        try scratch.write("hangar-1.json", file(1).replacing(#""duration":0.5"#, with: #""duration":2"#).utf8)
        let query = Query(paths: [scratch.path])
        var shown = ""
        try query.show { detail, path in
            shown += TerminalText(usesColour: false, wrapping: .screen).text(.event(detail, path: path, showsAll: true))
        }
        #expect(shown.contains(#/stacks\s+cover\s+500\s+ms/#))
        let report = try query.report()
        #expect(report.text.contains("time that was not sampled (75%)"))
        #expect(report.summary.groups[0].leadingCause?.share == 0.25)
    }

    @Test func aFileThatIsCutShortIsRejectedAndTheOthersAreRead() throws {
        var random = SeededRandom(seed: 1)
        for number in 0..<64 {
            let bytes = Array(file(number).utf8)
            let length = number < 4 ? bytes.count : Int.random(in: 1..<bytes.count, using: &random)
            try scratch.write("hangar-\(number).json", bytes.prefix(length))
        }
        let inputs = try readAndRender()
        #expect(inputs.read == 4)
        #expect(inputs.rejected.count == 60)
    }

    @Test(arguments: 1...4 as ClosedRange<UInt64>) func mutatedFilesAreReadOrRejectedAndNeverTrap(seed: UInt64) throws {
        var random = SeededRandom(seed: seed)
        let values = [
            "null", "[]", "{}", "-1", "0", "2", "1e-320", "1e308", "18446744073709551615", "9223372036854775807",
            #""""#, #""18446744073709551615""#, "true",
        ]
        for number in 0..<200 {
            var text = file(number)
            let scalars = text.ranges(of: #/"[^"]*"(?!:)[,}]|"\d+"|-?[\d.]+[,}\]]/#).shuffled(using: &random)
            for range in scalars.prefix(1 + number % 3).sorted(by: { $0.lowerBound > $1.lowerBound }) {
                let value = try #require(values.randomElement(using: &random))
                let isKey = text[range].last == "\""
                text.replaceSubrange(range, with: isKey ? #""18446744073709551615""# : value + text[range].suffix(1))
            }
            try scratch.write("hangar-\(number).json", text)
        }
        let inputs = try readAndRender()
        #expect(inputs.read + inputs.duplicates + inputs.rejected.count == 200)
        #expect(inputs.read > 80)
    }
}
