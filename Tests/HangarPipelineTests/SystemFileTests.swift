import AnswerSupport
import HangarAnalysis
import HangarFleet
import HangarModel
import HangarPipeline
import HangarRender
import TestSupport
import Testing

@Suite struct SystemFileTests {
    /// From the bytes to the page, so that a figure that only a later step chokes on is found too.
    @Test func mutatedAndCutFilesGiveAnAnswerOrAReason() throws {
        let stack = [SystemReports.Frame("Shop", 300, "Cart.pay()")] + SystemReports.mainLoop
        let text = SystemReports.text(crashed: stack, facts: "Exception Type: EXC_CRASH\nTermination Reason: SIGNAL 6")
        let sample = "Call graph:\n  9 Thread_1: a\n  + 9 main  (in Shop) + 4  [0x100000064]\n" + SystemReports.images
        let originals = [
            SystemReports.json([stack, stack]), text, text + "Full Report\n" + SystemReports.json([stack]),
            SystemReports.jetsam([("Shop", "highwater")]), SystemReports.cpu(action: "Process killed"), sample,
        ]
        let splices = [
            "18446744073709551615", "99999999999999999999999", "0", "\n", "(", ")", " + ", "0x", ":", "{\"", "-",
        ]
        let scratch = try Scratch()
        var random = SeededRandom(seed: 5)
        for number in 0..<1200 {
            // Each has a time of its own, or most would pass for copies of one report.
            let time = "12:\(10 + number / 40):\(10 + number % 40)"
            var bytes = Array(originals[number % originals.count].replacing("12:00:00", with: time).utf8)
            for _ in 0...number % 4 {
                let place = Int.random(in: 0..<bytes.count, using: &random)
                let end = min(place + Int.random(in: 0...6, using: &random), bytes.count - 1)
                let noise = [UInt8.random(in: 1...255, using: &random)]
                bytes[place..<end] = (number % 3 == 0 ? noise : Array(splices.randomElement(using: &random)!.utf8))[...]
            }
            try scratch.write(
                "\(number).ips",
                number % 5 == 0 ? bytes.prefix(.random(in: 0..<bytes.count, using: &random)) : bytes[...])
        }
        var pages = 0
        let answer = try Query(paths: [scratch.path]).show("threads") { detail, path in
            _ = Page.event(detail, path: path, showsAll: true)
            pages += 1
        }
        let inputs = answer.inputs
        #expect(pages > 100)
        #expect(answer.summary.groups.reduce(0) { $0 + $1.events } == pages)
        #expect(
            inputs.read + inputs.duplicates + Set(inputs.rejected.map(\.path) + inputs.skipped.map(\.path)).count
                >= 1200)
        #expect(inputs.rejected.count > 100)
        #expect(inputs.rejected.allSatisfy { !$0.reason.isEmpty })
    }
}
