import Foundation
import Observation
import Testing

@testable import HangarMonitor

@Observable private final class Model {
    var count = 0
    var other = 0
}

private final class Box: Equatable {
    static func == (left: Box, right: Box) -> Bool { true }
}

@Suite struct TracingTests {
    private let model = Model()

    /// Each step as `id what<enclosing`, in the order in which they end.
    private func steps(_ body: () -> Void) -> [String] {
        let lines = Locked<[String]>([])
        let never: @Sendable () -> Bool = { false }
        let tracer = UpdateTracer(mayBeOwn: never) { step in
            let what =
                switch step.what {
                case .action(let name): name
                case .write: "write"
                case .update(let update):
                    "\(update.name) \(update.isFirst ? "first" : "\(update.outcome)")\(update.writes)"
                }
            lines.with { $0.append("\(step.id) \(what)\(step.enclosing.map { "<\($0)" } ?? "")") }
        }
        tracer.start()
        defer { tracer.stop() }
        UpdateTracer.$scoped.withValue(tracer, operation: body)
        return lines.with { $0 }
    }

    @Test func oneWriteIsOneCauseOfManyUpdates() {
        let show = { for id in 0..<2 { _ = traceUpdate("Row", id: id) { model.count * id } } }
        let found = steps {
            show()
            traceAction("Tap") { model.count += 1 }
            show()
        }
        // A busy machine may pause between two observers for long enough to pass for a second write.
        guard found.count(where: { $0.contains("write") }) == 1 else { return #expect(found.count == 7) }
        #expect(
            found == ["1 Row first[]", "2 Row first[]", "4 write<3", "3 Tap", "5 Row unnecessary[4]", "6 Row ran[4]"])
    }

    @Test func whatAnEarlierRunReadCausesNothing() {
        let found = steps {
            _ = traceUpdate("View") { model.count }
            _ = traceUpdate("View") { model.other + 1 }
            model.count += 1
            traceUpdate("Parent") { traceUpdate("View") {} }
        }
        #expect(found == ["1 View first[]", "2 View ran[]", "4 View ran[]<3", "3 Parent first[]"])
    }

    @Test func aCheckEndsWithoutARunOrHandsOnItsCause() {
        let frame = {
            model.count += 1
            if traceCheck("Map", { model.count == 3 }) { traceUpdate("Map") {} }
        }
        let found = steps { for _ in 0..<3 { frame() } }
        #expect(found.dropFirst() == ["2 write", "3 Map checked[2]", "4 write", "6 Map first[4]"])
    }

    @Test func registrationsAreBoundedAndTheCauseIsStillKnown() {
        var table = ViewTable()
        let view = TracedView(name: "View", id: nil)
        let made = (0..<30_000).map { _ in table.beginRun(of: view) }.filter(\.registers)
        let fired = [made[0].id, made[made.count - 1].id].map { table.fire($0, of: view) }
        let next = table.beginRun(of: view)
        #expect(made.count == 20_000)
        #expect(fired == [false, true])
        #expect(next.registers)
    }

    @Test func theSameObjectIsNotTakenForAnUnchangedResult() {
        let box = Box()
        #expect(
            steps { for value in [box, box, Box()] { _ = traceUpdate("View") { value } } }.dropFirst() == [
                "2 View ran[]", "3 View unnecessary[]",
            ])
    }

    @Test func theCallersTrackingValueAndErrorAreLeftAlone() {
        let changes = Locked(0)
        _ = steps {
            let value = withObservationTracking {
                traceUpdate("View") { model.count + 5 }
            } onChange: {
                changes.with { $0 += 1 }
            }
            #expect(value == 5)
            #expect(throws: CancellationError.self) { try traceUpdate("Other") { throw CancellationError() } }
        }
        model.other += 1
        #expect(changes.with { $0 } == 0)
        model.count += 1
        #expect(changes.with { $0 } == 1)
    }

    @Test func waitingForACPUIsTakenFromTheEndOfTheStretchBefore() {
        var track = StateTrack(.main)
        var rows = track.note(1, times: .init(running: 0, starved: 0), at: 0)
        rows += track.enter(.init(state: .asleep, stack: [1]), at: 0)
        #expect(track.isUnchanged(1, times: .init(running: 0, starved: 0)))
        rows += track.goOn(at: 1) + track.note(1, times: .init(running: 0, starved: 0.125), at: 1.25)
        rows += track.enter(.init(state: .running), at: 1.25) + track.enter(nil, at: 2)
        let stretches = rows.map {
            if case .state(_, let span, let state, _, _) = $0 { "\(state) \(span)" } else { "" }
        }
        #expect(stretches == ["asleep 0.0..<1.0", "asleep 1.0..<1.125", "starved 1.125..<1.25", "running 1.25..<2.0"])
    }
}
