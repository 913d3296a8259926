import HangarFleet
import Testing

@testable import HangarKit

/// Each character is a second, and a letter is a value.
private func replay(_ input: String, _ rule: PacingRule) -> String {
    var pacer = Pacer<Character>(rule)
    let output = input.enumerated().map { second, value in
        let due = value == "." ? pacer.takeDue(at: .seconds(second)) : pacer.receive(value, at: .seconds(second))
        return due.isEmpty ? "." : String(due)
    }
    #expect(pacer.deadline == nil)
    return output.joined()
}

private func debounce(_ edge: DebounceEdge, maximumWait: Duration? = nil) -> PacingRule {
    .debounce(quiet: .seconds(3), edge, maximumWait: maximumWait)
}

@Suite struct PacerTests {
    @Test func debounceDeliversTheChosenEdges() {
        #expect(replay("a.b.c.....d....", debounce(.trailing)) == ".......c.....d.")
        #expect(replay("a.b.c.....d....", debounce(.leading)) == "a.........d....")
        #expect(replay("a.b.c.....d....", debounce(.both)) == "a......c..d....")
    }

    @Test func steadyInputStarvesADebounceUnlessItHasAMaximumWait() {
        #expect(replay("abcdefghij.....", debounce(.trailing)) == "............j..")
        #expect(replay("abcdefghij.....", debounce(.trailing, maximumWait: .seconds(4))) == "....d...h...j..")
        #expect(replay("abcdefghij.....", debounce(.leading, maximumWait: .seconds(4))) == "a...e...i......")
        #expect(replay("abcdefghij.....", debounce(.both, maximumWait: .seconds(4))) == "a....e...i..j..")
    }

    @Test func throttleDeliversItsLastValueWithoutFurtherInput() {
        #expect(replay("abc.....", .throttle(interval: .seconds(4), .latest)) == "a...c...")
        #expect(replay("abc..d..", .throttle(interval: .seconds(4), .first)) == "a....d..")
    }

    @Test func aTrailingDeliveryOpensANewWindow() {
        #expect(replay("ab...c....", .throttle(interval: .seconds(4), .latest)) == "a...b...c.")
    }

    @Test(arguments: 0..<20 as Range<UInt64>) func throttleNeverDeliversTwiceInAWindowHoweverLateItsTimer(seed: UInt64)
    {
        var random = SeededRandom(seed: seed)
        var pacer = Pacer<Int>(.throttle(interval: .seconds(10), .latest))
        var now = Duration.zero
        var last = 0
        var delivered = [(time: Duration, value: Int)]()
        for value in 1...300 {
            now += .seconds(Int.random(in: 0...7, using: &random))
            let sends = Bool.random(using: &random)
            if sends { last = value }
            delivered += (sends ? pacer.receive(value, at: now) : pacer.takeDue(at: now)).map { (now, $0) }
        }
        delivered += pacer.takeDue(at: now + .seconds(10)).map { (now + .seconds(10), $0) }
        #expect(zip(delivered, delivered.dropFirst()).allSatisfy { $1.time - $0.time >= .seconds(10) })
        #expect(delivered.last?.value == last)
    }
}
