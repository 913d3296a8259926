import Foundation
import HangarFormats
import HangarModel
import Testing

@Suite struct ExportTests {
    /// One stack, outermost first, with a weight for each frame's own time.
    private func chain(
        _ frames: [(String, Double)], kind: Kind = .hang, source: Source = .metrickit, app: String = "shop",
        isSimulated: Bool = false
    ) -> StackTable {
        StackTable(
            kind: kind, source: source, releases: [Release(app: app, isSimulated: isSimulated)],
            functions: frames.map { .init(name: $0.0, binary: "Shop", isApp: true) },
            nodes: frames.indices.map { ($0 - 1, $0) },
            rows: frames.indices.filter { frames[$0].1 > 0 }.map {
                .init(node: $0, release: 0, weight: frames[$0].1, blamedNode: $0, file: nil, line: nil, causeID: nil)
            })
    }

    private func series(_ tables: StackTable...) -> [ExportedProfile] { ExportedProfile.all(in: tables) { $0 } }

    private func folded(_ all: [ExportedProfile]) throws -> [String] {
        var lines: [String] = []
        try FoldedStacks.write(try #require(all.first)) { lines.append(String($0.dropLast())) }
        return lines
    }

    @Test func roundingKeepsTheTotal() throws {
        let table = chain(["a", "b", "c", "d", "e"].map { ($0, 0.4) }, kind: .diskWrite)
        #expect(try folded(series(table)) == ["a;b 1", "a;b;c;d 1"])
    }

    @Test func namesCannotBreakAFoldedLine() throws {
        let table = chain([("a;\u{301}b", 0), ("", 0), ("closure #1", 0), ("Shop 2", 1)], kind: .crash)
        #expect(try folded(series(table)) == ["a\\u{3b}\u{301}b;(unnamed);closure #1;Shop\\u{20}2 1"])
    }

    @Test func onlyWhatIsAlikeSharesASeries() throws {
        let all = series(
            chain([("a", 1)], isSimulated: true), chain([("b", 1)], kind: .crash), chain([("c", 1)], source: .monitor),
            chain([("d", 1)]), chain([("d", 2)], app: "widget"), chain([("e", 0)], kind: .cpu))
        #expect(all.map { $0.tables.map(\.functions[0].name) } == [["d", "d"], ["c"], ["b"], ["a"]])
        #expect(try folded(all) == ["shop;d 1000000", "widget;d 2000000"])
    }

    @Test func stacksThatReadTheSameAreOneLine() throws {
        let table = StackTable(
            kind: .crash, source: .metrickit, releases: [Release()],
            functions: ["A", "B"].map { .init(name: "start", binary: $0, isApp: false) }, nodes: [(-1, 0), (-1, 1)],
            rows: (0...1).map {
                .init(node: $0, release: 0, weight: 2, blamedNode: nil, file: nil, line: nil, causeID: nil)
            })
        #expect(try folded(series(table)) == ["start 4"])
    }

    @Test func whatAFormatCannotHoldIsRefused() throws {
        let heavy = series(chain([("a", 0x1p64)]))
        #expect(throws: ExportError.tooHeavy(.hang)) { try folded(heavy) }
        #expect(throws: ExportError.tooHeavy(.hang)) { try Pprof.bytes(of: heavy) }
        #expect(throws: ExportError.tooManyFrames(count: 1_250_025_000, limit: Pprof.frameLimit)) {
            try Pprof.bytes(of: series(chain(Array(repeating: ("a", 1), count: 50_000))))
        }
    }
}
