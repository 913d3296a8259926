import HangarAnalysis
import HangarAnswers
import HangarModel
import HangarPipeline

/// A command's whole question, with the form of its answer. It runs in the same way on files, on a store and in a collector,
/// and that is why all three print the same.
package struct Job: Codable, Sendable {
    package enum Subject: Codable, Equatable, Sendable {
        case view(jsonPath: String)
        /// Events, written as they come.
        case events
        case export(ProfileExport)
        case symbolFiles
        case mark

        package init(_ view: View) { self = .view(jsonPath: view.jsonPath) }

        /// Whether a store with no reports still has an answer. Marks outlive the reports that they were made on.
        package var allowsEmptyStore: Bool { self == Subject(View.marks) }
    }

    /// What there is to know beside the output.
    package struct Outcome {
        /// Nil for a job that reads no reports.
        package var inputs: Inputs?
        package var gate: GateOutcome = .passed
        /// For standard error.
        package var remarks: [String] = []

        package init(inputs: Inputs? = nil, gate: GateOutcome = .passed, remarks: [String] = []) {
            self.inputs = inputs
            self.gate = gate
            self.remarks = remarks
        }
    }

    package typealias Run = (Query, _ write: @escaping ([UInt8]) -> Void) throws -> Outcome

    package let subject: Subject
    /// The flags and operands, by name.
    package let items: [String: [String]]
    package let layout: Layout
    /// What goes before a flag's name in messages.
    package var prefix: String = "--"

    package init(_ subject: Subject, items: [String: [String]], layout: Layout) {
        self.subject = subject
        self.items = items
        self.layout = layout
    }

    package var parameters: Parameters { Parameters(prefix: prefix) { items[$0] ?? [] } }

    /// Throws if the question makes no sense, before anything is read.
    package func prepared() throws -> Run {
        switch subject {
        case .view(let path):
            guard let view = View.all.first(where: { $0.jsonPath == path }) else {
                throw RequestError(.mistake, "there is no view \(path).")
            }
            let run = try view.read(parameters, layout.extent)
            return { query, write in
                let answer = try run(query)
                // What read nothing is an error, and prints no answer.
                let hasAnswer = answer.inputs.read > 0 || query.paths.isEmpty && subject.allowsEmptyStore
                if hasAnswer { write(layout.bytes(of: answer)) }
                return Outcome(inputs: answer.inputs, gate: answer.gate)
            }
        case .events:
            let request = try EventsRequest(parameters, extent: layout.extent)
            return { try writeEvents(of: request, in: $0, to: $1) }
        case .export(let export):
            let request = try StacksRequest(parameters, extent: .everything)
            return { query, write in
                let answer = try query.answer(request)
                let remarks =
                    answer.inputs.read > 0
                    ? try export.write(answer, isFiltered: request.filter != Filter(), to: write) : []
                return Outcome(inputs: answer.inputs, remarks: remarks)
            }
        case .symbolFiles:
            return { query, write in
                let files = try query.store?.symbolFiles() ?? []
                write(Array(layout.text(of: .symbolFiles(files), or: .symbolFiles(files)).utf8))
                return Outcome()
            }
        case .mark:
            let request = try MarkRequest(parameters, extent: layout.extent)
            return { query, write in
                write(layout.bytes(of: try query.keep(request)))
                return Outcome()
            }
        }
    }

    private func writeEvents(of given: EventsRequest, in query: Query, to write: @escaping ([UInt8]) -> Void) throws
        -> Outcome
    {
        var request = given
        var json = ShowJSON()
        let isJSON = layout.format == .json
        request.eachEvent = { detail, path in
            let text =
                isJSON
                ? json.text(for: detail, path: path)
                : layout.text(of: .event(detail, path: path, showsAll: layout.showsAll)) + "\n"
            write(Array(text.utf8))
        }
        let answer = try query.answer(request)
        if answer.inputs.read > 0 {
            let ending = isJSON ? json.ending(answer) : layout.text(of: .ending(answer, for: Audience(layout.extent)))
            write(Array(ending.utf8))
        }
        return Outcome(inputs: answer.inputs)
    }
}
