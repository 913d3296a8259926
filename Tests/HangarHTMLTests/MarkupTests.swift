import Foundation
import HangarModel
import HangarRender
import Testing

@Suite struct MarkupTests {
    @Test(arguments: [
        (#"<a href="x" b='y'>&"#, "&lt;a href=&quot;x&quot; b=&#39;y&#39;&gt;&amp;"),
        ("<\u{338}b\"\u{301}", "&lt;\u{338}b&quot;\u{301}"),
        ("a\0\u{1b}\n\u{202e}", #"a\u{0}\u{1b}\u{a}\u{202e}"#),
    ]) func textStaysText(text: String, escaped: String) {
        #expect(Array(("\(text: text)" as Markup).source.utf8) == Array(escaped.utf8))
    }

    @Test func aHugeNameIsClipped() {
        let markup: Markup = "\(text: String(repeating: "é", count: 1_000_000))"
        #expect(markup.source == String(repeating: "é", count: 2000) + "…")
    }

    @Test func lengthsStayInTheirBox() {
        let markup: Markup = "\(percent: .nan) \(percent: -.infinity) \(percent: 0.123456) \(percent: .infinity)"
        #expect(markup.source == "0.0% 0.0% 12.35% 100.0%")
    }

    @Test func hostileNamesStayTextOnEveryPage() throws {
        // An Objective-C name, since a Swift one would lose what is in angle brackets as its generics.
        let name = #"-[x</script><!--<img src=x onerror="go('1')">&amp;"#
        let reports = Reports()
        reports.app = name
        reports.device = name
        for version in ["1", "2"] {
            reports.add(["main", name], version: version + name)
            reports.addDays(20, version: version + name, hangRate: 4)
        }
        reports.inputs.rejected = [Inputs.Note(path: name, reason: name)]
        let pages = try [
            reports.report(), reports.report("by=device"), reports.comparison("1" + name, "2" + name),
            reports.cause(reports.causes[0].id),
        ]
        for page in pages {
            #expect(!page.contains("<img"))
            #expect(!page.contains("<!--"))
            #expect(!page.contains("onerror=\""))
            #expect(page.occurrences(of: "<script") == page.occurrences(of: "</script>"))
            #expect(try page.graphs().first?.names.contains(name) == true)
        }
    }
}
