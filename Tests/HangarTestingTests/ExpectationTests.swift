import Foundation
import HangarMonitor
import HangarTesting
import Observation
import TestSupport
import Testing

@Observable final class Shelf {
    var favorites: Set<Int> = []

    func toggle(_ id: Int) { favorites.formSymmetricDifference([id]) }

    func show() {
        for id in 0..<5 { _ = traceUpdate("Row", id: id) { favorites.contains(id) } }
    }
}

final class Node {
    var next: Node?
}

@inline(never) func nap() { usleep(150_000) }

@inline(never) func spin() {
    let end = ContinuousClock.now + .milliseconds(150)
    while ContinuousClock.now < end {}
}

/// The body must fail once, on the line after this call's, with these words.
private func expectFailure(
    _ words: String..., line: Int = #line, isolation: isolated (any Actor)? = #isolation,
    _ body: () async throws -> Void
) async throws {
    try await withKnownIssue {
        try await body()
    } matching: { issue in
        let text = issue.comments.map(\.rawValue).joined()
        return issue.sourceLocation?.line == line + 1 && issue.sourceLocation?.fileID == #fileID
            && words.allSatisfy { text.contains($0) }
    }
}

@Suite(.serialized) struct ExpectationTests {
    @MainActor @Test func aHangFailsWithItsStack() async throws {
        let blocking = { (work: () -> Void) in expectNoHang(limit: .milliseconds(100), line: #line + 2, work) }
        try await expectFailure("hung for", "limit is 100 ms", "nap()") {
            blocking(nap)
        }
        try await expectFailure("spin()") {
            try await expectNoHang(limit: .milliseconds(20)) {
                try await Task.sleep(for: .milliseconds(20))
                for _ in 0..<3 { spin() }
            }
        }
    }

    @MainActor @Test func workOffTheMainActorIsNoHang() async {
        let answer = await expectNoHang(limit: .seconds(2)) {
            await withCheckedContinuation { done in
                DispatchQueue.global().asyncAfter(deadline: .now() + 2.2) { done.resume(returning: 7) }
            }
        }
        #expect(answer == 7)
    }

    @Test func tooManyUpdatesFailWithTheirChain() async throws {
        let shelf = Shelf()
        let tap = {
            traceAction("Tap") { shelf.toggle(3) }
            shelf.show()
        }
        let later: () async -> Void = {
            await Task.yield()
            tap()
        }
        let chain = "Tap → HangarTestingTests.Shelf.favorites, written by"
        try await expectFailure("5 updates ran", chain, "toggle(", "→ Row × 5 (4 changed nothing)") {
            await expectUpdates(atMost: 4, after: { shelf.show() }, later)
        }
    }

    @Test func updatesWithinTheLimitPassAndOtherTestsDoNotCount() {
        let shelf = Shelf()
        expectUpdates(atMost: 5, after: shelf.show) {
            let done = DispatchSemaphore(value: 0)
            Thread.detachNewThread {
                traceUpdate("Another test's") {}
                done.signal()
            }
            done.wait()
            shelf.show()
        }
    }

    @Test func aViewThatRunsOutsideTheTaskStillCounts() async throws {
        try await expectFailure("1 update ran") {
            await expectUpdates(atMost: 0, after: { traceUpdate("Banner") {} }) {
                await Task.detached { traceUpdate("Banner") {} }.value
            }
        }
    }

    @Test func seeingNoViewAtAllFails() async throws {
        try await expectFailure("No traceUpdate ran") {
            await expectUpdates(atMost: 1, after: {}, { await Task.yield() })
        }
    }

    @Test func aCycleIsALeak() async throws {
        let cycle = {
            let node = Node()
            node.next = node
            return node
        }
        expectReleased { Node() }
        try await expectFailure("The Node was not released") {
            expectReleased(cycle)
        }
        try await expectFailure("not released") {
            await expectReleased(within: .milliseconds(20)) { cycle() }
        }
        await expectReleased(within: .seconds(60)) {
            let held = NSLock()
            DispatchQueue.global().asyncAfter(deadline: .now() + 0.05) { held.withLock {} }
            return held
        }
    }

    @Test func slowerCodeFailsAndAMissingBaselineNeverPasses() async throws {
        let scratch = try Scratch()
        let folder = URL(fileURLWithPath: scratch["baselines"])
        try await expectFailure("no baseline") {
            expectNoSlower(thanBaseline: "a/b", runs: 3, directory: folder) { usleep(20_000) }
        }
        expectNoSlower(thanBaseline: "a/b", directory: folder) {}
        let file = "baselines/" + (try #require(FileManager.default.contentsOfDirectory(atPath: folder.path).first))
        try scratch.write(file, #"{"median":0.001,"deviation":0.0001}"#)
        try await expectFailure("Its baseline is 1.000 ms, which allows 1.300 ms") {
            expectNoSlower(thanBaseline: "a/b", runs: 1, directory: folder) { usleep(2000) }
        }
        try scratch.write(file, "{")
        try await expectFailure("cannot be read") {
            expectNoSlower(thanBaseline: "a/b", directory: folder) {}
        }
    }
}
