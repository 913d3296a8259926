import Foundation
import HangarFleet
import Testing

@testable import HangarRender

private let renderer = ["/usr/bin", "/usr/local/bin", "/opt/homebrew/bin"].map { $0 + "/cmark-gfm" }
    .first(where: FileManager.default.isExecutableFile)

@Suite struct MarkdownTests {
    private static let names = [
        "*a* _b_ ~~c~~ **d**", "<img src=x onerror=y> </script> <!--", "[a](b) ![c](d) [^1] [!NOTE]", "a|b \\| c\\\\|d",
        "` `` ```a", "@team a@b.example", "#123 GH-12 o/r#4", "https://a.example www.a.example (WWW.b.example)",
        "&amp; &#64;", ":smile: $x$", "a\nb\r\u{1b}[0m\u{202e}", "# a #", "- a", "+ a", "1. a", "2) a", "---", "-- -",
        "> a", ">99%", "<0.1% <0.1%", "===", "    a", "[ ] a", "a\\", "*\u{301}a*\u{301}", "deadbeef1", "a\u{a0}",
    ]

    @Test func proseAndFiguresStayAsTheyAre() {
        let prose = "On the same devices, the app's rate rose from 4.00 s/h (+25%, -3% to 4.20x) in 2.1.0+210: why?"
        #expect(prose.markdown == prose)
        #expect("by load(_:into:), @me.".markdown == "by `load(_:into:)`, `@me`.")
    }

    @Test(.enabled(if: renderer != nil)) func everyNameStaysTextInGitHubsRenderer() throws {
        var random = SeededRandom(seed: 1)
        let pieces = Array("`|\\*_<>[]()#@-+1.:&!~ aw=\"").map(String.init) + ["www.", "http://"]
        let made = (0..<500).map { _ in (0..<6).compactMap { _ in pieces.randomElement(using: &random) }.joined() }
        let names = (Self.names + made).filter { !$0.allSatisfy(\.isWhitespace) }
        var page = Page()
        for name in names {
            page.heading(name)
            page.list([name])
            page.paragraph(name)
            page.table([name, name], [[name, name]])
            page.entries([Page.Entry(lead: "", title: name, details: [name], isStressed: true)])
        }
        let html = try render(MarkdownText().text(page))
        let tags = Set(html.split(separator: "<").map { String($0.prefix { $0 != ">" && $0 != " " }) })
        #expect(
            Set(tags.filter { !$0.hasPrefix("/") }) == [
                "h3", "ul", "li", "p", "table", "thead", "tbody", "tr", "th", "td", "code", "strong",
            ])
        let shown = strip("<[^>]*>", from: html).split(separator: "\n").map { line in
            [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&amp;", "&")].reduce(String(line)) {
                $0.replacingOccurrences(of: $1.0, with: $1.1)
            }
        }
        let wanted = names.flatMap {
            repeatElement($0.printable.split(whereSeparator: \.isWhitespace).joined(separator: " "), count: 9)
        }
        #expect(shown.count == wanted.count)
        #expect(zip(shown, wanted).first(where: !=).map { [$0, $1] } == nil)
        // GitHub itself adds these links afterwards, outside code only.
        let prose = strip("<code>.*?</code>", from: html)
        #expect(["@", "#", "$", "GH-", ":smile", "deadbeef"].filter { prose.contains($0) } == [])
    }

    private func strip(_ pattern: String, from text: String) -> String {
        text.replacingOccurrences(of: pattern, with: "", options: .regularExpression)
    }

    private func render(_ markdown: String) throws -> String {
        let file = FileManager.default.temporaryDirectory.appendingPathComponent("\(UUID()).md")
        try Data(markdown.utf8).write(to: file)
        defer { try? FileManager.default.removeItem(at: file) }
        let process = Process()
        let output = Pipe()
        process.executableURL = URL(fileURLWithPath: try #require(renderer))
        process.arguments =
            ["table", "autolink", "strikethrough", "tasklist", "footnotes"].flatMap { ["-e", $0] } + [
                "--unsafe", file.path,
            ]
        process.standardOutput = output
        try process.run()
        let html = output.fileHandleForReading.readDataToEndOfFile()
        process.waitUntilExit()
        return String(decoding: html, as: UTF8.self)
    }
}
