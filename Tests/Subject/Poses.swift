import Foundation
import HangarMonitor

@inline(never) private func nest(_ depth: Int, _ body: () -> Void) {
    if depth == 0 { body() } else { nest(depth - 1, body) }
    say("")
}

private struct Slow: Decodable {
    init(from decoder: any Decoder) { doze(60) }
}

extension Subject {
    /// Holds loops still, in stacks that pass through C without frame pointers, Swift's libraries and deep recursion.
    static func pose(_ monitor: Monitor) async {
        let poses: [@Sendable () -> Void] = [
            { doze(60) },
            { nest(200) { doze(60) } },
            { poll(nil, 0, 60_000) },
            { withPthreadMutex { withPthreadMutex {} } },
            { _ = try? JSONDecoder().decode([[String: Slow]].self, from: Data(#"[{"a":1}]"#.utf8)) },
            { DispatchQueue(label: "pose").sync { doze(60) } },
            {
                var numbers = Array(0..<64)
                qsort(&numbers, numbers.count, 8) { _, _ in Int32(sleep(60)) }
            },
        ]
        for (loop, pose) in zip(await watchedLoops(poses.count, monitor), poses) { loop.schedule(pose) }
        await waitForGo()
    }
}
