import HangarAnalysis
import HangarModel
import HangarPipeline

/// A question about some reports. The command and the collector both make one from what the user gave, have it answered,
/// and hand the answer to a layout. They compute nothing themselves.
package protocol Request: SendableMetatype {
    associatedtype Result: Answer

    /// The names of the values that a command takes before its paths, in their order.
    static var operands: [String] { get }
    /// Its other parameters, apart from those of ownership, which every request takes.
    static var parameters: [Parameter] { get }

    init(_ given: Parameters, extent: Extent) throws(RequestError)
    func answer(from source: any ReportSource) throws -> Result
}

extension Request {
    package static var operands: [String] { [] }
}

package protocol Answer {
    /// What it rests on.
    var inputs: Inputs { get set }
    /// What a pipeline learns from it.
    var gate: GateOutcome { get }
}

extension Answer {
    package var gate: GateOutcome { .passed }
}

/// How much of an answer is wanted.
package enum Extent: Sendable {
    /// What fits a terminal.
    case brief
    /// No list is cut.
    case everything
    /// What a browser can show, flame graphs among it.
    case page
}

/// Why a request has no answer.
package struct RequestError: Error, CustomStringConvertible {
    package enum Cause: Sendable {
        /// The request makes no sense.
        case mistake
        /// It is sound, and the reports lack what it names.
        case notFound
        /// The same, where that leaves a check unmade.
        case nothingToCheck
    }

    package let cause: Cause
    package let description: String
    /// Where reports had been read by then. What could not be read may be why.
    package var inputs: Inputs?

    package init(_ cause: Cause, _ description: String, inputs: Inputs? = nil) {
        self.cause = cause
        self.description = description
        self.inputs = inputs
    }
}

extension Query {
    package func answer<Asked: Request>(_ request: Asked) throws -> Asked.Result {
        let (outcome, notes) = try read { source -> Result<Asked.Result, RequestError> in
            do { return .success(try request.answer(from: source)) } catch let error as RequestError {
                return .failure(error)
            }
        }
        switch outcome {
        case .success(var answer):
            answer.inputs.add(notesOf: notes)
            return answer
        case .failure(var error):
            error.inputs?.add(notesOf: notes)
            throw error
        }
    }
}
