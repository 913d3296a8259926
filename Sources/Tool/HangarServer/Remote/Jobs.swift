import Foundation
import HangarAnswers
import HangarRender
import HangarRepository

/// Runs the jobs of `hangar --server`.
struct Jobs {
    /// An answer is held whole before it is sent.
    private static let largestOutput: Int = 200_000_000

    let runner: QueryRunner

    func answer(_ request: JobRequest) throws -> Response {
        var reply = JobReply()
        do {
            let run = try request.job.prepared()
            try runner.run(with: request.job.parameters.ownership) { given in
                var query = given
                var output = Data()
                var questions: [CodeQuery] = []
                reply.store = query.store?.location ?? ""
                switch request.code {
                case .none: query.code = nil
                case .collectors: break
                case .clients(let answers):
                    query.code = { question in
                        let answer = answers.first { $0.question == question }
                        if answer == nil { questions.append(question) }
                        return answer
                    }
                }
                let outcome = try run(query) { if output.count <= Self.largestOutput { output += $0 } }
                guard output.count <= Self.largestOutput else {
                    throw RequestError(
                        .mistake,
                        "the answer is over 200 MB, which a collector does not send. Narrow it with filters or --limit."
                    )
                }
                reply.output = questions.isEmpty ? output : Data()
                reply.questions = questions
                reply.inputs = outcome.inputs
                reply.gate = outcome.gate
                reply.remarks = outcome.remarks
            }
        } catch let error as RequestError {
            reply.error = error.description
            reply.inputs = error.inputs
            reply.gate = error.cause == .nothingToCheck ? .unchecked : .passed
        }
        return try .encoding(reply)
    }
}
