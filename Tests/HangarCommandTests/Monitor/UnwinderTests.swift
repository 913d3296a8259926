import Foundation
import TestSupport
import Testing

extension MonitorTests {
    @Suite struct Unwinder: Monitored {
        let scratch: Scratch

        init() throws { scratch = try Scratch() }

        @Test func aCorruptStackCostsOnlyItsOuterFrames() throws {
            #expect(try play("corruptStack").status == 0)
            let stack = try #require(events.max { $0.duration.number ?? 0 < $1.duration.number ?? 0 }).stack.items
            let names = stack.compactMap(\.function.text)
            #expect(names.contains("hang(shuffling:)"))
            #expect(names.count { $0 == "descendAndCorrupt(levels:upTo:)" } < 100)
        }

        @Test func aCorruptAsyncChainIsFollowedOnlyAsFarAsItIsSound() throws {
            #expect(try play("corruptChain").status == 0)
            let hangs = try events
            func callers(_ link: String) throws -> [String] {
                let stack = try #require(hangs.first { $0.labels.link.text == link }).stack.items
                return stack.filter { $0.awaiting.number == 1 }.compactMap(\.function.text)
            }
            #expect(try callers("sound").count > 1)
            #expect(try callers("unmappedCaller") == ["awaitCorruptChain(_:)"])
            #expect(try callers("cycle").isEmpty)
            #expect(try callers("unmappedCode").isEmpty)
        }

        /// A library that is loaded first hides the file, as a kernel without scheduler statistics does.
        @Test func stacksNeedNoSchedulerStatistics() throws {
            try scratch.write(
                "hide.c",
                """
                #include <errno.h>
                #include <stdio.h>
                #include <string.h>
                int openat(int folder, const char *path, int flags, int mode);
                int open(const char *path, int flags, int mode) {
                    if (!strstr(path, "schedstat")) return openat(-100, path, flags, mode);
                    dprintf(2, "hidden\\n");
                    errno = ENOENT;
                    return -1;
                }
                """)
            try scratch.shell("clang -shared -fPIC -w hide.c -o hide.so")
            let outcome = try scratch.run(["env", "LD_PRELOAD=\(scratch["hide.so"])", subject, "reports", "actor"])
            try #require(outcome.errors.contains("hidden"))
            #expect(try event(in: "work(rounds:)").watched.text == "Ledger")
            #expect(try event(in: "doze(_:)").watched.text == "Ledger")
        }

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
                #expect(ours.count > 3, "\(hang.watched.text ?? "")")
                #expect(theirs.contains(ours), "\(hang.watched.text ?? "")")
            }
        }
    }
}
