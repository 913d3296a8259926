import Foundation
import HangarAnalysis
import HangarModel
import HangarRender
import HangarRepository

// What `hangar --server` and a collector send each other, as JSON. These are Hangar's own, and may change with its version.

/// The body of `POST /v1/jobs`.
package struct JobRequest: Codable, Sendable {
    /// Whose repository tells a cause's code.
    package enum Code: Codable, Sendable {
        case none
        case collectors
        /// The client's, which has given these answers so far.
        case clients([CodeAnswer])
    }

    package static let path: String = "/v1/jobs"

    package let job: Job
    package var code: Code

    package init(_ job: Job, code: Code) {
        self.job = job
        self.code = code
    }
}

package struct JobReply: Codable, Sendable {
    package var output = Data()
    package var inputs: Inputs?
    package var gate: GateOutcome = .passed
    package var remarks: [String] = []
    /// Why there is no answer. With a gate that is `unchecked`, it is a check that could not be made.
    package var error: String?
    /// The client is to answer these from its repository, and ask again.
    package var questions: [CodeQuery] = []
    package var store: String = ""
}

/// The answer to a batch of payloads.
package struct BatchReply: Codable, Sendable {
    package static let path: String = "/v1/batches"

    /// How many were new, and where they are. The upload token is told neither.
    package let stored: Int?
    package let store: String?
    package let rejected: [Inputs.Note]
}
