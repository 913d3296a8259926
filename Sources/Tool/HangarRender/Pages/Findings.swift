import HangarAnalysis
import HangarModel

extension Cause {
    /// A list of causes shows this much of a message. `hangar show` and the JSON have all of it.
    private static let longestMessage: Int = 400

    /// What its reports say, and then what their stacks show.
    var findings: [String] {
        var sentences = messages.prefix(2).map { message in
            let share = message.share < 1 ? " (\(Format.percent(message.share)))" : ""
            return "It says: \"\(message.item.clipped(to: Self.longestMessage))\"\(share)."
        }
        if !endings.isEmpty {
            let each = endings.map { $0.item + (endings.count > 1 ? " (\(Format.percent($0.share)))" : "") }
            sentences.append(Format.list(each, limit: 3).sentenceCased + ".")
        }
        return sentences + stackFindings
    }

    /// What its reports say or, failing that, what its stacks look like.
    var shortFindings: [String] {
        guard messages.isEmpty, endings.isEmpty, let found = diagnosis.advice.first else {
            return Array(findings.prefix(1))
        }
        return [found.item.sentence]
    }

    /// What the stacks show, each with how it is known.
    var stackFindings: [String] {
        var sentences: [String] = []
        if let cycle { sentences.append("Probably a stack overflow, in calls that repeat: \(Format.list(cycle)).") }
        if let dependency {
            sentences.append("It is in \(dependency.title), on stacks that have none of the app's own functions.")
        }
        let others = dependencies.filter { $0.item != dependency && $0.share >= 0.1 }
        if !others.isEmpty {
            let verb = group.kind.unit == .events ? "The stack ends in" : "The work was done in"
            sentences.append("\(verb) \(Format.list(others.map { $0.item.title + $0.shareNote }, limit: 3)).")
        }
        sentences += diagnosis.findings(from: group.source)
        if !rolledUp.isEmpty { sentences.append("Includes \(Format.count(rolledUp.count, "small callee")).") }
        return sentences
    }
}

extension Diagnosis {
    func findings(from source: Source) -> [String] {
        let matches = advice.filter { $0.item.pattern != .recursion }.map(\.item.sentence)
        let doubts = possibilities.prefix(2).map { found in
            "The library names fit several patterns alike: \(found.item.map(\.title).joined(separator: "; ")). "
                + "The system's symbols would tell which, and until then no fix is prescribed."
        }
        let doing = (stateSentences(from: source) + matches + doubts).joined(separator: " ")
        let holders = Format.list(lockHolders.map { $0.item.title + $0.shareNote }, limit: 3)
        return [doing, holders.isEmpty ? "" : "The thread that held the lock was in \(holders)."].filter { !$0.isEmpty }
    }

    /// The advice that a page has not given yet.
    func fixes(besides given: inout Set<String>) -> [String] {
        advice.map(\.item.fix).filter { given.insert($0).inserted }
    }

    /// The measured states come first. All of the monitor's hangs are measured, so there that goes without saying.
    private func stateSentences(from source: Source) -> [String] {
        let main = states.filter { $0.share >= 0.1 }
        let parts = [
            (
                states: main.filter { measuredStates.contains($0.item) },
                basis: source == .monitor ? "" : ", as measured"
            ),
            (states: main.filter { !measuredStates.contains($0.item) }, basis: ", inferred from its stack"),
        ]
        return parts.filter { !$0.states.isEmpty }.map { part in
            "The thread was \(Format.list(part.states.map { $0.item.title + $0.shareNote }))\(part.basis)."
        }
    }
}

extension Portion {
    /// Its share in brackets, unless that is nearly all.
    fileprivate var shareNote: String { share < 0.9 ? " (\(Format.percent(share)))" : "" }
}
