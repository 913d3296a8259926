import CHangarSystem
import Foundation
import Testing

@testable import HangarMonitor

/// These give a detector made-up times, and a real thread that is parked.
@Suite struct ParkingTests {
    private final class ParkedMain: Pulse {
        let name = "main"
        let place = ReportFile.Place.main
        var context = StallContext(keepsWorkWaiting: false)
        var beat = Beat(waitingSince: 0, isOverdue: true)
        private let release = DispatchSemaphore(value: 0)
        private let thread = Locked<HangarThread>(0)

        init() {
            Thread.detachNewThread { [thread, release] in
                thread.with { $0 = hangar_thread_current() }
                release.wait()
            }
            while Sampler().lookIfBlocked(at: thread.with { $0 })?.samples.first?.call?.name != "futex" { usleep(1000) }
        }

        deinit { release.signal() }

        func read(at now: Double, in process: ProcessView) -> Beat { beat }

        func threads(in process: ProcessView) -> [HangarThread] { [thread.with { $0 }] }

        func allowsSleep(until wakeUp: WakeUpSignal) -> Bool { false }
    }

    private func hangs(_ detector: inout HangDetector, at times: some Sequence<Int>) -> [ReportFile.Event] {
        var numbering = 0
        return times.flatMap { time in
            let look = HangDetector.Look(
                now: Double(time), process: ProcessView(annotations: Annotations()), isInBackground: false,
                stoppedAt: nil)
            return detector.step(look, numbering: &numbering)
        }.compactMap { if case .hang(let hang) = $0 { hang.event } else { nil } }
    }

    @Test func aThreadThatWasParkedForGoodHangsOnlyFromWhenItIsNeeded() throws {
        let main = ParkedMain()
        var detector = HangDetector(main, cadence: Cadence())
        #expect(hangs(&detector, at: 1...100).isEmpty)
        #expect(try #require(detector.waitingSince) > 99)
        main.context.keepsWorkWaiting = true
        #expect(try abs(#require(hangs(&detector, at: 101...103).last?.duration) - 2) < 0.1)
    }

    @Test func aLongWaitThatKeptWorkWaitingStaysAHangWhenItEnds() {
        let main = ParkedMain()
        var detector = HangDetector(main, cadence: Cadence())
        main.context.keepsWorkWaiting = true
        _ = hangs(&detector, at: 1...40)
        main.beat = Beat(ended: (0..<40.5, main.context))
        main.context.keepsWorkWaiting = false
        #expect(hangs(&detector, at: [41]).map(\.duration) == [40.5])
    }
}
