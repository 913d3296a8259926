import Foundation
import TestSupport
import Testing

extension MonitorTests {
    @Suite struct Unwinder: Monitored {
        let scratch: Scratch

        init() throws { scratch = try Scratch() }

        /// `eu-stack` unwinds with libdw, from outside and with every register. The monitor knows only two of them.
        @Test func everyStackIsTheOneThatLibdwFinds() throws {
            try play(
                "posed",
                then: """
                    await '[ $(grep -ls "place.:.loop" reports/*.ongoing.json | wc -l) = 7 ]'
                    cp -r reports seen
                    DEBUGINFOD_URLS= eu-stack --build-id --quiet -n 0 --pid $! > libdw || true
                    kill -9 $!
                    """)
            let theirs = try scratch.shell("cat libdw").split(separator: "TID").map { thread in
                thread.matches(of: /\]@0x[0-9a-f]+\+0x([0-9a-f]+)/).map { Int($0.1, radix: 16) }
            }
            let hangs = try scratch.json(["show", "seen"]).events.items.filter { $0.executor.text == "loop" }
            try #require(hangs.count == 7)
            for hang in hangs {
                let ours = hang.stack.items.filter { $0.inlined.number == 0 }.map { $0.offset.number.map(Int.init) }
                #expect(ours.count > 3 && theirs.contains(ours), "\(hang.watched.text ?? "")")
            }
        }
    }
}
