import Foundation
import HangarFleet
import TestSupport
import Testing

@testable import HangarFormats

/// Holds the scanner against expat, which Python has.
@Suite struct XMLTests {
    /// Writes each token as the script below does: text and values in hex, and runs of text as one.
    private final class Tokens: XMLHandler {
        private(set) var all: [String] = []
        private var text: [UInt8] = []
        private var depth = 0

        func open(_ tag: XMLTag, isEmpty: Bool) {
            endText()
            all.append("<\(tag.name)" + tag.attributes.map { " \($0.key)=\(Self.hex($0.value))" }.joined())
            depth += 1
            if isEmpty { close() }
        }

        func text(_ bytes: UnsafeRawBufferPointer) {
            if depth > 0 { text += bytes }
        }

        func close() {
            endText()
            all.append(">")
            depth -= 1
        }

        private func endText() {
            if !text.isEmpty { all.append(Self.hex(text)) }
            text = []
        }

        private static func hex(_ bytes: some Sequence<UInt8>) -> String {
            bytes.map { String($0 >> 4, radix: 16) + String($0 & 15, radix: 16) }.joined()
        }
    }

    private static let script = """
        import functools, sys, xml.parsers.expat
        hashed = lambda name: functools.reduce(lambda h, b: (h ^ b) * 0x100000001b3 % 2**64, name.encode(), 0xcbf29ce484222325)
        for path in sys.argv[1:]:
            tokens = []
            def text(part):
                if tokens[-1][0] in "<>": tokens.append("")
                tokens[-1] += part.encode().hex()
            parser = xml.parsers.expat.ParserCreate()
            parser.StartElementHandler = lambda name, values: tokens.append(
                "<" + name + "".join(f" {hashed(key)}={value.encode().hex()}" for key, value in values.items()))
            parser.EndElementHandler = lambda name: tokens.append(">")
            parser.CharacterDataHandler = text
            try:
                parser.ParseFile(open(path, "rb"))
                print("|".join(tokens))
            except xml.parsers.expat.ExpatError:
                print("refused")
        """

    private func scan(_ bytes: [UInt8], pieceLength: Int) -> String {
        let tokens = Tokens()
        let stream = XMLStream(handler: tokens, origin: 0)
        for start in stride(from: 0, to: bytes.count, by: pieceLength) {
            guard let outcome = try? bytes[start...].prefix(pieceLength).withUnsafeBytes({ [try stream.feed($0)] })
            else { break }
            if outcome[0] != nil { return tokens.all.joined(separator: "|") }
        }
        return "refused"
    }

    private func expat(_ paths: [String], in scratch: Scratch) throws -> [String] {
        let outcome = try scratch.run(["python3", "-c", Self.script] + paths)
        let lines = outcome.output.split(separator: "\n").map(String.init)
        try #require(lines.count == paths.count, "\(outcome.errors)")
        return lines
    }

    private func element(depth: Int, using random: inout SeededRandom) -> String {
        func pick(_ choices: [String]) -> String { choices[Int.random(in: choices.indices, using: &random)] }
        func words(_ more: [String]) -> String {
            let common = [
                "a", " ", "é", "😀", "&lt;", "&amp;", "&quot;", "&apos;", "&#65;", "&#x1F600;", "&#10;", ">", "=", "/",
                "\n", "\t", "\r\n", "\r",
            ]
            return (0..<Int.random(in: 0...4, using: &random)).map { _ in pick(common + more) }.joined()
        }
        let name = pick(["row", "a-b", "ns:tag", "é", "_1.x"])
        let attributes = ["id", "fmt", "load-addr"].prefix(Int.random(in: 0...3, using: &random)).map { key in
            let quote = pick(["\"", "'"])
            return pick([" ", "\n\t"]) + key + pick(["=", " = "]) + quote + words([quote == "'" ? "\"" : "'"]) + quote
        }
        let opening = "<" + name + attributes.joined() + pick(["", " "])
        guard depth < 3, Bool.random(using: &random) else { return opening + "/>" }
        let content = (0..<3).map { _ in
            words(["\"", "<!-- <a> & -->", "<![CDATA[<&\r\n>]]>", "<?target a>b?>"])
                + element(depth: depth + 1, using: &random)
        }
        return opening + ">" + content.joined() + "</" + name + pick([">", " >"])
    }

    /// The scanner lets some faults pass that expat refuses, such as a name with a `%` in it, which `xctrace` writes.
    @Test func whateverExpatReadsIsReadAlikeInPiecesOfAnyLength() throws {
        let scratch = try Scratch()
        var random = SeededRandom(seed: 8)
        let documents = (0..<800).map { number in
            var bytes = Array(element(depth: 0, using: &random).utf8)
            if number % 2 == 1 {
                bytes[Int.random(in: bytes.indices, using: &random)] = Array("<>/&;\"'= !?[x".utf8)[number / 2 % 13]
            }
            return Array("<?xml version=\"1.0\"?>\n".utf8) + bytes
        }
        let expected = try expat(documents.enumerated().map { try scratch.write("\($0).xml", $1) }, in: scratch)
        #expect(expected.count { $0 != "refused" } > 400)
        for (bytes, tokens) in zip(documents, expected) where tokens != "refused" {
            #expect(
                scan(bytes, pieceLength: Int.random(in: 1...40, using: &random)) == tokens,
                "\(String(decoding: bytes, as: UTF8.self))")
        }
    }

    @Test(arguments: [
        "<a></b>", "<a><b></a></b>", "<a b=c/>", "<a b/>", "<a b='<'/>", "<a>&b;</a>", "<a>&#xD800;</a>", "<a>& </a>",
        "<a>", "<></>",
    ])
    func whatIsBrokenIsRefusedByBoth(text: String) throws {
        let scratch = try Scratch()
        #expect(try expat([scratch.write("a.xml", text)], in: scratch) == ["refused"])
        #expect(scan(Array(text.utf8), pieceLength: 3) == "refused")
    }

    @Test(.enabled(if: Corpus.isWanted)) func realExportsAreReadAlike() throws {
        let paths = try Corpus.expected(in: "xctrace").keys.sorted().map { "\(Corpus.folder)/\($0)" }
        let read = try zip(paths, expat(paths, in: Scratch())).filter { $1 != "refused" }
        #expect(read.count >= 20)
        for (path, tokens) in read {
            let isAlike = try scan(Array(Data(contentsOf: URL(fileURLWithPath: path))), pieceLength: 1 << 16) == tokens
            #expect(isAlike, "\(path)")
        }
    }
}
