import HangarModel
import TestSupport
import Testing

@Suite struct DamagedReportTests {
    private let stack = [SystemReports.Frame("Shop", 300, "Cart.pay()")] + SystemReports.mainLoop

    @Test func eachFaultIsNamed() {
        let json = SystemReports.json([stack])
        let deep = [SystemReports.Frame](repeating: stack[0], count: CallTree.depthLimit + 1)
        let cases = [
            (String(json.prefix(400)), "ends mid-document at byte 400"),
            (json.replacing(#""pid" :"#, with: #""pid" ;"#), "is not valid JSON"),
            (SystemReports.header(), "and nothing after it"),
            (SystemReports.header(type: "999") + "words", "(bug_type 999)"),
            (SystemReports.header(type: "211") + "{\"count\":1}\n{\"count\":2}", "is a system analytics log"),
            (SystemReports.header(type: "288") + "{\"bug_type\":\"288\"}", "is a stackshot"),
            (SystemReports.jetsam([]), "no process was killed"),
            (SystemReports.text("Thread 99999999 Crashed:"), "more threads than the limit"),
            (SystemReports.text("Thread 19999 Crashed:"), "more threads left out than"),
            (SystemReports.json([deep]), "nested deeper than the limit"),
        ]
        for (text, reason) in cases {
            let reading = Reading(system: text.utf8)
            #expect(reading.reports.isEmpty, "\(reason)")
            #expect(reading.rejected.map { $0.contains(reason) } == [true], "\(reason)")
        }
    }
}
