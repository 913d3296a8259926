import Foundation
import HangarFleet

/// Writes one table as `xctrace export` does: each value once with an id, and after that as a reference.
struct ExportWriter {
    var random = SeededRandom(seed: 5)
    private(set) var rows: Int = 0
    private(set) var bytes: Int = 0

    private let file: FileHandle
    private var text: String = ""
    private var lastID: Int = 0
    private var shared: [String: Int] = [:]

    /// A column is `mnemonic:type`.
    init(path: String, schema: String, columns: String) throws {
        try Data().write(to: URL(fileURLWithPath: path))
        file = try FileHandle(forWritingTo: URL(fileURLWithPath: path))
        text = "<?xml version=\"1.0\"?>\n<trace-query-result>\n<node xpath='//trace-toc[1]/run[1]/data[1]/table[1]'>"
        text += "<schema name=\"\(schema)\">"
        for column: [Substring] in columns.split(whereSeparator: \.isWhitespace).map({ $0.split(separator: ":") }) {
            text += "<col><mnemonic>\(column[0])</mnemonic><engineering-type>\(column[1])</engineering-type></col>"
        }
        text += "</schema>"
    }

    mutating func below(_ limit: Int) -> Int { Int(random.next() >> 1) % limit }

    /// Below the limit, and mostly far below.
    mutating func skewed(_ limit: Int) -> Int { below(below(below(limit) + 1) + 1) }

    mutating func raw(_ markup: String) { text += markup }

    mutating func reference(_ tag: String, to id: Int) { text += "<\(tag) ref=\"\(id)\"/>" }

    @discardableResult
    mutating func element(_ tag: String, _ attributes: String, _ content: (inout ExportWriter) -> Void) -> Int {
        lastID += 1
        let id = lastID
        text += "<\(tag) id=\"\(id)\"\(attributes)>"
        content(&self)
        text += "</\(tag)>"
        return id
    }

    mutating func shared(_ tag: String, _ attributes: String, _ content: (inout ExportWriter) -> Void = { _ in }) {
        if let id = shared[tag + attributes] { return reference(tag, to: id) }
        let id = element(tag, attributes, content)
        shared[tag + attributes] = id
    }

    mutating func word(_ tag: String, _ word: String) { shared(tag, " fmt=\"\(word)\"") { $0.raw(word) } }

    /// A number that no other row has.
    mutating func number(_ tag: String, _ value: Int) { element(tag, " fmt=\"\(value)\"") { $0.raw("\(value)") } }

    mutating func process() { shared("process", " fmt=\"Shop (4242)\"") { $0.word("pid", "4242") } }

    /// 0 is the main thread.
    mutating func thread(_ number: Int) {
        shared("thread", " fmt=\"\(number == 0 ? "Main Thread" : "Shop") (0x10\(number)) (Shop, pid: 4242)\"") {
            $0.word("tid", "\(256 + number)")
            $0.process()
        }
    }

    mutating func row(_ cells: (inout ExportWriter) -> Void) throws {
        text += "<row>"
        cells(&self)
        text += "</row>\n"
        rows += 1
        if text.utf8.count > 1 << 20 { try flush() }
    }

    mutating func finish() throws {
        text += "</node></trace-query-result>\n"
        try flush()
        try file.close()
    }

    private mutating func flush() throws {
        try Interruption.check()
        try file.write(contentsOf: Data(text.utf8))
        bytes += text.utf8.count
        text.removeAll(keepingCapacity: true)
    }
}
