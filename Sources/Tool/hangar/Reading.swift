import HangarAnalysis
import HangarAnswers
import HangarModel
import HangarPipeline
import HangarRender

/// The steps that every command that reads reports shares.
struct Reading {
    let presenter: Presenter
    private let arguments: Arguments
    private let reports: Reports

    /// With no paths, it reads the store or the collector.
    init(_ arguments: Arguments, paths: some Collection<String>) throws {
        presenter = try Presenter(arguments)
        self.arguments = arguments
        reports = try Reports(arguments, paths: paths)
    }

    /// Answers a view's request, whose operands come before the paths, and shows the answer.
    static func run(_ view: View, _ arguments: Arguments, skipping verbs: Int = 0) throws -> ExitStatus {
        let reading = try Reading(arguments, paths: arguments.operands.dropFirst(verbs + view.operands.count))
        return try reading.run(Job.Subject(view), operands: view.operands)
    }

    /// Prints the answer, says what was not read, and throws if nothing was.
    func run(_ subject: Job.Subject, operands: [String] = [], showsProgress: Bool = true) throws -> ExitStatus {
        let job = Job(subject, items: arguments.items(operands: operands), layout: presenter.layout)
        let progress = ProgressLine()
        defer { progress.clear() }
        var reports = reports
        if showsProgress { reports.progress = progress.update }
        do {
            let outcome = try reports.run(job) { inputs in
                progress.clear()
                Console.account(for: inputs, showsAll: arguments.has(.all))
            } write: { bytes in
                progress.clear()
                presenter.output.write(bytes)
            }
            try presenter.output.finish()
            outcome.remarks.forEach(Console.say)
            return arguments.exitStatus(after: outcome.inputs ?? Inputs(), gate: outcome.gate)
        } catch let error as RequestError where error.cause == .nothingToCheck {
            Console.say("hangar: \(error)")
            return arguments.exitStatus(after: error.inputs ?? Inputs(), gate: .unchecked)
        }
    }

    /// Reads a recording, says what was not read, and throws if nothing was.
    func readRecording<Result: Answer>(_ run: (Query) throws -> Result) throws -> Result {
        let progress = ProgressLine()
        defer { progress.clear() }
        var query = try reports.query(ownership: arguments.parameters())
        query.traceProgress = { bytes in progress.show("Read \(Format.count(bytes / 1_000_000)) MB") }
        let answer = try run(query)
        progress.clear()
        Console.account(for: answer.inputs, showsAll: arguments.has(.all))
        guard answer.inputs.read > 0 else {
            throw Failure(
                "found no recording, profile or Instruments export to read. For reports, use hangar report or hangar show."
            )
        }
        return answer
    }

}

extension Arguments {
    /// A rejected input under `--strict` outranks the gate, whose answer it puts in doubt.
    func exitStatus(after inputs: Inputs, gate: GateOutcome = .passed) -> ExitStatus {
        has(.strict) && !inputs.rejected.isEmpty ? .failure : ExitStatus(gate)
    }
}
