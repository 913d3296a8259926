import AnswerSupport
import Foundation
import HangarAnswers
import HangarFleet
import HangarModel
import HangarPipeline
import HangarRender
import HangarStore
import TestSupport
import Testing

/// A store on some engine, with a folder for the files that go into it.
struct Place {
    static let now: Timestamp = 1_800_000_000

    let scratch: Scratch
    let location: String

    init(_ engine: Engine) throws {
        scratch = try Scratch()
        location = engine.place(in: scratch)
    }

    func open() throws -> any Store {
        try location.hasPrefix("http") ? clickHouse() : SQLiteStore(folder: location, .creating, upgrade: Rereader())
    }

    func clickHouse(at other: String? = nil, creates: Bool = true) throws -> ClickHouseStore {
        try ClickHouseStore(
            ClickHouseAddress(other ?? location), creates: creates, cacheFolder: scratch["cache"], upgrade: Rereader())
    }

    /// Asks the store.
    var stored: Query {
        get throws { Query(store: try open()) }
    }

    /// Asks the files that went into it.
    var files: Query { Query(paths: [scratch["in"]]) }

    @discardableResult
    func ingest(_ name: String, _ lines: [String], at now: Timestamp = now) throws -> Inputs {
        try Ingestion(into: open(), at: now).addReports([scratch.write("in/\(name)", lines.joined(separator: "\n"))])
    }
}

extension Store {
    var payloads: Int {
        get throws { try readFacts { try $0.census().payloads } }
    }

    @discardableResult
    func reread() throws -> Int { try reread(with: Rereader()) }
}

let undated = Payloads.diagnostic(Payloads.tree([[Payloads.frame("Shop", 4)]]), #""signal":11"#)

/// An answer's JSON, or why there is none. A store says how many copies and odd values the files had only as it takes them in.
func ask(_ view: View, _ items: String = "", of query: Query) throws -> String {
    do {
        var answer = try view.read(Parameters(items), .everything)(query)
        answer.inputs.duplicates = 0
        answer.inputs.warnings.removeAll { $0.path.hasPrefix("/") }
        return answer.json.text()
    } catch let error as RequestError {
        return "\(error)"
    }
}

func report(_ query: Query, _ items: String = "") throws -> String { try ask(.report, items, of: query) }

func shown(_ query: Query, _ items: String = "", withPaths: Bool = true) throws -> String {
    var json = ShowJSON()
    var text = ""
    try query.show(items) { text += json.text(for: $0, path: withPaths ? $1 : "") }
    return text
}

func days(_ range: Range<Int>, seed: UInt64 = 1) -> [String] {
    var random = SeededRandom(seed: seed)
    return range.map { index in
        let metadata = Payloads.metadata(version: "1.\(index % 3)", os: "iPhone OS \(17 + index % 2).0 (X)")
        let length = Int.random(in: 250...3000, using: &random)
        let day = Payloads.day(
            foreground: 100 + index, hangs: [(length, length + 9, random.next() % 5)], metadata: metadata)
        return day.replacing("2026-10-05", with: "2026-10-0\(1 + index % 9)")
    }
}

/// Nil where two texts are the same, and otherwise the first line at which they part, with those before it.
func difference(_ left: String, _ right: String) -> String? {
    guard left != right else { return nil }
    let leftLines = left.components(separatedBy: "\n")
    let rightLines = right.components(separatedBy: "\n")
    let line =
        leftLines.indices.first { !rightLines.indices.contains($0) || leftLines[$0] != rightLines[$0] }
        ?? leftLines.count
    return "\(leftLines.prefix(line + 1).suffix(6).joined()) against \(rightLines.dropFirst(line).first ?? "the end")"
}

func failOnDamage(_ name: String) { Issue.record("\(name) is damaged") }
