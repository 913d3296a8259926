import HangarAnswers
import HangarModel
import HangarPipeline

extension TraceRequest {
    static var plain: TraceRequest { get throws { try TraceRequest(Parameters(prefix: "--") { _ in [] }) } }
}

extension Query {
    func trace() throws -> TraceAnswer { try TraceRequest.plain.trace(self, extent: .everything) }
}

extension TraceIntake {
    /// It is empty where nothing could be read.
    static func readOne(_ paths: [String]) -> (recording: Recording, inputs: Inputs) {
        let (runs, inputs) = read(paths)
        return (runs.last ?? Recording(source: .instruments), inputs)
    }
}
