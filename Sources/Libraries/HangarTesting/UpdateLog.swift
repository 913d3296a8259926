import Foundation
import HangarLifecycle
import HangarMonitor
import Testing

/// The updates of one expectation, with what caused them.
final class UpdateLog {
    private static let chainsShown: Int = 20

    let tracer: UpdateTracer
    private let steps = Locked<[UpdateStep]>([])
    /// The first step that belongs to this expectation.
    private var first: Int = .max

    init() {
        let test = Test.current?.id
        tracer = UpdateTracer(
            mayBeOwn: { Test.current.map { $0.id == test } ?? true },
            report: { [steps] step in steps.with { $0.append(step) } })
        tracer.start()
    }

    func begin() { first = steps.with { $0.count } }

    func judge(_ limit: Int, for caller: Caller) {
        tracer.stop()
        let all = steps.with { $0 }
        guard first == .max || all.contains(where: { if case .update = $0.what { true } else { false } }) else {
            return caller.fail("No traceUpdate ran, so nothing could be counted. Show the views in `after:`.")
        }
        let counted: [(step: UpdateStep, update: UpdateStep.Update)] = all.dropFirst(first).compactMap { step in
            if case .update(let update) = step.what, update.outcome != .checked { (step, update) } else { nil }
        }
        guard counted.count > limit else { return }
        let byID = Dictionary(all.map { ($0.id, $0) }) { first, _ in first }
        var names = FunctionNames()
        var chains: [String: (count: Int, unnecessary: Int)] = [:]
        for (step, update) in counted {
            let path: [UpdateStep] = Array(sequence(first: step) { $0.cause.flatMap { byID[$0] } })
            let chain = path.reversed().map { $0.title(&names) }.joined(separator: " → ")
            chains[chain, default: (0, 0)].count += 1
            if update.outcome == .unnecessary { chains[chain]?.unnecessary += 1 }
        }
        let lines = chains.sorted { ($1.value.count, $0.key) < ($0.value.count, $1.key) }
            .prefix(Self.chainsShown).map {
                "\n  \($0) × \($1.count)" + ($1.unnecessary > 0 ? " (\($1.unnecessary) changed nothing)" : "")
            }
        caller.fail(
            "\(counted.count) update\(counted.count == 1 ? "" : "s") ran, and the limit is \(limit):" + lines.joined())
    }
}

extension UpdateStep {
    fileprivate var cause: Int? {
        guard case .update(let update) = what else { return enclosing }
        return update.writes.first ?? enclosing
    }

    fileprivate func title(_ names: inout FunctionNames) -> String {
        switch what {
        case .action(let name): return name
        case .update(let update): return update.name + (update.isFirst ? " (first run)" : "")
        case .write(let stack):
            let functions = stack.prefix(40).map { names.name(at: $0) }
            guard let accessor = functions.firstIndex(where: { $0.hasSuffix(".modify") || $0.hasSuffix(".setter") })
            else { return "a write" }
            let property = String(functions[accessor].dropLast(".setter".count))
            let writer = functions[accessor...].first {
                !$0.contains(property) && !$0.contains("withMutation") && !$0.contains("Observation")
                    && !$0.contains("HangarKit.")
            }
            return property + (writer.map { ", written by \($0)" } ?? "")
        }
    }
}
